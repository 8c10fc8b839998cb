package golang

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/golang/gotool"
	"github.com/naysay/naysay/internal/mutant"
)

// chooseTargets also reads the files of declared mutants, which may lie anywhere.
func (s *stage) chooseTargets() error {
	if !s.ToMutants {
		s.targets = slices.Clone(s.scope)
	}
	for _, p := range s.packages {
		if slices.Contains(s.Besides, p.Dir) && !slices.Contains(s.targets, p) && len(p.Sources())+len(p.Tests()) > 0 {
			s.targets = append(s.targets, p)
		}
	}
	for i, m := range s.mutants {
		if _, found := s.forms[m.ID]; !found {
			path := filepath.Join(s.Dir, m.File)
			content, err := os.ReadFile(path)
			if err != nil || len(content) < m.End || string(content[m.Start:m.End]) != m.Original {
				return mutant.Invalidf(mutant.SourceChanged, "%s changed as the sweep began", m.File)
			}
			s.forms[m.ID] = form{file: &original{path: path, pkg: s.built[path], bytes: content}}
		}
		if p := s.formOf(i).file.pkg; p != nil && !slices.Contains(s.targets, p) {
			s.targets = append(s.targets, p)
		}
	}
	return nil
}

// chooseSuites takes the tests of every package that is in scope or could run code that is.
func (s *stage) chooseSuites(ctx context.Context) error {
	imports, err := s.importGraph(ctx)
	if err != nil {
		return err
	}
	anyData := slices.ContainsFunc(s.mutants, func(m *mutant.Mutant) bool { return s.forms[m.ID].file.pkg == nil })
	for _, p := range s.packages {
		if len(p.Tests()) == 0 || s.ToTests != nil && !s.ToTests(p.Dir) {
			continue
		}
		t := &suite{stage: s, pkg: p, links: map[string]bool{}}
		for queue := slices.Concat([]string{p.ImportPath}, p.TestImports, p.XTestImports); len(queue) > 0; queue = queue[1:] {
			if path := queue[0]; !t.links[path] {
				t.links[path] = true
				queue = append(queue, imports[path]...)
			}
		}
		if anyData || slices.ContainsFunc(s.targets, t.reaches) {
			s.suites = append(s.suites, t)
		}
	}
	return nil
}

// imported returns the subject's own packages among paths, and those that they import in turn.
func (s *Subject) imported(paths []string) map[string]bool {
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

// importGraph has the imports of every package that the subject uses, less the standard library's.
func (s *stage) importGraph(ctx context.Context) (map[string][]string, error) {
	imports := map[string][]string{}
	for _, p := range s.packages {
		imports[p.ImportPath] = p.Imports
	}
	foreign := map[string]bool{}
	for _, p := range s.packages {
		for _, path := range slices.Concat(p.Imports, p.TestImports, p.XTestImports) {
			host, _, _ := strings.Cut(path, "/")
			if _, own := imports[path]; !own && strings.Contains(host, ".") {
				foreign[path] = true
			}
		}
	}
	closure, err := s.Tool.Closure(ctx, slices.Sorted(maps.Keys(foreign)))
	for _, p := range closure {
		if !p.Standard {
			imports[p.ImportPath] = p.Imports
		}
	}
	return imports, err
}

// reaches reports whether the suite links a package, or could build and
// start it. Any suite can read a file that is in no package.
func (t *suite) reaches(p *gotool.Package) bool {
	return p == nil || t.links[p.ImportPath] || t.links["os/exec"]
}

func (t *suite) Reaches(m int) bool { return t.reaches(t.stage.formOf(m).file.pkg) }
