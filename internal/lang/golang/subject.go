// Package golang sweeps Go: it finds mutants by syntax and types, weaves them
// into one build through an overlay, and runs test binaries as go test would.
package golang

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/golang/gotool"
	"github.com/naysay/naysay/internal/lang/golang/testgen"
	"github.com/naysay/naysay/internal/lang/golang/weave"
	"github.com/naysay/naysay/internal/lang/seed"
)

// A subject is a Go module or workspace, and the part of it that is in scope.
type subject struct {
	lang.Options
	// temp is the subject's own folder for this run.
	temp     string
	tool     *gotool.Tool
	packages []*gotool.Package
	// unlisted has the packages of its modules that they import, but that ./... leaves out, as under testdata.
	unlisted []*gotool.Package
	patterns []pattern
	// matched has the user's patterns that select a source file.
	matched []*lang.Pattern
	// built has the package of each source file of the build, by path.
	built map[string]*gotool.Package
	// scope has the packages with a file in scope.
	scope []*gotool.Package

	// sharesImportPath is set if an earlier subject has a package with the same import path as one of these.
	// Mutant ids then use file paths, to stay distinct.
	sharesImportPath bool

	// wovenForms has what is needed to weave each mutant, by id. find fills it.
	wovenForms map[string]wovenForm

	parts []*part
}

// A wovenForm is a mutant's patches, and the file that they apply to.
type wovenForm struct {
	file    *original
	patches []weave.Patch
	// timingSensitive is set in a function that reads the clock finely enough to notice the weave.
	timingSensitive bool
}

// An original is a source file as it was searched.
type original struct {
	path string
	// pkg is nil for a declared mutant's file that is not compiled into a package.
	pkg       *gotool.Package
	bytes     []byte
	clauseEnd int
	loops     []weave.Loop
}

// open lists the packages of the module or workspace around dir, and applies the patterns.
func open(ctx context.Context, options lang.Options, dir string, testArgs, environ []string) (*subject, error) {
	s := &subject{Options: options, temp: options.NewFolder(), built: map[string]*gotool.Package{}, wovenForms: map[string]wovenForm{}}
	var err error
	if s.tool, err = gotool.New(ctx, options.Procs, dir, s.temp, testArgs, environ...); err != nil {
		return nil, err
	}
	if s.packages, err = s.tool.Packages(ctx); err != nil {
		return s, err
	}
	for _, p := range s.packages {
		for _, name := range p.Sources() {
			s.built[filepath.Join(p.Dir, name)] = p
		}
	}
	if s.unlisted, err = s.findUnlisted(ctx); err != nil {
		return s, err
	}
	return s, s.applyPatterns()
}

func (s *subject) findUnlisted(ctx context.Context) ([]*gotool.Package, error) {
	listed, modules, imported := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, p := range s.packages {
		if listed[p.ImportPath] = true; p.Module != nil {
			modules[p.Module.Path+"/"] = true
		}
		for _, path := range slices.Concat(p.Imports, p.TestImports, p.XTestImports) {
			imported[path] = true
		}
	}
	isOther := func(path string) bool {
		for module := range modules {
			if strings.HasPrefix(path, module) {
				return listed[path]
			}
		}
		return true
	}
	closure, err := s.tool.Closure(ctx, slices.DeleteFunc(slices.Sorted(maps.Keys(imported)), isOther))
	return slices.DeleteFunc(closure, func(p *gotool.Package) bool {
		return isOther(p.ImportPath) || p.Dir == "" || fspath.Within(s.tool.Env.GOMODCACHE, p.Dir)
	}), err
}

// export fills in the struct through which the rest of naysay uses the subject.
func (s *subject) export() *lang.Subject {
	env, args := s.tool.Env, s.tool.Args
	return &lang.Subject{
		Language: name, Root: s.tool.Root(), Toolchain: env.GOVERSION, Whole: s.isWhole(), Paths: s.paths(),
		Target: &lang.Target{OS: env.GOOS, Arch: env.GOARCH, Tags: args.Tags, Serial: args.Serial},
		Role:   s.role, Covers: s.covers, Find: s.find, Part: s.newPart,
		Unbuilt: s.isUnbuilt, Weakens: s.weakens, Inputs: s.inputs, Setup: s.setup, Close: s.close, Clocks: s.clocks,
		TestWriter: func() seed.Writer { return testgen.New(s.tool, s.packages, s.Dir) },
	}
}

func (s *subject) close() {
	for _, p := range s.parts {
		p.closeWarm()
	}
}

func (s *subject) setup() lang.Setup {
	if slices.ContainsFunc(s.Walk(s.tool.Root()), func(path string) bool { return s.role(path) == lang.Test }) {
		return lang.Setup{Runner: "go test"}
	}
	return lang.Setup{}
}

// isWhole reports whether every source file of the build is in scope.
func (s *subject) isWhole() bool {
	for path := range s.built {
		if !s.matches(path) {
			return false
		}
	}
	return true
}

// covers reports whether the patterns take in the file at path, which need not exist.
func (s *subject) covers(path string) bool {
	for dir := filepath.Dir(path); filepath.Ext(path) == ".go" && s.matches(path) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if s.hasModule(dir) {
			return true
		}
		name := filepath.Base(dir)
		if name == "testdata" || name == "vendor" || name[0] == '.' || name[0] == '_' || fspath.Exists(filepath.Join(dir, "go.mod")) {
			break
		}
	}
	return false
}

func (s *subject) hasModule(dir string) bool {
	return slices.ContainsFunc(s.packages, func(p *gotool.Package) bool { return p.Module != nil && p.Module.Dir == dir })
}

// isUnbuilt reports whether path is a Go file that this build leaves out.
func (s *subject) isUnbuilt(path string) bool {
	return filepath.Ext(path) == ".go" && !strings.HasSuffix(path, "_test.go") && s.built[path] == nil && fspath.Exists(path)
}

func (s *subject) role(path string) lang.Role {
	switch {
	case filepath.Ext(path) != ".go" || strings.Contains(strings.TrimPrefix(filepath.ToSlash(path), s.tool.Root()), "/testdata/"):
		return lang.Foreign
	case strings.HasSuffix(path, "_test.go"):
		return lang.Test
	}
	return lang.Code
}
