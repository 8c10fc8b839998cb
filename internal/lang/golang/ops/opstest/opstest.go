// Package opstest tests a family of operators against a fixture.
//
// A fixture is an ordinary Go module, with each expectation on the line where
// its mutant starts:
//
//	return ErrExpired // want return
//	return errors.Join(a(), b()) // want collect "(a())" collect "(b())"
//
// A name is an operator of the family. The strings after it, in either kind of
// quotes, are fragments of the replacement. A missing mutant fails the test,
// and so does an unexpected one. A retired site has the name "retired". The
// word "unwoven" after an expectation says that the mutant has no woven form.
//
// Every mutant must keep the file's lines and build, as a plain edit and woven
// in with all the others.
//
// A package that declares func Main() is also run, once per mutant and form.
// Main prints what it sees. With no mutant on, the weave must print and exit as
// the original does; with one on, as its plain edit does. So that this shows
// something, Main must fire each mutant of its package, and see it.
package opstest

import (
	"go/ast"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/naysay/naysay/internal/lang/golang/gotool"
	"github.com/naysay/naysay/internal/lang/golang/ops"
	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/source"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
)

// Run checks the family of that name against the module in dir. Helpers are
// as the config would name them.
func Run(t testing.TB, dir, family string, helpers ...string) {
	t.Helper()
	load(t, dir, family, helpers).check()
}

// RunOnly is Run for a family whose operators are in several packages. It leaves out all but those of part.
func RunOnly(t testing.TB, dir string, part site.Family, helpers ...string) {
	t.Helper()
	f := load(t, dir, mutant.Family(part.Operators[0].Name), helpers)
	f.mutants = slices.DeleteFunc(f.mutants, func(m *found) bool {
		return !slices.ContainsFunc(part.Operators, func(op *site.Operator) bool { return op.Name == m.site.Operator })
	})
	f.check()
}

func (f *fixture) check() {
	f.Helper()
	f.checkWants()
	f.mutants = slices.DeleteFunc(f.mutants, func(m *found) bool { return m.site.Retired })
	for number, m := range f.mutants {
		m.number = number
	}
	for _, m := range f.mutants {
		f.checkEdit(m)
	}
	woven := f.checkWeave()
	if !f.Failed() {
		f.checkBehaviour(woven)
	}
}

// A fixture is a module, and one family's mutants of it.
type fixture struct {
	testing.TB
	family   string
	tool     *gotool.Tool
	packages []*site.Package
	mutants  []*found
}

// A found mutant has both its forms. Its number is its place in the switch.
type found struct {
	mutant.Mutant
	site   site.Site
	file   *site.File
	number int
	// unwoven says that the fixture expects no woven form.
	unwoven bool
}

func load(t testing.TB, dir, family string, helpers []string) *fixture {
	if !slices.ContainsFunc(ops.All(), func(op mutant.Operator) bool { return belongs(op.Name, family) }) {
		t.Fatalf("ops.Families has no family %q", family)
	}
	f := &fixture{TB: t, family: family}
	dir, err := filepath.Abs(dir)
	f.must(err)
	dir, err = filepath.EvalSymlinks(dir)
	f.must(err)
	procs := proc.NewFamily()
	t.Cleanup(procs.Close)
	f.tool, err = gotool.New(t.Context(), procs, dir, t.TempDir(), nil)
	f.must(err)
	if f.tool.Root() != dir {
		t.Fatalf("%s is not the root of a module", dir)
	}
	listed, err := f.tool.Packages(t.Context())
	f.must(err)

	subject := &site.Subject{Helpers: helpers, Owns: func(path string) bool {
		return slices.ContainsFunc(listed, func(p *gotool.Package) bool { return p.ImportPath == path })
	}}
	var mu sync.Mutex
	f.must(source.Load(t.Context(), f.tool, listed, listed, func(p *source.Package) error {
		pkg := site.NewPackage(subject, p)
		// All of them run, as in a sweep, since a family leaves out what an earlier one found.
		for _, family := range ops.Families {
			pkg.Search(family, func(file *site.File) bool { return ast.IsGenerated(file.Syntax) })
		}
		mu.Lock()
		defer mu.Unlock()
		f.record(pkg)
		return nil
	}))
	if len(f.mutants) == 0 {
		t.Fatalf("%s has no mutants of family %s", dir, family)
	}
	slices.SortFunc(f.mutants, func(a, b *found) int { return mutant.Compare(&a.Mutant, &b.Mutant) })
	for number, m := range f.mutants {
		m.number = number
	}
	return f
}

func belongs(operator, family string) bool {
	return family == "all" || mutant.Family(operator) == family
}

func (f *fixture) record(p *site.Package) {
	f.packages = append(f.packages, p)
	for _, root := range p.Files {
		for _, s := range root.Sites {
			if !belongs(s.Operator, f.family) {
				continue
			}
			m := &found{site: s, file: root.File, Mutant: mutant.Mutant{
				File: root.Path, Start: s.Start, End: s.End, Original: string(root.Bytes[s.Start:s.End]),
				Replacement: s.Replacement, Operator: s.Operator,
			}}
			if s.Retired {
				m.Operator = mutant.Family(s.Operator) + ".retired"
			}
			m.Line, m.Col = root.Position(s.Start)
			f.mutants = append(f.mutants, m)
		}
	}
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(complaint(err))
	}
}

// complaint returns the message of an error, or the compiler's output if it has that.
func complaint(err error) string {
	if text, ok := gotool.Complaint(err); ok {
		return text
	}
	return err.Error()
}
