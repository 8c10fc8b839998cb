// Package sweep is the method: baselines, controls, trials, confirmation and
// the score. It knows no language. docs/method.md explains it to users.
//
// A verdict means: apply that one edit, run the tests the ordinary way, and
// see. All else in this package is a way to learn the same answer sooner.
package sweep

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/naysay/naysay/internal/mutant"
)

// Options tune a sweep. Only Quick changes what a verdict means.
type Options struct {
	Workers int
	// Timeout and MaxMemory replace the limits that follow from the baseline.
	Timeout   time.Duration
	MaxMemory int64
	// Budget is how long the caller will wait. It only makes verdicts come sooner.
	Budget time.Duration
	// NoGroups gives every survivor a whole-suite run of its own.
	NoGroups bool
	// Quick takes a mutant for a survivor once the tests that fire it have passed.
	Quick bool
	// Dir is an empty folder for the sweep's own use.
	Dir      string
	Progress Progress
	// OnOutput, if set, gets the output of each trial of a single mutant.
	OnOutput func(m int, output string)
	// OnVerdict, if set, gets each mutant that trials have judged. Calls may overlap.
	OnVerdict func(m *mutant.Mutant)
}

// A Report is what a sweep learned besides the verdicts.
type Report struct {
	Tests    *mutant.Tests
	Controls []mutant.Control
	// Detectors has the detectors' names, in the order in which they run.
	Detectors []string
	Runs      int
	InPlace   []string
}

type engine struct {
	Options
	stage   Stage
	build   *Build
	mutants []*mutant.Mutant
	suites  []*suite
	// candidates are the mutants that need trials.
	candidates []*candidate
	rooms      *rooms
	runs       atomic.Int64
	// caught is set once a confirmed kill has come from the tests themselves, not from a limit.
	caught atomic.Bool
	// resumed is set if there were kills before the start. The baseline is their closing control.
	resumed bool

	mu                   sync.Mutex // guards what follows, while trials run
	report               Report
	tried, judged, total int
	unprobed             []*candidate
}

// Run gives a verdict to each mutant that has no status yet. If it returns an
// error there must be no score; the report then says how far it got. Kills that
// are there already are those of a stopped sweep of the very same subject.
func Run(ctx context.Context, stage Stage, mutants []*mutant.Mutant, options Options) (Report, error) {
	options.Workers = max(1, options.Workers)
	e := &engine{Options: options, stage: stage, mutants: mutants, rooms: newRooms(options.Workers, options.Dir)}
	for _, m := range mutants {
		e.resumed = e.resumed || m.Status.For()
		e.caught.CompareAndSwap(false, m.Status == mutant.Caught)
	}
	err := e.run(ctx)
	e.report.Runs = int(e.runs.Load())
	detectors := map[string]bool{}
	for _, s := range e.suites {
		if !detectors[s.Detector()] {
			detectors[s.Detector()] = true
			e.report.Detectors = append(e.report.Detectors, s.Detector())
		}
		if s.inPlace {
			e.report.InPlace = append(e.report.InPlace, s.Name())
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
	e.Progress.Phase("trials")
	e.plan()
	for _, batch := range e.batches(e.candidates) {
		if err := e.judge(ctx, batch); err != nil {
			return err
		}
	}
	if err := e.recheck(ctx, e.candidates); err != nil {
		return err
	}
	e.Progress.Phase("controls")
	for _, control := range []func(context.Context) error{e.controlRed, e.controlUnprobed, e.controlStillGreen} {
		if err := control(ctx); err != nil {
			return err
		}
	}
	return nil
}

// firedSites returns the mutants that fired in some baseline, in order.
func (e *engine) firedSites() []int {
	fired := map[int]bool{}
	for _, s := range e.suites {
		for m := range s.firing {
			fired[m] = true
		}
	}
	return slices.Sorted(maps.Keys(fired))
}

// advance counts mutants tried and mutants judged. Confirming is about a third of the work.
func (e *engine) advance(tried, judged int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.tried += tried
	e.judged += judged
	e.Progress.Advance(float64(2*e.tried+e.judged)/float64(3*e.total), e.judged, e.total)
}
