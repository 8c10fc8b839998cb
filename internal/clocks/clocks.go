// Package clocks finds tests that will start to fail on some future date. It runs a subject's tests,
// with no mutant, with the clock set ahead by each of the [Offsets]. It knows no language, folder or
// process.
//
// A test is reported only if it fails twice at an offset, and then passes with the real clock. Every
// run must also show that its processes saw the time that they were given, since a clock that was not
// really moved would make all tests look fine.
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
	// Limits bound each run. If the time limit is zero, it is derived from the baseline.
	Limits trial.Limits
	// Phase is called as each phase begins.
	Phase func(name string)
}

// Run runs the suites with the real clock and then at each offset. If the result could not be trusted,
// the error is a *mutant.Invalid that says why.
func Run(ctx context.Context, suites []trial.Suite, options Options) (Report, error) {
	var report Report
	if len(suites) == 0 {
		return report, mutant.Invalidf(mutant.NoTests, "no test reaches the code in scope").WithHint("write a test, or name other packages")
	}
	var checks []*suiteCheck
	for i, suite := range suites {
		checks = append(checks, &suiteCheck{Suite: suite, index: i, limits: options.Limits, sandbox: options.Executor.Sandbox()})
	}
	options.Phase("baseline")
	if err := each(ctx, options.Executor, checks, (*suiteCheck).baseline); err != nil {
		return report, err
	}
	if report.Tests = countTests(checks); report.Tests.Passed == 0 {
		return report, mutant.Invalidf(mutant.NoTests, "the test run was green, but no test passed (%d skipped)", report.Tests.Skipped).
			WithHint("check -run, --skip, build tags and TestMain")
	}
	options.Phase("trials")
	if err := each(ctx, options.Executor, checks, (*suiteCheck).runAhead); err != nil {
		return report, err
	}
	report.Runs = options.Executor.Runs()
	err := report.sumUp(checks)
	if err == nil && !options.Executor.Sandbox().Off {
		report.Controls = append(report.Controls, mutant.SandboxControl)
	}
	return report, err
}

// each works on the suites side by side. A suite keeps one worker until the work on it is done.
func each(ctx context.Context, x *trial.Executor, checks []*suiteCheck, work func(*suiteCheck, context.Context) error) error {
	return trial.Each(ctx, checks, func(ctx context.Context, c *suiteCheck) error {
		return x.WithWorker(ctx, c.index, func(w *trial.Worker) error {
			c.worker = w
			return work(c, ctx)
		})
	})
}

func countTests(checks []*suiteCheck) *mutant.Tests {
	tests := &mutant.Tests{}
	for _, c := range checks {
		tests.Passed += c.base.Passed
		for _, name := range c.base.Skipped {
			tests.Skipped, tests.SkippedNames = tests.Skipped+1, append(tests.SkippedNames, c.Name()+": "+name)
		}
	}
	return tests
}

// sumUp gathers the suites' findings. It returns an error if there are none only because no test ran at some offset.
func (r *Report) sumUp(checks []*suiteCheck) error {
	for _, c := range checks {
		r.Red, r.Unjudged = append(r.Red, c.red...), append(r.Unjudged, c.unjudged...)
		if c.inPlace {
			r.InPlace = append(r.InPlace, c.Name())
		}
	}
	for _, offset := range Offsets {
		if len(r.Red) == 0 && !slices.ContainsFunc(checks, func(c *suiteCheck) bool { return c.passed[offset] > 0 }) {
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
