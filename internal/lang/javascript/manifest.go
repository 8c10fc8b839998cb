package javascript

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
)

const manifestName, nodeModules = "package.json", "node_modules"

// A pkg is a folder with a package.json, or the top of a project that has none.
type pkg struct {
	dir string
	manifest
	// outputs are the folders that its tsconfig files compile into.
	outputs []string
	// files has its sources, its tests and its tooling.
	files []string
	// linked has the packages that it uses from outside its workspace.
	linked []*pkg
}

// A manifest is what naysay needs of a package.json.
type manifest struct {
	name    string
	scripts map[string]string
	// needs names its dependencies of every kind.
	needs []string
	// paths maps each dependency that is given by path, as with "file:../a", to that path.
	paths map[string]string
	// members are the globs of a workspace.
	members []string
	// hasJest and hasMocha are set if it holds that runner's config.
	hasJest, hasMocha bool
}

// readPackage reads the package in dir. A missing package.json counts as an empty one. Paths in errors are
// relative to from.
func readPackage(from, dir string) (*pkg, error) {
	p, path := &pkg{dir: dir, outputs: outputsOf(dir)}, filepath.Join(dir, manifestName)
	content, err := os.ReadFile(path)
	if err == nil {
		p.manifest, err = parseManifest(content)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		place := fspath.Relative(from, path)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line, col := lang.LinesOf(content).Position(max(int(syntax.Offset)-1, 0))
			place += fmt.Sprintf(":%d:%d", line, col)
		}
		return nil, mutant.Invalidf(mutant.BuildFailed, "%s: %v", place, err).WithHint("fix the file; --lang leaves JavaScript out")
	}
	path = filepath.Join(dir, "pnpm-workspace.yaml")
	if content, err := os.ReadFile(path); err == nil {
		var workspace struct{ Packages []string }
		if err := yaml.Unmarshal(content, &workspace); err != nil {
			return nil, mutant.Invalidf(mutant.BuildFailed, "%s: %v", fspath.Relative(from, path), err).WithHint("fix the file; --lang leaves JavaScript out")
		}
		p.members = append(p.members, workspace.Packages...)
	}
	return p, nil
}

var byPath = regexp.MustCompile(`^(?:(?:file|link|portal):(.+)|(\.{0,2}/.*))$`)

// parseManifest ignores a field of the wrong type, as npm does.
func parseManifest(content []byte) (m manifest, err error) {
	if bytes.IndexByte(content, 0) >= 0 {
		return m, errors.New(textfile.HasNUL + "; Node reads only UTF-8")
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(bytes.Replace(content, []byte(textfile.BOM), []byte("   "), 1), &fields); err != nil {
		return m, err
	}
	read := func(key string, into any) { _ = json.Unmarshal(fields[key], into) }
	read("name", &m.name)
	read("scripts", &m.scripts)
	var nested struct{ Packages []string }
	read("workspaces", &nested)
	read("workspaces", &m.members)
	m.members, m.hasJest, m.hasMocha = append(m.members, nested.Packages...), fields[jest] != nil, fields[mocha] != nil
	m.paths = map[string]string{}
	for _, key := range []string{"dependencies", "devDependencies", "peerDependencies", "optionalDependencies"} {
		var names map[string]json.RawMessage
		read(key, &names)
		m.needs = slices.AppendSeq(m.needs, maps.Keys(names))
		for name, given := range names {
			var version string
			_ = json.Unmarshal(given, &version)
			if match := byPath.FindStringSubmatch(version); match != nil {
				m.paths[name] = filepath.Clean(match[1] + match[2])
			}
		}
	}
	return m, nil
}

// hasMember reports whether a workspace takes in the package in dir.
func (p *pkg) hasMember(dir string) (member bool) {
	for _, glob := range p.members {
		glob, negated := strings.CutPrefix(glob, "!")
		if matches, _ := doublestar.Match(path.Clean(glob), fspath.Relative(p.dir, dir)); matches && dir != p.dir {
			member = !negated
		}
	}
	return member
}

// A tsconfig may have comments, which no JSON parser takes.
var outDir = regexp.MustCompile(`(?m)(?:^|[{,])\s*"outDir"\s*:\s*"([^"]+)"`)

func outputsOf(dir string) (outputs []string) {
	names, _ := config.Glob(dir, "tsconfig*.json")
	for _, name := range names {
		content, _ := os.ReadFile(filepath.Join(dir, name))
		if match := outDir.FindSubmatch(content); match != nil {
			if output := filepath.Join(dir, string(match[1])); !fspath.Within(output, dir) {
				outputs = append(outputs, output)
			}
		}
	}
	return outputs
}

// installed returns the folder of a package as Node would find it from dir, or "".
func installed(dir, name string) string {
	for above := range upwards(dir) {
		if path := filepath.Join(above, nodeModules, name); fspath.Exists(filepath.Join(path, manifestName)) {
			return path
		}
	}
	return ""
}
