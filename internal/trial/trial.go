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
	// Detector returns the name of the detector that the suite belongs to.
	Detector() string
	// Name returns what reports call the suite.
	Name() string
	// Traits may change as the suite runs: see Forks.
	Traits() Traits
	// Reaches reports whether the suite could possibly run the mutant's code.
	Reaches(m int) bool
	// Run runs one trial. Failing tests are an Outcome; an error means that the suite could not be run at all.
	Run(ctx context.Context, tr Trial) (*Outcome, error)
}

// Traits say how a suite wants to be run.
type Traits struct {
	// Mirrored is set if the suite must always run in a mirror, because only there is its code woven.
	Mirrored bool
	// Forks is set if trials that are not Cold start from a process that has already loaded the tests.
	// If a suite finds that this does not work, it clears Forks and gives the reason in Obstacle.
	Forks    bool
	Obstacle string
	// Warms is set if the suite takes Warm trials.
	Warms bool
	// NoCoverage is set if nothing in a run can measure coverage, so that no minimum for it can fail.
	NoCoverage bool
	// Fixtures is set if each "test" is an input file for a command, and not one of the subject's own tests.
	Fixtures bool
	// Qualifies is set if other suites may have tests of the same names, and --skip takes "SUITE > TEST" for this one's.
	Qualifies bool
	// Short is set if the tests may heed Go's -short, and have not been given it.
	Short bool
	// Opaque is set if the suite is a command whose individual tests naysay can neither name nor select.
	Opaque bool
}

// An Edit is the way in which a trial applies its mutants. Those after Plain do not apply the mutants
// at all: they change the mutants' files in some other way, for a control.
type Edit int

const (
	// Woven switches the mutants on in the build that has all of them woven in.
	Woven Edit = iota
	// WovenCrash makes the process exit where a mutant fires or, if there is no mutant, as the first test starts.
	WovenCrash
	// Plain makes the mutants' edits, if any, in the source itself. They must not overlap. There are no probes.
	Plain
	// Corrupt damages the mutant's file so that nothing can use it.
	Corrupt
	// SyntaxError inserts a syntax error above the mutant's line, and keeps the rest of the file.
	SyntaxError
	// Untidy adds a comment or dead code to the mutant's file, of a kind that linters reject.
	Untidy
	// Stubbed is Untidy, and also adds constant conditions and empty statements, as plain edits do.
	Stubbed
	// Padded adds a lot of well-formatted code that never runs to each mutant's file, so that coverage falls.
	Padded
)

// IsPlain reports whether the source is not woven.
func (e Edit) IsPlain() bool { return e >= Plain }

// A Trial is one run of a suite.
type Trial struct {
	// Mutants are indexes into the sweep's list of mutants.
	Mutants []int
	Edit    Edit
	// Tests selects tests by name; nil means the whole suite.
	Tests []string
	// FailFast allows the run to stop at the first test that fails.
	FailFast bool
	// Record asks the probes to record which test fires which mutant.
	Record bool
	// PerTestResults asks which tests and subtests passed or were skipped, even if the suite must then
	// run a little differently, as with verbose output.
	PerTestResults bool
	// Cold asks for a new process, and not a fork or a warm runner that has already loaded the tests.
	Cold bool
	// Warm asks for a process that has already run the tests with other mutants. It runs the tests in the given
	// order, and stops at the first that the mutant makes fail. What those mutants left behind can change the
	// result, so that is only a lead for a trial in a new process. Its workspace is one of its own, which
	// only the suite restores.
	Warm bool
	// Ahead sets the clock ahead. Only the suites of `naysay clocks` use it.
	Ahead time.Duration
	// Without names top-level tests to leave out.
	Without []string
	// OnStart, if set, is given a function that names the test which is running, or returns "". That may be called from
	// any goroutine, at any time.
	OnStart func(running func() string)
	Limits  Limits
	// Workspace is where the trial runs. A suite must start its processes through it.
	// Its mirror is woven only if the Edit is.
	workspace.Workspace
}

// Limits bound the time and the memory of a trial's processes.
type Limits = proc.Limits

// Started calls OnStart, if that is set.
func (tr Trial) Started(running func() string) {
	if tr.OnStart != nil {
		tr.OnStart(running)
	}
}

// An Outcome is what a trial showed.
type Outcome struct {
	// Witness is nil if, and only if, the trial was green.
	Witness *mutant.Witness
	Output  string
	// Failed has each top-level test that failed, and each file of tests that did not load, by a name that --skip
	// takes. It is empty if the suite cannot leave them out.
	Failed []string
	// Symptom identifies a failure: it is equal for reds that failed at the same place in the same
	// test. It may be empty.
	Symptom string
	// Attached is set if the process read the switch, and so knew which mutants were on.
	Attached bool
	// Loaded names the languages whose woven code the process loaded.
	Loaded []string
	// Hits has the mutants that fired. For a refusal the value is how often; for any other mutant it is 1.
	Hits map[int]int
	// Followers are the refusals that fired straight after the trial's mutant, earliest first.
	Followers []int
	// Tests are the top-level tests that ran, in their order. Outside has the hits that belong to none
	// of them. Both are set only if the trial asked to Record.
	Tests   []Test
	Outside map[int]int
	// Passed counts, and Skipped names, the tests that have no subtests. Both are set only for PerTestResults.
	Passed  int
	Skipped []string
	// Blocked is what the sandbox kept the trial from doing. Isolated is set if the run shared no
	// port, file or service with other workers, and so cannot have collided. The executor sets these and Footprint.
	Blocked   []mutant.Blocked
	Isolated  bool
	Used      Used
	Footprint Footprint
	// An Opaque suite sets these from what the test runner behind its command printed. TestFailed says
	// that it reported a failed test. NonePassed quotes it if it said that no test passed, and SomeSkipped
	// is set if it reported a skipped one. Those two are set only for PerTestResults.
	TestFailed, SomeSkipped bool
	NonePassed              string
	// Fault describes the failure, if the witness's Kind does not say enough. Hint tells the user what
	// to do if this failure happens with no mutant.
	Fault, Hint string

	// The suites of `naysay clocks` set these in place of Witness. Failures is empty only for a green
	// run. CutShort says that the process ended before all tests had run. Clocks has the time that
	// each process saw as it started.
	Failures []Failure
	CutShort bool
	Clocks   []time.Time

	Elapsed    time.Duration
	PeakMemory int64
}

// A Failure is one failed test in a run of `naysay clocks`.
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

// Red reports whether the trial failed.
func (o *Outcome) Red() bool { return o.Witness != nil }

// Hung reports whether the trial was stopped at its time limit.
func (o *Outcome) Hung() bool { return o.Red() && o.Witness.Kind == mutant.Hang }

// Stopped reports whether a limit ended the run, rather than the tests.
func (o *Outcome) Stopped() bool { return o.Red() && o.Witness.Kind.IsLimit() }

// Progress receives the progress of a command. It may be called from many goroutines.
type Progress interface {
	// Phase says that a phase, such as "baseline", has begun.
	Phase(name string)
	// Advance gives the share of the work that is done, from 0 to 1, and how many of the total mutants have a verdict.
	Advance(share float64, judged, total int)
}
