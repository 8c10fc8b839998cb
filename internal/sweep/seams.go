package sweep

import (
	"context"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/scratch"
)

// A Stage applies mutants. Mutants are named by their index in the sweep's list.
type Stage interface {
	// Build builds the subject once, with every mutant woven in that can be.
	// A subject that does not build is a *mutant.Invalid.
	Build(ctx context.Context) (*Build, error)
	// Viable builds a mutant that could not be woven. It returns the
	// compiler's complaint, or "" if there is none.
	Viable(ctx context.Context, m int, edit Edit) (complaint string, err error)
	// Release drops whatever was built for one mutant alone.
	Release(m int)
}

// A Build is the woven subject and what can be run against it.
type Build struct {
	// Root is the folder that holds the whole subject. Scratch, which holds the mirrors, may lie within it.
	Root, Scratch string
	// Files maps a path below Root to the woven file that a mirror has there.
	Files map[string]string
	// Tailored has the woven files that must know which mirror they are in.
	Tailored map[string]scratch.Tailored
	// Woven says which mutants have a switch and a probe.
	Woven []bool
	// Unread says, by language, what it means when no test reads one of its files.
	Unread map[string]string
	// Unparsed has the user's own edits to files whose syntax Viable cannot check.
	// Unpadded has the mutants in files that the Padded edit leaves as they are.
	Unparsed, Unpadded map[int]bool
	// Whole is set if all of the subject is in scope, so that each detector must load some of it.
	Whole bool
	// Delicate has the mutants in code that can tell how fast it runs. The
	// weave slows it, so one of them is uncaught only if its plain edit is.
	Delicate map[int]bool
	// Vouches are asked after the baseline. Each returns an error if the tests loaded other code in place of its woven files.
	Vouches []func() error
	// Suites are in the order of their detectors.
	Suites []Suite
}

// A Suite is the part of a detector that runs in one process: for Go, one
// package's tests.
type Suite interface {
	Detector() string
	Name() string
	Traits() Traits
	// Reaches reports whether the suite could possibly run the mutant's code.
	Reaches(m int) bool
	// Run returns an error only if the suite could not be run at all.
	Run(ctx context.Context, trial Trial) (*Outcome, error)
}

// A TextReader is a Suite that can tell which files its tests may read as text,
// rather than load as code. Any other suite of tests is taken to read all that
// it reaches, which costs it at least one plain run. It is asked after the baseline.
type TextReader interface {
	// MayRead must be true if in doubt, as when the tests start a process.
	MayRead(m int) bool
}

// Traits say how a suite wants to be run.
type Traits struct {
	// Mirrored suites never run in the subject's own folder, where their code is not woven.
	Mirrored bool
	// Forks is set if trials that are not Cold start from a process that has loaded
	// the tests. A suite clears it on finding that it cannot, and names the Obstacle.
	Forks    bool
	Obstacle string
	// Fixtures is set if the tests are inputs for a command, and not the subject's own tests.
	Fixtures bool
	// Opaque is set if the suite cannot tell its tests apart.
	Opaque bool
}

// An Edit is the way in which a trial applies its mutants.
type Edit int

const (
	// Woven switches them on in the one build.
	Woven Edit = iota
	// WovenCrash exits where they fire or, with no mutant, as the first test starts.
	WovenCrash
	// Plain makes the edits, if any, to the source itself. They do not overlap, and there are no probes.
	Plain
	// Corrupt ruins the mutant's file.
	Corrupt
	// SyntaxError puts one above the mutant's line, and keeps the file's text.
	SyntaxError
	// Untidy adds a comment or dead code to the mutant's file, of a kind that linters reject.
	Untidy
	// Stubbed is Untidy, and also adds constant conditions and empty statements, as plain edits do.
	Stubbed
	// Padded adds much tidy code that never runs to each mutant's file, so that coverage falls.
	Padded
)

// IsPlain reports whether the source is not woven.
func (e Edit) IsPlain() bool { return e >= Plain }

// A Trial is one run of a suite.
type Trial struct {
	Mutants []int
	Edit    Edit
	// Tests selects tests by name; nil means the whole suite.
	Tests []string
	// FailFast allows the run to stop at the first red.
	FailFast bool
	// Record asks which test fires what.
	Record bool
	// Census asks for the fate of every test and subtest, even if that means
	// running the suite a little differently.
	Census bool
	// Cold asks for the ordinary way: a process of its own, from its start.
	Cold bool
	// Mirror stands in for Build.Root, unless it is empty. It is woven only for a woven edit.
	Mirror string
	// Home is a folder that goes with the mirror. One trial at a time has it.
	Home string
	// Restore undoes what a suite has done to the mirror, should it need to start over.
	Restore func() error
	TempDir string
	Limits  proc.Limits
}

// An Outcome is what a trial showed.
type Outcome struct {
	// Witness is nil if, and only if, the trial was green.
	Witness *mutant.Witness
	Output  string
	// Symptom is the same for reds that went wrong at the same place in the same test. It may be empty.
	Symptom string
	// Attached says that the switch was read.
	Attached bool
	// Loaded has the languages of which woven code was initialised.
	Loaded []string
	// Hits has the mutants that fired: refusals with their count, others with 1.
	Hits map[int]int
	// Followers are the refusals that fired straight after the trial's mutant, earliest first.
	Followers []int
	// Tests are the top-level tests that ran, in their order. They need Record,
	// as does Outside, the hits that belong to none of them.
	Tests   []Test
	Outside map[int]int
	// Passed and Skipped are the tests without subtests. They need Census.
	Passed  int
	Skipped []string
	// An Opaque suite sets these from what a test runner behind it printed. TestFailed says that
	// a test failed. NonePassed quotes the runner if no test passed; it needs Census.
	TestFailed bool
	NonePassed string
	// Fault says what the witness did, if its kind does not say enough, and
	// Hint is the next step, should this be red with no mutant.
	Fault, Hint string

	Elapsed    time.Duration
	PeakMemory int64
}

// A Test is one top-level test in a recorded run.
type Test struct {
	Name    string
	Skipped bool
	Elapsed time.Duration
	Hits    map[int]int
}

func (o *Outcome) red() bool  { return o.Witness != nil }
func (o *Outcome) hung() bool { return o.red() && o.Witness.Kind == mutant.Hang }

// stopped reports whether a limit ended the run, rather than the tests.
func (o *Outcome) stopped() bool { return o.hung() || o.red() && o.Witness.Kind == mutant.Memory }

// Progress hears how a sweep is getting on. Calls come from many goroutines.
type Progress interface {
	Phase(name string)
	// Advance says that this share of the trials' work is done, and so many
	// mutants of the total have their verdict.
	Advance(share float64, judged, total int)
}
