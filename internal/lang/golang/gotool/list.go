package gotool

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// A Module is a main module: the one we are in, or one of the workspace.
type Module struct {
	Path, Dir, GoVersion string
}

// A Package is the part of "go list" that naysay reads.
type Package struct {
	ImportPath, Name, Dir, Export string
	Standard                      bool
	Module                        *Module

	GoFiles, CgoFiles, IgnoredGoFiles, TestGoFiles, XTestGoFiles []string
	EmbedFiles, TestEmbedFiles, XTestEmbedFiles                  []string
	Imports, TestImports, XTestImports, Deps                     []string

	Error *struct{ Pos, Err string }
}

// Sources returns the names of the files that are built into the package.
func (p *Package) Sources() []string { return slices.Concat(p.GoFiles, p.CgoFiles) }

// Tests returns the names of its test files.
func (p *Package) Tests() []string { return slices.Concat(p.TestGoFiles, p.XTestGoFiles) }

// Packages lists the packages of the main modules, by import path.
func (t *Tool) Packages(ctx context.Context) ([]*Package, error) {
	modules := []*Module{{Dir: filepath.Dir(t.Env.GOMOD)}}
	if t.Env.GOWORK != "" && t.Env.GOWORK != "off" || hidden(modules[0].Dir) {
		out, err := t.Build(ctx, "list", "-m", "-json=Path,Dir")
		if err != nil {
			return nil, Failure(err, "the module or workspace cannot be loaded")
		}
		if modules, err = decodeAll[Module](out); err != nil {
			return nil, err
		}
	}
	// Asking for no Deps keeps this quick: dependencies are not loaded.
	args := []string{"-json=ImportPath,Name,Dir,Module,Error,GoFiles,CgoFiles,IgnoredGoFiles,TestGoFiles,XTestGoFiles," +
		"EmbedFiles,TestEmbedFiles,XTestEmbedFiles,Imports,TestImports,XTestImports"}
	for _, module := range modules {
		if hidden(module.Dir) {
			args = append(args, module.Path+"/...")
		} else {
			args = append(args, filepath.Join(module.Dir, "..."))
		}
	}
	packages, err := t.list(ctx, args...)
	// An import path also matches the dependencies whose paths lie below it.
	packages = slices.DeleteFunc(packages, func(p *Package) bool {
		return p.Module != nil && !slices.ContainsFunc(modules, func(m *Module) bool { return m.Path == "" || m.Path == p.Module.Path })
	})
	slices.SortFunc(packages, func(a, b *Package) int { return strings.Compare(a.ImportPath, b.ImportPath) })
	return packages, err
}

// hidden reports whether the pattern dir/... would skip dir itself.
func hidden(dir string) bool {
	name := filepath.Base(dir)
	return name == "testdata" || name[0] == '_' || name[0] == '.'
}

// Exports compiles packages, and says where their export data is.
func (t *Tool) Exports(ctx context.Context, importPaths []string) ([]*Package, error) {
	if len(importPaths) == 0 {
		return nil, nil
	}
	return t.list(ctx, append([]string{"-export", "-json=ImportPath,Export,Error"}, importPaths...)...)
}

// Closure lists packages and all that they import.
func (t *Tool) Closure(ctx context.Context, importPaths []string) ([]*Package, error) {
	if len(importPaths) == 0 {
		return nil, nil
	}
	return t.list(ctx, append([]string{"-deps", "-json=ImportPath,Standard,Imports,Dir,GoFiles,CgoFiles"}, importPaths...)...)
}

func (t *Tool) list(ctx context.Context, args ...string) ([]*Package, error) {
	out, err := t.Build(ctx, "list", append([]string{"-e"}, args...)...)
	if err != nil {
		return nil, Failure(err, "the go command cannot load the module")
	}
	return decodeAll[Package](out)
}
