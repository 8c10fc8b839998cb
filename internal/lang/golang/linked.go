package golang

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/golang/gotool"
)

// This file tells the cache what a suite depends on because of the packages that it links.

// linkUnit names the unit that stands for which packages are linked, since each runs its init functions.
func (t *suite) linkUnit() string { return "packages in " + t.pkg.ImportPath }

// registering matches the packages of the standard library whose init functions change what others do, as
// crypto/sha512 makes a hash available.
var registering = regexp.MustCompile(`^(crypto/[^/]+|image/\w+|expvar|net/http/pprof|time/tzdata)$`)

// examineLinks defines each suite's linkUnit, and finds the variables that it may read.
func (s *part) examineLinks(ctx context.Context) error {
	var paths []string
	for _, t := range s.suites {
		paths = slices.AppendSeq(paths, maps.Keys(t.links))
	}
	listed, err := s.tool.Closure(ctx, slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(paths))), func(path string) bool { return path == "C" }))
	packages, variables := map[string]*gotool.Package{}, map[string][]string{}
	for _, p := range listed {
		packages[p.ImportPath] = p
	}
	for _, t := range s.suites {
		var acting []string
		t.variables = slices.Concat(standardVariables, variablesIn(pathsOf(t.pkg, t.pkg.Tests())))
		for path := range reachable(slices.Collect(maps.Keys(t.links)), func(path string) []string { return cmp.Or(packages[path], &gotool.Package{}).Imports }) {
			p := cmp.Or(packages[path], &gotool.Package{Standard: true})
			if !p.Standard || registering.MatchString(path) {
				acting = append(acting, path)
			}
			if _, read := variables[path]; !read && !p.Standard && !slices.Contains(t.variables, anyVariable) {
				if variables[path] = variablesIn(pathsOf(p, p.GoFiles)); len(p.CgoFiles) > 0 {
					variables[path] = []string{anyVariable}
				}
			}
			t.variables = append(t.variables, variables[path]...)
		}
		if slices.Sort(acting); slices.Contains(t.variables, anyVariable) {
			t.variables = nil
		}
		s.stage.Units.Define(t.linkUnit(), lang.Digest(acting))
	}
	return err
}

// standardVariables are those that the standard library reads, besides the ones that set up any toolchain.
var standardVariables = strings.Fields("USER ZONEINFO XDG_CACHE_HOME XDG_CONFIG_HOME HOSTALIASES LOCALDOMAIN RES_OPTIONS REQUEST_METHOD " +
	"HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy")

// anyVariable stands for a name that is computed.
const anyVariable = "*"

var readsVariable = regexp.MustCompile(`\b(?:(?:Getenv|LookupEnv)\b(?:\("(\w+)"\))?|Environ\b|ExpandEnv\b)`)

// variablesIn returns the variables that some files may read. It goes by their text, since go test's log of the
// variables that were read starts only after init and TestMain.
func variablesIn(paths []string) (names []string) {
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		if !bytes.Contains(content, []byte("Env")) && !bytes.Contains(content, []byte("Getenv")) {
			continue
		}
		for _, match := range readsVariable.FindAllSubmatch(content, -1) {
			names = append(names, cmp.Or(string(match[1]), anyVariable))
		}
	}
	return names
}
