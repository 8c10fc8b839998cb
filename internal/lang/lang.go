package lang

import (
	"context"

	"github.com/naysay/naysay/internal/clocks"
	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/lang/seed"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A Language describes one language that naysay can mutate. Only Name, Operators and Open are required.
type Language struct {
	Name string
	// Aliases are other names that --lang takes.
	Aliases   []string
	Operators []mutant.Operator
	// Open finds the language's subjects in a project. With an error, it still returns those opened so far.
	Open func(ctx context.Context, options Options) (Opened, error)
	// Parses returns a complaint if mutant m breaks the syntax of a file in this language, whether or
	// not that file is in scope. Any test would catch such a mutant, so it must not be scored.
	Parses func(ctx context.Context, stage *Stage, m int) (complaint string, err error)

	// Extensions are those of the files that are swept by default. See [Language.IsOptIn].
	Extensions []string
	// Interpreted has the extensions of files that are read at run time, so that no compiler needs to see their edits.
	Interpreted []string
	// NoManifest is set if a project needs no manifest, so that its source files alone mark a folder as one.
	NoManifest bool
	// BuildsDetectors is set if the language can build the program that a detector's build key names.
	BuildsDetectors bool
	// UserEdits is set if the mutants are written by the user, so that their syntax has to be checked.
	UserEdits bool
}

// IsOptIn reports whether the language's files are swept only when the user names them. Such a
// language has no test runner of its own: its mutants are caught by other languages' tests, or by commands.
func (l Language) IsOptIn() bool { return len(l.Extensions) == 0 }

// Options are the input of [Language.Open]. A language only reads them.
type Options struct {
	// Dir is where naysay runs: absolute, and free of links.
	Dir    string
	Config *config.Config
	*Scope
	// TestArgs are the user's arguments for the test runner, or nil if another language has taken them.
	TestArgs []string
	// Skip leaves out the tests whose names match.
	Skip string
	// Scratch holds all of the run's temporary files, and NewFolder makes an empty folder in it.
	Scratch   scratch.Dir
	NewFolder func() string
	// Cache is a folder that outlives the run, or "" if there is none.
	Cache string
	// Kept is a folder for builds that the next sweep of the same process may reuse, or "" if there will be none.
	Kept  scratch.Dir
	Procs *proc.Family
	// Notice tells the user of something that naysay does on their behalf.
	Notice func(text string)
	// WorkTree maps a path of the project to the same path in the user's checkout. The two differ when
	// the project is a copy of a merge base, which lacks untracked files such as node_modules.
	WorkTree func(path string) string

	// Package languages fills in the rest.

	// Languages lists every language, for code that goes by what they declare.
	Languages []Language
	// Launches say when this language's tests can run code in another.
	Launches []Launch
	// Earlier is what the languages that were opened before this one have taken.
	Earlier Claims
}

// Opened is the result of [Language.Open].
type Opened struct {
	Subjects []*Subject
	Claims
	// Matched has the patterns, of Scope.Patterns and Scope.Include, for which there is a file.
	Matched []*Pattern
	// TookTestArgs is set if Options.TestArgs went to a test runner.
	TookTestArgs bool
	// LeftOut tells the user what source was skipped, and why.
	LeftOut []string
}

// Claims say how much of a project belongs to languages that are swept by default. A later language
// uses them to tell the project's code from its tooling, such as a Python script in a Go module.
type Claims struct {
	// HasCode is set if the project has source in such a language.
	HasCode bool
	// Claimed has the patterns that select some of that source.
	Claimed []*Pattern
}

// A Subject is one module, package or set of files in one language. Paths are absolute.
// Role, Covers and Find are required. Any other function may be nil.
type Subject struct {
	Language string
	// Root is the folder that holds the subject and its tests.
	Root string
	// Toolchain names the compiler or interpreter and its version, as in "go1.26.0".
	Toolchain string
	// Target is set if the choice of files depends on the build.
	Target *Target
	// Whole is set if all of the subject is in scope.
	Whole bool
	// Paths has the patterns that apply to it, as files, folders and trees (folder/...).
	Paths []string

	// Role says whether a file is the subject's code or its test. The file need not exist.
	Role func(path string) Role
	// Covers reports whether the patterns select a file. The file need not exist.
	Covers func(path string) bool
	// Find runs every operator over the files in scope. helpers are the refusal helpers that the config names.
	Find func(ctx context.Context, helpers []string) (*Found, error)
	// Part returns the functions with which a stage applies the subject's mutants and runs its tests.
	// Without one, each mutant is a plain edit.
	Part func(stage *Stage) Part

	// Unbuilt reports whether a file is source that is left out of the build, as by a build tag.
	Unbuilt func(path string) bool
	// Weakens says which tests could catch less after a change to a file: those in some folders, or all.
	Weakens func(path string) (dirs []string, all bool)
	// Inputs says what cached verdicts depend on, besides what their runs are seen to read.
	Inputs func() Inputs
	// Setup says how the subject is tested, for `naysay init`.
	Setup func() Setup
	// Clocks serves `naysay clocks`. It returns the places where the code in scope reads the wall clock
	// with no way to inject one, and suites that run the tests with the clock set ahead.
	Clocks func(ctx context.Context, stage *Stage) ([]clocks.Reading, []trial.Suite, error)
	// TestWriter serves `naysay fix`. It returns what turns the calls of the subject's tests into new tests.
	TestWriter func() seed.Writer
	// Close stops the processes that the subject keeps between trials.
	Close func()
}

// A Part is one subject's share of a [Stage]. Any of its functions may be nil.
type Part struct {
	// Build weaves the subject's mutants, and records in build which it wove. It returns the subject's
	// own test suites, unless Stage.Tests is empty.
	Build func(ctx context.Context, build *sweep.Build) ([]trial.Suite, error)
	// Viable returns a complaint if the subject does not build with a plain edit, which may be to any file.
	Viable func(ctx context.Context, m int, edit trial.Edit) (complaint string, err error)
	// Release drops whatever was built for mutant m alone.
	Release func(m int)
	// Prepare is called before each run of any suite, in any language. It adds what that run needs in
	// order to load this subject's mutated code, such as environment variables.
	Prepare func(run *Run) error
	// Adopt recognises a detector's command as one of the language's test runners, and returns suites
	// that report test by test. It returns nil for a command that it does not know.
	Adopt func(ctx context.Context, detector config.Detector) ([]trial.Suite, error)
	// Program builds what a detector's build key names, and returns its path, or "" if that is not in this subject.
	Program func(ctx context.Context, detector config.Detector, tr trial.Trial) (string, error)
}

// A Role is what a file is to a subject.
type Role int

// The roles. If subjects disagree about a file, the highest counts.
const (
	Foreign Role = iota // neither code nor test
	Code
	Test
)

// A Target is what a subject is built for. Its fields go into [mutant.Scope].
type Target struct {
	OS, Arch string
	Tags     []string
	Serial   bool
}

// Found is the result of [Subject.Find].
type Found struct {
	Files   []mutant.File
	Mutants []*mutant.Mutant
	Ignores []mutant.Ignore
	// IDAs lets the lock recognise a site that was moved or edited. For a mutant's id, it may have a function
	// that computes the id of a site with the same guard, but in another file of that folder or with other text.
	IDAs map[string]func(fileName, function, operator, text string) string
	// SeenHelpers are the helpers named in the config that some code defines or calls.
	SeenHelpers []string
	// Unread has the frameworks in use that no finder knows.
	Unread []mutant.Unread
}

// Inputs are what a subject's verdicts depend on, as far as that is known before any test runs.
type Inputs struct {
	// Code has the files that may be divided into [Units].
	Code []string
	// A change to any of these may change any verdict. Trees are folders in which every file counts, unless it is in Code.
	Settings     []string
	Files, Trees []string
	// Ignores, if set, reports whether a path is a tool's own, so that Settings stand for it or it does not matter.
	Ignores func(path string) bool
}

// A Setup is how a subject is tested when the config says nothing.
type Setup struct {
	// Runner is empty if the subject has no tests.
	Runner string
	// Build is a command to suggest for the config, since naysay would not run it by itself. It runs
	// from the config's root. NeedsBuild is set if the tests are seen to load its output.
	Build      []string
	NeedsBuild bool
}
