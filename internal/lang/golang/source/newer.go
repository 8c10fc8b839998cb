package source

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"go/version"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/naysay/naysay/internal/lang/golang/gotool"
)

// naysay type-checks with the go/types that it was built with. A newer toolchain may write export data which that cannot
// read, and accept code which it does not. Neither may stop a sweep, since an installed binary cannot be built again.

func (l *loader) toolchainIsNewer() bool {
	release := func(name string) string {
		name, _, _ = strings.Cut(strings.TrimPrefix(name, "devel "), " ")
		return version.Lang(name)
	}
	return version.Compare(release(l.tool.Env.GOVERSION), release(runtime.Version())) > 0
}

// useSourceIfNeeded reads all the export data that will be needed. If some cannot be read, every dependency is taken
// from its source instead, since types from the two origins would not agree.
func (l *loader) useSourceIfNeeded(ctx context.Context, paths []string) error {
	for _, path := range paths {
		if p := l.exports[path]; p == nil || p.Export == "" {
			continue
		}
		if _, err := l.importForeign(path); err != nil {
			closure, err := l.tool.Closure(ctx, paths)
			l.imported, l.sources = map[string]*types.Package{}, map[string]*gotool.Package{}
			for _, p := range closure {
				l.sources[p.ImportPath] = p
			}
			return err
		}
	}
	return nil
}

// importSource type-checks a dependency's declarations, as far as they can be understood. The caller holds mu.
func (l *loader) importSource(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	// The standard library has its own copies of some modules.
	listed := l.sources[path]
	if listed == nil {
		listed = l.sources["vendor/"+path]
	}
	if listed == nil {
		return nil, fmt.Errorf("the go command does not list %s", path)
	}
	if p := l.imported[listed.ImportPath]; p != nil {
		return p, nil
	}
	var files []*ast.File
	for _, name := range listed.Sources() {
		if f, _ := parser.ParseFile(l.fset, filepath.Join(listed.Dir, name), nil, parser.SkipObjectResolution|parser.AllErrors); f != nil {
			files = append(files, f)
		}
	}
	config := types.Config{
		Importer: importer(l.importSource), IgnoreFuncBodies: true, FakeImportC: true, Sizes: types.SizesFor("gc", l.tool.Env.GOARCH), Error: func(error) {},
	}
	l.imported[listed.ImportPath], _ = config.Check(listed.ImportPath, l.fset, files, nil)
	return l.imported[listed.ImportPath], nil
}
