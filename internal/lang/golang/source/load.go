package source

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/naysay/naysay/internal/lang/golang/gotool"
	"github.com/naysay/naysay/internal/mutant"
)

// Load type-checks the wanted packages, and any package in all that they import. It calls visit on each,
// after its imports. Calls may overlap. Syntax is dropped after the visit, so memory does not grow with the
// subject.
func Load(ctx context.Context, tool *gotool.Tool, all, wanted []*gotool.Package, visit func(*Package) error) error {
	l := &loader{
		tool: tool, visit: visit, fset: token.NewFileSet(), slots: make(chan struct{}, runtime.GOMAXPROCS(0)),
		own: map[string]*gotool.Package{}, checks: map[string]func() (*types.Package, error){}, imported: map[string]*types.Package{},
	}
	for _, p := range all {
		l.own[p.ImportPath] = p
	}
	foreign := map[string]bool{}
	for _, p := range wanted {
		if err := l.plan(ctx, p, foreign, nil); err != nil {
			return err
		}
	}
	if err := l.export(ctx, slices.Sorted(maps.Keys(foreign))); err != nil {
		return err
	}
	var group sync.WaitGroup
	for _, check := range l.checks {
		group.Go(func() { _, _ = check() })
	}
	group.Wait()
	// Of several broken packages, name the same one every time.
	for _, path := range slices.Sorted(maps.Keys(l.checks)) {
		if _, err := l.checks[path](); err != nil {
			return err
		}
	}
	return nil
}

type loader struct {
	tool   *gotool.Tool
	visit  func(*Package) error
	fset   *token.FileSet
	slots  chan struct{}
	own    map[string]*gotool.Package
	checks map[string]func() (*types.Package, error)

	mu       sync.Mutex // guards what follows
	exports  map[string]*gotool.Package
	imported map[string]*types.Package
	// sources is set if dependencies are read from their source, and not from export data.
	sources map[string]*gotool.Package
}

// plan prepares the check of p and of its imports, and collects the foreign ones.
func (l *loader) plan(ctx context.Context, p *gotool.Package, foreign map[string]bool, importers []string) error {
	if slices.Contains(importers, p.ImportPath) {
		return gotool.BuildFailed(p.ImportPath+" does not build", "import cycle: "+strings.Join(append(importers, p.ImportPath), " imports "))
	}
	if l.checks[p.ImportPath] != nil {
		return nil
	}
	for _, path := range p.Imports {
		if own := l.own[path]; own != nil {
			if err := l.plan(ctx, own, foreign, append(importers, p.ImportPath)); err != nil {
				return err
			}
		} else if path != "C" && path != "unsafe" {
			foreign[path] = true
		}
	}
	l.checks[p.ImportPath] = sync.OnceValues(func() (*types.Package, error) { return l.load(ctx, p) })
	return nil
}

func (l *loader) export(ctx context.Context, paths []string) error {
	packages, err := l.tool.Exports(ctx, paths)
	l.exports = map[string]*gotool.Package{}
	for _, p := range packages {
		l.exports[p.ImportPath] = p
	}
	if err == nil && l.toolchainIsNewer() {
		err = l.useSourceIfNeeded(ctx, paths)
	}
	return err
}

func (l *loader) load(ctx context.Context, listed *gotool.Package) (*types.Package, error) {
	own := map[string]*types.Package{}
	for _, path := range listed.Imports {
		if check := l.checks[path]; check != nil {
			var err error
			if own[path], err = check(); err != nil {
				return nil, err
			}
		}
	}
	l.slots <- struct{}{}
	defer func() { <-l.slots }()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	p := &Package{Package: listed, Fset: l.fset}
	err := p.parse()
	if err == nil || l.toolchainIsNewer() && len(p.Files) == len(p.Sources()) {
		err = cmp.Or(err, p.check(l.tool.Env.GOARCH, func(path string) (*types.Package, error) {
			if p := own[path]; p != nil {
				return p, nil
			}
			return l.importForeign(path)
		}))
	}
	if err != nil || listed.Error != nil && !lacksEmbeddedFiles(listed) {
		if err := l.askCompiler(ctx, p, err); err != nil {
			return nil, err
		}
	}
	return p.Types, l.visit(p)
}

// lacksEmbeddedFiles reports whether what is wrong with p is a //go:embed that finds no files, as in a checkout
// whose web pages have not been built. Its code can still be read. A sweep fails later, if it has to build p.
func lacksEmbeddedFiles(p *gotool.Package) bool { return strings.HasPrefix(p.Error.Err, "pattern ") }

// askCompiler is called when a package does not type-check here. If it does not compile either, the error
// is the compiler's. Otherwise three causes are tolerated: cgo, a dependency that imports the subject, and a
// newer Go.
func (l *loader) askCompiler(ctx context.Context, p *Package, ours error) error {
	if _, err := l.tool.Build(ctx, "build", "-o", os.DevNull, p.ImportPath); err != nil {
		return gotool.Failure(err, p.ImportPath+" does not build")
	}
	if ours == nil || p.Types != nil && len(p.CgoFiles) > 0 {
		return nil // we do not know the types of C
	}
	// A dependency that imports the subject has its own copies of the subject's types, from export data. Check
	// again with every import from export data, so that the types agree.
	again := &loader{tool: l.tool, fset: l.fset, imported: map[string]*types.Package{}}
	if err := again.export(ctx, p.Imports); err != nil {
		return err
	}
	if first := *p; p.Types != nil && p.check(l.tool.Env.GOARCH, again.importForeign) == nil && p.parsed {
		return nil
	} else if p.Types != nil && l.toolchainIsNewer() {
		*p = first
		p.Unread = ours
		return nil
	}
	return mutant.Invalidf(mutant.ToolFailed, "%s builds, but naysay cannot read it: %v", p.ImportPath, ours).
		WithHint("this is a fault in naysay, which was built with %s; until it is mended, sweep with patterns that do not need that package", runtime.Version())
}

const archive = "!<arch>\n"

func (l *loader) importForeign(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.sources != nil {
		return l.importSource(path)
	}
	if p := l.imported[path]; p != nil && p.Complete() {
		return p, nil
	}
	if l.exports[path] == nil || l.exports[path].Export == "" {
		return nil, fmt.Errorf("%s has no export data", path)
	}
	file, err := os.Open(l.exports[path].Export)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	buffered := bufio.NewReader(file)
	var data io.Reader = buffered
	if head, _ := buffered.Peek(len(archive)); string(head) == archive {
		//lint:ignore SA1019 Toolchains before Go 1.28 keep export data in an archive.
		if data, err = gcexportdata.NewReader(buffered); err != nil {
			return nil, err
		}
	}
	return gcexportdata.Read(data, l.fset, l.imported, path)
}

// parse reads as much of every file as it can, and returns the first error.
func (p *Package) parse() (first error) {
	for _, name := range p.Sources() {
		f := &File{Path: filepath.Join(p.Dir, name)}
		var err error
		if f.Bytes, err = os.ReadFile(f.Path); err != nil {
			return err
		}
		f.Syntax, err = parser.ParseFile(p.Fset, f.Path, f.Bytes, parser.ParseComments|parser.SkipObjectResolution|parser.AllErrors)
		first, f.Token = cmp.Or(first, err), p.Fset.File(f.Syntax.FileStart)
		p.Files = append(p.Files, f)
	}
	p.parsed = first == nil
	return first
}

type importer func(path string) (*types.Package, error)

func (i importer) Import(path string) (*types.Package, error) { return i(path) }

// check type-checks to the end, and returns the first error.
func (p *Package) check(arch string, imports importer) error {
	var syntax []*ast.File
	for _, f := range p.Files {
		syntax = append(syntax, f.Syntax)
	}
	p.Info = &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Scopes: map[ast.Node]*types.Scope{},
	}
	p.Import = imports
	var errs []error
	config := types.Config{
		Importer: imports, FakeImportC: true, Sizes: types.SizesFor("gc", arch),
		Error: func(err error) { errs = append(errs, err) },
	}
	p.Types, _ = config.Check(p.ImportPath, p.Fset, syntax, p.Info)
	return errors.Join(errs[:min(len(errs), 1)]...)
}
