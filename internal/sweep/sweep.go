package sweep

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// Options tune a sweep. Only Quick changes what a verdict means.
type Options struct {
	// Executor runs the trials. It must not have been used before.
	Executor *trial.Executor
	// Timeout and MaxMemory, if set, replace the limits that are derived from the baseline.
	Timeout   time.Duration
	MaxMemory int64
	// Budget is how long the caller will wait. A short one makes batches smaller, so that some
	// verdicts are ready when time runs out.
	Budget time.Duration
	// NoGroups gives every survivor, and every kill, a whole-suite run of its own.
	NoGroups bool
	// Quick calls a mutant a survivor as soon as the tests that fire it have passed, with no run of the whole suite.
	Quick bool
	// EachDetector has every detector try every mutant, and not only those that the ones before it missed.
	EachDetector bool
	// NoSandbox says that nothing protects the project's own folder, so that no mutant may run there.
	NoSandbox bool
	// Cold starts a new process for every trial, and never forks one that has already loaded the tests.
	Cold bool
	// OnProbes, if set, is called for each test with the mutants that it fires. The sweep then ends
	// after the baseline, with no verdicts.
	OnProbes func(test trial.Test)
	Progress trial.Progress
	// Skip is the pattern for the tests that the user has left out, which a hint must keep.
	Skip string
	// Notice, if set, tells the user why the sweep is slow.
	Notice func(text string)
	// OnOutput, if set, gets the output of each trial of a single mutant.
	OnOutput func(m int, output string)
	// History, if set, spares the sweep the runs that an earlier one has made. The executor must have a Tracer.
	History History
}

// A Report is what a sweep learned besides the verdicts.
type Report struct {
	Sandbox  *mutant.Sandbox
	Tests    *mutant.Tests
	Controls []mutant.Control
	// Detectors are in the order in which they ran. Their Caught counts are left to the caller, who
	// can take them from the witnesses.
	Detectors []mutant.Detector
	// InPlace names the suites that had to run at the project's own path. Cold names those that
	// could not be forked, each with the reason.
	InPlace, Cold []string
	// Forked is set if any trial may have started from a fork.
	Forked bool
	// Recalled counts the mutants whose search for a kill was taken from the History.
	Recalled int
}

// An engine is the state of one sweep.
type engine struct {
	Options
	stage   Stage
	build   *Build
	mutants []*mutant.Mutant
	suites  []*suite
	// candidates are those that have been given trials so far, of all detectors.
	candidates []*candidate
	// byMutant has an entry for each mutant that is to be judged, with its candidates in the order of the detectors.
	byMutant map[int][]*candidate
	// caught has the name of each detector that has a confirmed kill other than by a time or memory limit.
	caught sync.Map
	// retried has the name of each detector of which a remembered kill has been tried again.
	retried sync.Map
	byID    map[string]*mutant.Mutant
	// watched is for the History: see [Past].
	watched string
	blocked blockLog

	mu                   sync.Mutex // guards what follows, while trials run
	report               Report
	tried, judged, total int
}

// Run gives a verdict to each mutant that has no status yet. If it returns an error, the caller must
// not give a score; the report then says how far it got.
func Run(ctx context.Context, stage Stage, mutants []*mutant.Mutant, options Options) (Report, error) {
	e := &engine{Options: options, stage: stage, mutants: mutants, byID: map[string]*mutant.Mutant{}}
	for _, m := range mutants {
		e.byID[m.ID] = m
	}
	err := e.run(ctx)
	for _, candidates := range e.byMutant {
		if len(candidates) > 0 && !slices.ContainsFunc(candidates, func(c *candidate) bool { return !c.recalled && !c.skipped }) {
			e.report.Recalled++
		}
	}
	for _, s := range e.suites {
		switch {
		case s.runsInPlace():
			e.report.InPlace = append(e.report.InPlace, s.Name())
		case s.traits.Forks && (s.ordinary || !s.Traits().Forks):
			e.report.Cold = append(e.report.Cold, s.Name()+": "+cmp.Or(s.Traits().Obstacle, "the tests behave differently in a fork"))
		case s.traits.Forks:
			e.report.Forked = true
		}
	}
	return e.report, err
}

func (e *engine) run(ctx context.Context) (err error) {
	e.Progress.Phase("build")
	if e.build, err = e.stage.Build(ctx); err != nil {
		return err
	}
	e.watched = e.watchedFiles()
	e.Progress.Phase("baseline")
	err = e.baseline(ctx)
	if e.recordSandbox(); err != nil {
		return err
	}
	if err := e.controlLoaded(); err != nil {
		return err
	}
	if e.OnProbes != nil {
		for _, s := range e.suites {
			for _, test := range s.tests {
				e.OnProbes(test)
			}
		}
		return nil
	}
	e.Progress.Phase("trials")
	for _, d := range e.detectors() {
		e.report.Detectors = append(e.report.Detectors, mutant.Detector{Name: d.name})
	}
	if err := e.detect(ctx); err != nil {
		return err
	}
	e.Progress.Phase("controls")
	// The still-green control may take kills back and find new ones, so the controls that examine kills come after it.
	for _, control := range []func(context.Context) error{e.controlRed, e.controlUnprobed, e.controlStillGreen, e.controlHarmless, e.controlSyntax} {
		if err := control(ctx); err != nil {
			return err
		}
	}
	e.report.Controls = JoinControls(e.report.Controls)
	return nil
}

// advance reports progress, given how many more mutants have finished their search and how many more
// have a verdict. The search counts as two thirds of the work.
func (e *engine) advance(tried, judged int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.tried += tried
	e.judged += judged
	e.Progress.Advance(float64(2*e.tried+e.judged)/float64(3*e.total), e.judged, e.total)
}
