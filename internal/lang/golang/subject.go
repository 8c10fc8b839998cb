// Package golang sweeps Go: it finds mutants by syntax and types, weaves them
// into one build through an overlay, and runs test binaries as go test would.
package golang

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/golang/gotool"
	"github.com/naysay/naysay/internal/lang/golang/weave"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
)

// Options say which subject to open, and how its tests are run.
type Options struct {
	// Dir is where naysay runs: absolute, and free of links.
	Dir      string
	Patterns []string
	TestArgs []string
	// Skip leaves out tests, as go test's -skip does.
	Skip string
	// Temp is an empty folder for this run, and Cache one that outlives it.
	Temp, Cache string
	Procs       *proc.Family
}

// A Subject is a Go module or workspace, and the part of it that is in scope.
type Subject struct {
	Options
	Tool     *gotool.Tool
	packages []*gotool.Package
	patterns []pattern
	// built has the package of each source file of the build, by path.
	built map[string]*gotool.Package
	// scope has the packages with a file in scope.
	scope []*gotool.Package

	// Find sets these: what it takes to weave each mutant, by its id.
	forms map[string]form

	reads reads
}

// A form is a mutant's woven form, and the file that it goes into.
type form struct {
	file    *original
	patches []weave.Patch
	// delicate is set in a function that reads the clock finely enough to notice the weave.
	delicate bool
}

// An original is a source file as it was searched.
type original struct {
	path string
	// pkg is nil for a declared mutant's file that is not compiled into a package.
	pkg       *gotool.Package
	bytes     []byte
	clauseEnd int
}

// Open lists the subject's packages and applies the patterns.
func Open(ctx context.Context, options Options) (*Subject, error) {
	if err := os.MkdirAll(options.Temp, 0o700); err != nil {
		return nil, err
	}
	tool, err := gotool.New(ctx, options.Procs, options.Dir, options.Temp, options.TestArgs)
	if err != nil {
		return nil, err
	}
	s := &Subject{Options: options, Tool: tool, built: map[string]*gotool.Package{}}
	if s.packages, err = tool.Packages(ctx); err != nil {
		return s, err
	}
	for _, p := range s.packages {
		for _, name := range p.Sources() {
			s.built[filepath.Join(p.Dir, name)] = p
		}
	}
	return s, s.applyPatterns()
}

// Whole reports whether every package is in scope.
func (s *Subject) Whole() bool {
	for path := range s.built {
		if !s.matches(path) {
			return false
		}
	}
	return true
}

// Covers reports whether the patterns take in the file at path, which need not exist.
func (s *Subject) Covers(path string) bool {
	for dir := filepath.Dir(path); s.matches(path) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if slices.ContainsFunc(s.packages, func(p *gotool.Package) bool { return p.Module != nil && p.Module.Dir == dir }) {
			return true
		}
		name := filepath.Base(dir)
		if name == "testdata" || name == "vendor" || name[0] == '.' || name[0] == '_' || exists(filepath.Join(dir, "go.mod")) {
			break
		}
	}
	return false
}

// Dormant reports whether path is a Go file that this build leaves out.
func (s *Subject) Dormant(path string) bool {
	return filepath.Ext(path) == ".go" && !strings.HasSuffix(path, "_test.go") && s.built[path] == nil && exists(path)
}

// Describe fills in what the toolchain and its arguments add to a scope.
func (s *Subject) Describe(scope *mutant.Scope) {
	scope.OS, scope.Arch = s.Tool.Env.GOOS, s.Tool.Env.GOARCH
	scope.Tags = append([]string{}, s.Tool.Args.Tags...)
}
