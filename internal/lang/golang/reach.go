package golang

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/golang/gotool"
)

// chooseSuites takes the tests of every package that is in scope or could run code that is.
func (s *stage) chooseSuites(ctx context.Context) error {
	imports, err := s.importGraph(ctx)
	if err != nil {
		return err
	}
	for _, p := range s.packages {
		if len(p.Tests()) == 0 {
			continue
		}
		t := &suite{stage: s, pkg: p, links: map[string]bool{}}
		for queue := slices.Concat([]string{p.ImportPath}, p.TestImports, p.XTestImports); len(queue) > 0; queue = queue[1:] {
			if path := queue[0]; !t.links[path] {
				t.links[path] = true
				queue = append(queue, imports[path]...)
			}
		}
		if slices.ContainsFunc(s.scope, t.reaches) {
			s.suites = append(s.suites, t)
		}
	}
	return nil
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

// reaches reports whether the suite links a package, or could build and start it.
func (t *suite) reaches(p *gotool.Package) bool { return t.links[p.ImportPath] || t.links["os/exec"] }

func (t *suite) Reaches(m int) bool { return t.reaches(t.stage.formOf(m).file.pkg) }
