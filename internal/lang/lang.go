// Package lang is what languages have in common: the seam through which each
// offers its mutants and its tests, and the stage on which they all meet. A
// mutant's language says nothing of what may catch it.
package lang

import (
	"context"

	"github.com/naysay/naysay/internal/clocks"
	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A Language finds its part of a project.
type Language struct {
	Name string
	// Aliases are other names that --lang takes.
	Aliases   []string
	Operators []mutant.Operator
	// Extensions are those of the files that are swept without being named.
	Extensions []string
	// Tested is set if the language has test runners that naysay knows.
	Tested bool
	// Open returns no subject if the project has nothing in this language.
	Open func(ctx context.Context, options Options) ([]Subject, error)
	// Parses, if set, returns a complaint if a plain edit breaks the syntax of a
	// file in this language, in scope or not. Any test would catch such a mutant.
	Parses func(ctx context.Context, stage *Stage, m int) (complaint string, err error)
}

// Options say which project to open, and how its tests are run.
type Options struct {
	// Dir is where naysay runs: absolute, and free of links.
	Dir    string
	Config *config.Config
	*Scope
	// Skip leaves out the tests whose names match.
	Skip string
	// Scratch holds all of the run's temporary files, and NewFolder makes an empty folder in it.
	Scratch   scratch.Dir
	NewFolder func() string
	// Cache outlives the run. It may be empty.
	Cache string
	Procs *proc.Family
	// Notice tells the user of something that naysay does on their behalf.
	Notice func(text string)
	// WorkTree turns a path of the project into the one where the user works,
	// which has what git does not: they differ for a merge base.
	WorkTree func(path string) string
}

// A Subject is one module, package or set of files in one language. Paths are absolute.
type Subject interface {
	Language() string
	// Root holds the subject and its tests.
	Root() string
	// Find runs every operator over the files in scope.
	Find(ctx context.Context, helpers []string) (*Found, error)
	// Describe adds what the toolchain and its arguments make of a scope, and returns the toolchain's name, if any.
	Describe(scope *mutant.Scope) (toolchain string)
	// Whole reports whether all of it is in scope.
	Whole() bool
	// Covers reports whether the patterns take in a file, which need not exist.
	Covers(path string) bool
	// Dormant reports whether a file is source that this build leaves out.
	Dormant(path string) bool
	// Paths returns the patterns as files, folders and trees (folder/...).
	Paths() []string

	// Role says what a file, which may be gone, is to the subject.
	Role(path string) Role
	// Weakens says whose tests could catch less after a change to a file: those in some folders, or all.
	Weakens(path string) (dirs []string, all bool)

	// Inputs says what verdicts depend on, as far as is known beforehand. known says which files need no mention.
	Inputs(known func(path string) bool) Inputs
	// Reads returns the variables and paths that the baseline was seen to read.
	Reads() (variables, paths []string)

	// Part returns the subject's share of a stage.
	Part(stage *Stage) Part
	Close()
}

// A Role is what a file is to a subject.
type Role int

// The roles.
const (
	Foreign Role = iota
	Code
	Test
)

// Found is what a search of the files in scope yields.
type Found struct {
	Files   []mutant.File
	Mutants []*mutant.Mutant
	Ignores []mutant.Ignore
	// IDAs may have, by a mutant's id, a function that gives the id which a site with the
	// same guard would have in another file of that folder, or with another text.
	IDAs map[string]func(fileName, function, operator, text string) string
	// SeenHelpers are the helpers named in the config that some code has or calls.
	SeenHelpers []string
}

// Inputs are a subject's share of a cache key.
type Inputs struct {
	Settings []string
	// Trees are folders that count as a whole.
	Files, Trees []string
	// Mirror is set if anything that a mirror holds may be read.
	Mirror bool
}

// A Part applies one subject's mutants, and supplies its tests.
type Part interface {
	// Build weaves what it can into build. It returns the subject's own tests, if the stage wants them.
	Build(ctx context.Context, build *sweep.Build) ([]trial.Suite, error)
	// Viable returns a complaint if the subject does not build with a plain edit, which may be to any file.
	Viable(ctx context.Context, m int, edit trial.Edit) (complaint string, err error)
	// Release drops whatever was built for one mutant alone.
	Release(m int)
	// Prepare readies a run of any suite for meeting this part's code.
	Prepare(run *Run) error
}

// An Adopter is a Part that knows some test commands, and runs them better than a shell would.
type Adopter interface {
	// Adopt returns no suite for a command that it does not know.
	Adopt(ctx context.Context, detector config.Detector) ([]trial.Suite, error)
}

// A Builder is a Part that can make the program of a detector with a build key.
type Builder interface {
	// Program returns the program's path, or "" if the package is not this part's.
	Program(ctx context.Context, detector config.Detector, tr trial.Trial) (string, error)
}

// A Clocked subject can run its tests with the clock set ahead.
type Clocked interface {
	// Readings lists where the code in scope reads the wall clock with no way to inject one.
	Readings(ctx context.Context) ([]clocks.Reading, error)
	ClockSuites(ctx context.Context, stage *Stage) ([]trial.Suite, error)
}
