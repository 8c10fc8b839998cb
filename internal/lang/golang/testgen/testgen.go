// Package testgen is Go's [seed.Writer]. It type-checks the tests, cuts calls out of them, and writes new tests beside
// them. Everything that it writes is type-checked first, so the spoils need not know which types a parameter takes.
package testgen

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/lang/golang/gotool"
	"github.com/naysay/naysay/internal/lang/golang/source"
	"github.com/naysay/naysay/internal/lang/seed"
	"github.com/naysay/naysay/internal/mutant"
)

// standard has the packages that written code may need, by name.
var standard = map[string]string{"testing": "testing", "errors": "errors", "strings": "strings", "bytes": "bytes", "base64": "encoding/base64"}

type writer struct {
	tool     *gotool.Tool
	packages []*gotool.Package
	dir      string
	// panics is set if some gap is a panic, so that a call with no error among its results may refuse too.
	panics bool
	// files has the test files by path, and origins what is known of each seed.
	files   map[string]*file
	origins map[*seed.Seed]*origin
}

// A file is a test file.
type file struct {
	*source.File
	// pkg is its package, and tested the one under test, with its own test files.
	pkg, tested *source.Package
}

// An origin is what Go knows of a seed besides its steps.
type origin struct {
	// function is where the call stands.
	function *ast.FuncDecl
	// results counts the results of the call, and returns says whether the last is an "error", a "bool" or neither.
	results int
	returns string
	// types has the type of each part, by its step and its start.
	types map[[2]int]types.Type
}

// New returns the writer for some packages. Mutants' files are named from dir.
func New(tool *gotool.Tool, packages []*gotool.Package, dir string) seed.Writer {
	return &writer{tool: tool, packages: packages, dir: dir, files: map[string]*file{}, origins: map[*seed.Seed]*origin{}}
}

func (w *writer) Seeds(ctx context.Context, gaps []*mutant.Mutant) (seeds []*seed.Seed, _ error) {
	var holding []string
	for _, p := range w.packages {
		if slices.ContainsFunc(gaps, func(m *mutant.Mutant) bool { return filepath.Dir(filepath.Join(w.dir, m.File)) == p.Dir }) {
			holding = append(holding, p.ImportPath)
		}
	}
	w.panics = slices.ContainsFunc(gaps, func(m *mutant.Mutant) bool { return strings.HasPrefix(m.Original, "panic(") })
	for _, p := range w.packages {
		near := slices.Concat([]string{p.ImportPath}, p.Imports, p.TestImports, p.XTestImports)
		if len(p.Tests()) == 0 || !slices.ContainsFunc(near, func(path string) bool { return slices.Contains(holding, path) }) {
			continue
		}
		files, err := w.load(ctx, p)
		if err != nil {
			return nil, err
		}
		seen := map[string]bool{}
		for _, f := range files {
			f.offerImports(files)
		}
		for _, f := range files {
			seeds = append(seeds, w.seedsIn(f, files, seen)...)
		}
	}
	return seeds, nil
}

// load type-checks a package's tests. Other packages see it with its own test files, as they do under go test.
func (w *writer) load(ctx context.Context, p *gotool.Package) (files []*file, _ error) {
	var extra []string
	for _, path := range standard {
		extra = append(extra, path)
	}
	inner := *p
	inner.GoFiles, inner.Imports = slices.Concat(p.GoFiles, p.TestGoFiles), slices.Concat(p.Imports, p.TestImports, extra)
	outer := &gotool.Package{
		ImportPath: p.ImportPath + "_test", Dir: p.Dir, Module: p.Module, GoFiles: p.XTestGoFiles, Imports: slices.Concat([]string{p.ImportPath}, p.XTestImports, extra),
	}
	all := append(slices.DeleteFunc(slices.Clone(w.packages), func(other *gotool.Package) bool { return other == p }), &inner, outer)
	var tested *source.Package
	err := source.Load(ctx, w.tool, all, []*gotool.Package{outer}, func(loaded *source.Package) error {
		// The outer package imports the inner, so these two visits do not overlap.
		if loaded.Package == &inner {
			tested = loaded
		} else if loaded.Package != outer {
			return nil
		}
		for _, f := range loaded.Files {
			if strings.HasSuffix(f.Path, "_test.go") && !ast.IsGenerated(f.Syntax) {
				w.files[f.Path] = &file{f, loaded, tested}
				files = append(files, w.files[f.Path])
			}
		}
		return nil
	})
	return files, err
}

func (w *writer) isOwn(p *types.Package) bool {
	return p != nil && slices.ContainsFunc(w.packages, func(own *gotool.Package) bool { return own.ImportPath == p.Path() })
}

func (f *file) scope() *types.Scope { return f.pkg.Info.Scopes[f.Syntax] }

// inTests reports whether something is declared in a test file.
func (f *file) inTests(object types.Object) bool {
	return strings.HasSuffix(f.pkg.Fset.PositionFor(object.Pos(), false).Filename, "_test.go")
}

// nameOf returns the name under which the file's new code can use a package, and makes it known there if need be.
// The name is empty for the file's own package.
func (f *file) nameOf(p *types.Package) string {
	if p.Path() == f.pkg.ImportPath {
		return ""
	}
	for _, name := range f.scope().Names() {
		switch object := f.scope().Lookup(name).(type) {
		case *types.PkgName:
			if object.Imported().Path() == p.Path() {
				return name
			}
		default:
			if object.Pkg().Path() == p.Path() {
				return "" // a dot import
			}
		}
	}
	f.offer(p.Name(), p)
	return p.Name()
}

// offer lets the file's new code use a package under a name, unless that means something else there.
func (f *file) offer(name string, p *types.Package) {
	if f.pkg.Types.Scope().Lookup(name) == nil {
		f.scope().Insert(types.NewPkgName(token.NoPos, f.pkg.Types, name, p))
	}
}

// qualified returns the code for a name of some package that the tests link, or "" if that cannot be found.
func (f *file) qualified(path, name string) string {
	seen := map[*types.Package]bool{}
	for queue := []*types.Package{f.pkg.Types, f.tested.Types}; len(queue) > 0; queue = queue[1:] {
		if p := queue[0]; p.Path() == path {
			return strings.TrimPrefix(f.nameOf(p)+"."+name, ".")
		} else if !seen[p] {
			seen[p], queue = true, append(queue, p.Imports()...)
		}
	}
	return ""
}

// check type-checks the body of a test as if the file had it, and returns the imports that it needs, by name. It
// refuses code that uses what the package under test does not export.
func (f *file) check(body string) (imports map[string]*types.Package, ok bool) {
	code, err := parser.ParseExprFrom(f.pkg.Fset, "", "func(t *testing.T) {\n"+body+"\n}", parser.SkipObjectResolution)
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	if err != nil || types.CheckExpr(f.pkg.Fset, f.pkg.Types, f.Syntax.Name.Pos(), code, info) != nil {
		return nil, false
	}
	imports = map[string]*types.Package{}
	for _, object := range info.Uses {
		local := code.Pos() <= object.Pos() && object.Pos() < code.End()
		if name, isPackage := object.(*types.PkgName); isPackage {
			imports[name.Name()] = name.Imported()
		} else if object.Pkg() != nil && !object.Exported() && !local && !f.inTests(object) && !f.mayCompareWith(object) {
			return nil, false
		}
	}
	return imports, true
}

// imports reports whether a file itself imports a package.
func imports(f *source.File, path string) bool {
	return slices.ContainsFunc(f.Syntax.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == strconv.Quote(path) })
}
