package golang

import (
	"context"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/golang/gotool"
	"github.com/naysay/naysay/internal/mutant"
)

// chooseTargets lists the packages to build and test. It also records the files of mutants that came from
// elsewhere, such as the config, since those may be in a package too.
func (s *part) chooseTargets() {
	if !s.stage.ToMutants {
		s.targets = slices.Clone(s.scope)
	}
	for _, p := range s.packages {
		if slices.ContainsFunc(s.stage.Changed, func(path string) bool { return filepath.Ext(path) == ".go" && filepath.Dir(path) == p.Dir }) && !slices.Contains(s.targets, p) && len(p.Sources())+len(p.Tests()) > 0 {
			s.targets = append(s.targets, p)
		}
	}
	for i, m := range s.mutants {
		if _, found := s.wovenForms[m.ID]; !found {
			path := filepath.Join(s.Dir, m.File)
			s.wovenForms[m.ID] = wovenForm{file: &original{path: path, pkg: s.built[path]}}
		}
		if p := s.wovenFormOf(i).file.pkg; p != nil && !slices.Contains(s.targets, p) {
			s.targets = append(s.targets, p)
		}
	}
}

// chooseSuites makes a suite for each package whose tests could run a target or a mutant.
func (s *part) chooseSuites(ctx context.Context) error {
	if s.stage.Tests == "" {
		return nil
	}
	imports, err := s.importGraph(ctx)
	if err != nil {
		return err
	}
	importsOf := func(path string) []string { return imports[path] }
	for _, p := range s.packages {
		if len(p.Tests()) == 0 || s.stage.ToTests != nil && !s.stage.ToTests(p.Dir) {
			continue
		}
		covered := func(pattern *lang.Pattern) bool { return pattern.Covers(filepath.Join(p.Dir, p.Tests()[0])) }
		if s.Config.Sweep.OwnTests && !slices.Contains(s.scope, p) && !slices.ContainsFunc(s.Patterns, covered) {
			continue
		}
		t := &suite{part: s, pkg: p, links: reachable(slices.Concat([]string{p.ImportPath}, p.TestImports, p.XTestImports), importsOf)}
		t.mayBuild = sync.OnceValue(func() bool { return t.findsWayToBuild(importsOf) })
		t.mayLaunch = s.MayLaunch(func(sign *regexp.Regexp) bool { return t.links["os/exec"] && t.mentions(sign) })
		if slices.ContainsFunc(s.targets, t.reaches) || slices.ContainsFunc(s.mutants, t.reachesMutant) {
			s.suites = append(s.suites, t)
		}
	}
	return nil
}

// reachable returns some packages, and those that they import in turn.
func reachable(paths []string, importsOf func(path string) []string) map[string]bool {
	found := map[string]bool{}
	for queue := slices.Clone(paths); len(queue) > 0; queue = queue[1:] {
		if path := queue[0]; !found[path] {
			found[path], queue = true, append(queue, importsOf(path)...)
		}
	}
	return found
}

// imported returns the subject's own packages among paths, and those that they import in turn.
func (s *subject) imported(paths []string) map[string]bool {
	found := map[string]bool{}
	for queue := slices.Clone(paths); len(queue) > 0; queue = queue[1:] {
		i, own := slices.BinarySearchFunc(s.packages, queue[0], func(p *gotool.Package, path string) int { return strings.Compare(p.ImportPath, path) })
		if own && !found[queue[0]] {
			found[queue[0]] = true
			queue = append(queue, s.packages[i].Imports...)
		}
	}
	return found
}

// importGraph returns the imports of every package that the subject uses, except the standard library's.
func (s *part) importGraph(ctx context.Context) (map[string][]string, error) {
	imports := map[string][]string{}
	for _, p := range slices.Concat(s.packages, s.unlisted) {
		imports[p.ImportPath] = p.Imports
	}
	foreign := map[string]bool{}
	for _, p := range slices.Concat(s.packages, s.unlisted) {
		for _, path := range slices.Concat(p.Imports, p.TestImports, p.XTestImports) {
			host, _, _ := strings.Cut(path, "/")
			if _, own := imports[path]; !own && strings.Contains(host, ".") {
				foreign[path] = true
			}
		}
	}
	closure, err := s.tool.Closure(ctx, slices.Sorted(maps.Keys(foreign)))
	for _, p := range closure {
		if !p.Standard {
			imports[p.ImportPath] = p.Imports
		}
	}
	return imports, err
}

// reaches reports whether the suite links a package, or could build and start it.
func (t *suite) reaches(p *gotool.Package) bool { return t.links[p.ImportPath] || t.mayBuild() }

// buildSign matches the ways in which code names the go command, or a shell or build tool that may run it.
var buildSign = regexp.MustCompile(`["\x60/](go|make|just|task|mage|bazel|docker|(ba|z)?sh)(["\x60]| +\w)|\.sh\b|GOROOT`)

// findsWayToBuild reports whether the tests might build the subject's code, and run it. The tests and their helpers
// might if they can start any process. The code under test must also name a tool that builds.
func (t *suite) findsWayToBuild(importsOf func(string) []string) bool {
	underTest := reachable([]string{t.pkg.ImportPath}, importsOf)
	for _, path := range slices.Concat(t.pkg.TestImports, t.pkg.XTestImports) {
		if path == "os/exec" || !underTest[path] && t.part.isHelper(path) && reachable([]string{path}, importsOf)["os/exec"] {
			return true
		}
	}
	return t.links["os/exec"] && t.mentions(buildSign)
}

// isHelper reports whether only tests import a package, as far as the subject's own packages go.
func (s *subject) isHelper(path string) bool {
	return !slices.ContainsFunc(s.packages, func(p *gotool.Package) bool {
		return slices.Contains(p.Imports, path) && !slices.Contains(p.Imports, "testing")
	})
}

// reachesMutant reports whether the suite could notice a mutant. Any test can read a data file, but running
// another language's code takes a child process.
func (t *suite) reachesMutant(m *mutant.Mutant) bool {
	switch p := t.part.wovenForms[m.ID].file.pkg; {
	case p != nil:
		return t.reaches(p)
	case m.Language == name:
		return false // another module's
	}
	return t.mayLaunch(m)
}

func (t *suite) Reaches(m int) bool { return t.reachesMutant(t.part.mutants[m]) }

// MayRead implements [sweep.TextReader], from the files that the baseline opened. A child process is
// assumed to read any file but Go source.
func (t *suite) MayRead(m int) bool {
	file := t.part.wovenFormOf(m).file
	return t.hasOpened(file.path) || file.pkg == nil && t.links["os/exec"] && t.Reaches(m)
}

// mentions reports whether sign matches in the suite's tests, or in a package of the subject that they link.
func (t *suite) mentions(sign *regexp.Regexp) bool {
	for _, p := range t.part.packages {
		names := p.Sources()
		if p == t.pkg {
			names = slices.Concat(names, p.Tests())
		}
		if t.links[p.ImportPath] && slices.ContainsFunc(names, func(name string) bool { return lang.Mentions([]string{filepath.Join(p.Dir, name)}, sign) }) {
			return true
		}
	}
	return false
}
