// Package outline divides Go code into units for the cache (see [lang.Units]).
//
// Each function is a unit. Its digest covers its own tokens, and those of every declaration that it names, directly
// or through other declarations: constants, variables, types with the signatures of their methods, and the
// signatures of functions. The bodies of the functions that it calls are left out, since a probe shows whether
// they are entered. So with
//
//	const limit = 10
//	var table = []int{limit}
//	func check(n int) bool { return n < table[0] }
//	func other() {}
//
// a new value of limit changes the digest of check, and not that of other. Names are matched by their spelling, so a
// local variable can make a function depend on more than it does, but never on less.
//
// What acts without being named is the package's rest: variables whose values call code, the order of init functions,
// and directives to the toolchain.
package outline

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/golang/gotool"
)

// An Outline is the units of a package's sources, or of its tests.
type Outline struct {
	// Rest is the digest of what acts without being named.
	Rest  string
	Files []*File
}

// A File is one source file.
type File struct {
	Path string
	// ClauseEnd is the offset at which the package clause ends.
	ClauseEnd int
	Source    []byte
	// Functions are those with a body. Others has the other declarations.
	Functions, Others []*Unit

	scope scope
	// rest has the declarations that act without being named.
	rest []*node
	// named has each declaration under each of its names.
	named map[string][]*node
	// aliases has the names that it declares as another name for a type.
	aliases []string
}

// A Unit is a declaration.
type Unit struct {
	// Name is unique in the program, and stays the same if the declaration moves.
	Name, Digest string
	// These are offsets. Body is the one after a function's opening brace.
	Start, End, Body int

	node *node
}

// Outlines has the outlines of some packages' sources and tests.
type Outlines struct{ Sources, Tests map[*gotool.Package]*Outline }

// Read outlines the sources of packages, and the tests of those among them that are in tested.
func Read(packages, tested []*gotool.Package) Outlines {
	all := Outlines{map[*gotool.Package]*Outline{}, map[*gotool.Package]*Outline{}}
	own := map[string]string{}
	for _, p := range packages {
		own[p.ImportPath] = p.Name
	}
	var files []*File
	var reading errgroup.Group
	reading.SetLimit(runtime.GOMAXPROCS(0))
	add := func(o *Outline, p *gotool.Package, part part, names []string) *Outline {
		for _, name := range names {
			f := &File{Path: filepath.Join(p.Dir, name), scope: scope{p.ImportPath, part}, named: map[string][]*node{}}
			o.Files, files = append(o.Files, f), append(files, f)
			reading.Go(func() error {
				f.read(own)
				return nil
			})
		}
		return o
	}
	for _, p := range packages {
		if all.Sources[p] = add(&Outline{}, p, sources, p.Sources()); slices.Contains(tested, p) {
			all.Tests[p] = add(add(&Outline{}, p, internalTests, p.TestGoFiles), p, externalTests, p.XTestGoFiles)
		}
	}
	_ = reading.Wait()
	g := newGraph(files)
	for _, outlines := range []map[*gotool.Package]*Outline{all.Sources, all.Tests} {
		for _, o := range outlines {
			o.finish(g)
		}
	}
	return all
}

// read takes a file that does not parse as a whole. That stops the sweep only if a test needs the file.
func (f *File) read(own map[string]string) {
	source, _ := os.ReadFile(f.Path)
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, f.Path, source, parser.SkipObjectResolution|parser.ParseComments)
	if err != nil {
		f.rest = []*node{{own: string(source)}}
		return
	}
	f.Source = source
	r := newReader(f, syntax, fset.File(syntax.FileStart), own)
	for _, decl := range syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			r.function(decl)
		case *ast.GenDecl:
			r.declaration(decl)
		}
	}
}

// finish gives the units their digests, and numbers those of one name, such as init.
func (o *Outline) finish(g *graph) {
	var rest []string
	seen := map[string]int{}
	for _, f := range o.Files {
		for _, n := range f.rest {
			rest = append(rest, g.digest(n))
		}
		for _, u := range slices.Concat(f.Functions, f.Others) {
			name := f.scope.String() + " " + u.Name
			u.Name, u.Digest, u.node = name+" "+strconv.Itoa(seen[name]), g.digest(u.node), nil
			seen[name]++
		}
		f.rest, f.named = nil, nil
	}
	o.Rest = lang.Digest(rest)
}
