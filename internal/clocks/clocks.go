// Package clocks runs a subject's tests, unmutated, with the clock set ahead.
// It knows no language.
//
// A test is red only if it fails twice at an offset, and the same selection
// then passes with the real clock. Every run must show that its processes saw
// the clock that they were given.
package clocks

import (
	"context"
	"fmt"
	"slices"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// Options say how to run.
type Options struct {
	// Executor runs the trials.
	Executor *trial.Executor
	// A zero time limit is taken from the baseline.
	Limits trial.Limits
	// Phase hears of each phase as it begins.
	Phase func(name string)
}

// Run judges the suites. An error that is a *mutant.Invalid says why there is no verdict.
func Run(ctx context.Context, suites []trial.Suite, options Options) (Report, error) {
	var report Report
	if len(suites) == 0 {
		return report, mutant.Invalidf(mutant.NoTests, "no test reaches the code in scope").WithHint("write a test, or name other packages")
	}
	// If the project cannot be mirrored, the suites that are able to run in its own folder do so.
	noMirror := options.Executor.CheckMirror(trial.Woven)
	var judges []*judge
	for i, suite := range suites {
		if noMirror != nil && suite.Traits().Mirrored {
			return report, noMirror
		}
		judges = append(judges, &judge{Suite: suite, index: i, limits: options.Limits, inPlace: noMirror != nil})
	}
	options.Phase("baseline")
	if err := each(ctx, options.Executor, judges, (*judge).baseline); err != nil {
		return report, err
	}
	if report.Tests = census(judges); report.Tests.Passed == 0 {
		return report, mutant.Invalidf(mutant.NoTests, "the test run was green, but no test passed (%d skipped)", report.Tests.Skipped).
			WithHint("check -run, --skip, build tags and TestMain")
	}
	options.Phase("trials")
	if err := each(ctx, options.Executor, judges, (*judge).travel); err != nil {
		return report, err
	}
	return report, report.sumUp(judges)
}

// each works on the suites side by side. A suite keeps one worker until the work on it is done.
func each(ctx context.Context, x *trial.Executor, judges []*judge, work func(*judge, context.Context) error) error {
	return trial.Each(ctx, judges, func(ctx context.Context, j *judge) error {
		return x.WithWorker(ctx, j.index, func(w *trial.Worker) error {
			j.worker = w
			return work(j, ctx)
		})
	})
}

func census(judges []*judge) *mutant.Tests {
	tests := &mutant.Tests{}
	for _, j := range judges {
		tests.Passed += j.base.Passed
		for _, name := range j.base.Skipped {
			tests.Skipped, tests.SkippedNames = tests.Skipped+1, append(tests.SkippedNames, j.Name()+": "+name)
		}
	}
	return tests
}

func (r *Report) sumUp(judges []*judge) error {
	for _, j := range judges {
		r.Red, r.Unjudged, r.Runs = append(r.Red, j.red...), append(r.Unjudged, j.unjudged...), r.Runs+j.runs
		if j.inPlace {
			r.InPlace = append(r.InPlace, j.Name())
		}
	}
	for _, offset := range Offsets {
		if len(r.Red) == 0 && !slices.ContainsFunc(judges, func(j *judge) bool { return j.passed[offset] > 0 }) {
			return mutant.Invalidf(mutant.NoTests, "%s ahead the test run was green, but no test passed", offset.Name).
				WithHint("look for a skip, or an exit from TestMain, that depends on the date")
		}
	}
	r.Controls = []mutant.Control{
		{Name: "baseline", Passed: true, Detail: fmt.Sprintf("green with the real clock: %d passed, %d skipped", r.Tests.Passed, r.Tests.Skipped)},
		{Name: "clock", Passed: true, Detail: "every test process read the time that it was given"},
	}
	return nil
}
