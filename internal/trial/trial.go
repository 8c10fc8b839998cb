package trial

import (
	"context"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/workspace"
)

// A Suite is the part of a detector that runs in one process: for Go, one
// package's tests.
type Suite interface {
	Detector() string
	Name() string
	Traits() Traits
	// Reaches reports whether the suite could possibly run the mutant's code.
	Reaches(m int) bool
	// Run returns an error only if the suite could not be run at all.
	Run(ctx context.Context, tr Trial) (*Outcome, error)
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
	// PerTestResults asks for the fate of every test and subtest, even if that means
	// running the suite a little differently.
	PerTestResults bool
	// Cold asks for the ordinary way: a process of its own, from its start.
	Cold bool
	// Ahead sets the clock ahead, and Without names top-level tests to leave out. Only the suites of `naysay clocks` heed them.
	Ahead   time.Duration
	Without []string
	Limits  Limits
	// Workspace is where the trial runs. A suite must start its processes through it.
	// Its mirror is woven only if the Edit is.
	workspace.Workspace
}

// Limits bound the time and the memory of a trial's processes.
type Limits = proc.Limits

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
	// Passed and Skipped are the tests without subtests. They need PerTestResults.
	Passed  int
	Skipped []string
	// An Opaque suite sets these from what a test runner behind it printed. TestFailed says that
	// a test failed. NonePassed quotes the runner if no test passed; it needs PerTestResults.
	TestFailed bool
	NonePassed string
	// Fault says what the witness did, if its kind does not say enough, and
	// Hint is the next step, should this be red with no mutant.
	Fault, Hint string

	// The suites of `naysay clocks` set these in place of Witness. Failures is empty only for a green run. CutShort
	// says that some tests may not have had their turn. Clocks has the time that each process saw as it started.
	Failures []Failure
	CutShort bool
	Clocks   []time.Time

	Elapsed    time.Duration
	PeakMemory int64
}

// A Failure is one test's part in a red run.
type Failure struct {
	// Test is empty if the process failed outside any test.
	Test     string   `json:"test" redact:""`
	Subtests []string `json:"subtests,omitempty" redact:""`
	Output   string   `json:"output,omitempty" redact:""`
}

// A Test is one top-level test in a recorded run.
type Test struct {
	Name    string
	Skipped bool
	Elapsed time.Duration
	Hits    map[int]int
}

func (o *Outcome) Red() bool  { return o.Witness != nil }
func (o *Outcome) Hung() bool { return o.Red() && o.Witness.Kind == mutant.Hang }

// Stopped reports whether a limit ended the run, rather than the tests.
func (o *Outcome) Stopped() bool { return o.Hung() || o.Red() && o.Witness.Kind == mutant.Memory }

// Progress hears how a sweep is getting on. Calls come from many goroutines.
type Progress interface {
	Phase(name string)
	// Advance says that this share of the trials' work is done, and so many
	// mutants of the total have their verdict.
	Advance(share float64, judged, total int)
}
