// Package sweep is the method: baselines, controls, trials, confirmation and
// the score. It knows no language. docs/method.md explains it to users.
//
// A verdict means: apply that one edit, run the tests the ordinary way, and
// see. All else in this package is a way to learn the same answer sooner.
package sweep

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// Options tune a sweep. Only Quick changes what a verdict means.
type Options struct {
	// Executor runs the trials. It must not have been used before.
	Executor *trial.Executor
	// Timeout and MaxMemory replace the limits that follow from the baseline.
	Timeout   time.Duration
	MaxMemory int64
	// Budget is how long the caller will wait. It only makes verdicts come sooner.
	Budget time.Duration
	// NoGroups gives every survivor, and every kill, a whole-suite run of its own.
	NoGroups bool
	// Quick takes a mutant for a survivor once the tests that fire it have passed.
	Quick bool
	// EachDetector has every detector try every mutant, and not only those that the ones before it missed.
	EachDetector bool
	// Cold forks no trial from a process that has loaded the tests.
	Cold bool
	// OnProbes, if set, gets each test with the mutants that it fires, and the sweep ends there with no verdicts.
	OnProbes func(test trial.Test)
	Progress trial.Progress
	// OnOutput, if set, gets the output of each trial of a single mutant.
	OnOutput func(m int, output string)
	// OnVerdict, if set, gets each mutant that trials have judged. Calls may overlap.
	OnVerdict func(m *mutant.Mutant)
}

// A Report is what a sweep learned besides the verdicts.
type Report struct {
	Tests    *mutant.Tests
	Controls []mutant.Control
	// Detectors are in the order in which they run. What each caught first follows from the witnesses.
	Detectors []mutant.Detector
	// InPlace and Cold name the suites that could not be mirrored, and forked; the latter with the reason.
	InPlace, Cold []string
	// Forked is set if any trial may have started from a fork.
	Forked bool
}

type engine struct {
	Options
	stage   Stage
	build   *Build
	mutants []*mutant.Mutant
	suites  []*suite
	// candidates are the mutants that need trials.
	candidates []*candidate
	// trails has one for each mutant that was to be judged.
	trails map[int]*trail
	// caught has the names of the detectors with a confirmed kill that did not come from a limit.
	caught sync.Map
	// resumed is set if there were kills before the start. The baseline is their closing control.
	resumed bool

	mu                   sync.Mutex // guards what follows, while trials run
	report               Report
	tried, judged, total int
}

// Run gives a verdict to each mutant that has no status yet. If it returns an
// error there must be no score; the report then says how far it got. Kills that
// are there already are those of a stopped sweep of the very same subject.
func Run(ctx context.Context, stage Stage, mutants []*mutant.Mutant, options Options) (Report, error) {
	e := &engine{Options: options, stage: stage, mutants: mutants}
	for _, m := range mutants {
		e.resumed = e.resumed || m.Status.For()
		if m.Status == mutant.Caught {
			e.caught.Store(m.Witness.Detector, true)
		}
	}
	err := e.run(ctx)
	for _, s := range e.suites {
		switch {
		case s.ordinary && !s.traits.Mirrored:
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
	e.Progress.Phase("baseline")
	if err := e.baseline(ctx); err != nil {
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
	// The closing run of the witnesses may replace some kills, so the controls on kills follow it.
	for _, control := range []func(context.Context) error{e.controlRed, e.controlUnprobed, e.controlStillGreen, e.controlHarmless, e.controlSyntax} {
		if err := control(ctx); err != nil {
			return err
		}
	}
	e.report.Controls = JoinControls(e.report.Controls)
	return nil
}

// advance counts mutants tried and mutants judged. Confirming is about a third of the work.
func (e *engine) advance(tried, judged int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.tried += tried
	e.judged += judged
	e.Progress.Advance(float64(2*e.tried+e.judged)/float64(3*e.total), e.judged, e.total)
}
