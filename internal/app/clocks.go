package app

import (
	"cmp"
	"context"
	"slices"

	"github.com/naysay/naysay/internal/clocks"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/trial"
)

// Clocks lists the readings of the wall clock, and runs the tests with the clock set ahead.
func Clocks(ctx context.Context, request session.Request) (*clocks.Result, error) {
	result := &clocks.Result{Offsets: clocks.Offsets, Readings: []clocks.Reading{}}
	var report clocks.Report
	r, err := session.Perform(ctx, "clocks", request, func(ctx context.Context, sess *session.Session) error {
		sess.Stopwatch.Phase("build")
		p, err := sess.Open(ctx, nil)
		if err != nil {
			return err
		}
		result.Subject.Commit, result.Subject.Dirty = git.Checkout{Dir: sess.Dir, Procs: sess.Procs}.State(ctx)
		result.Subject.Toolchain = p.Describe(&sess.Result.Scope)
		stage := p.Stage(nil, lang.Narrowing{})
		defer sess.Contain(stage.Template)()
		stage.Tests = "tests" // the project's own tests run whatever the detectors are, since naysay cannot set another command's clock
		var suites []trial.Suite
		for _, subject := range p.Subjects {
			if subject.Clocks == nil {
				continue
			}
			readings, own, err := subject.Clocks(ctx, stage)
			result.Readings = append(result.Readings, readings...)
			if suites = append(suites, own...); err != nil {
				return err
			}
		}
		slices.SortStableFunc(result.Readings, func(a, b clocks.Reading) int { return cmp.Compare(a.File, b.File) })
		workers := sess.WorkerCount()
		report, err = clocks.Run(ctx, suites, clocks.Options{
			Executor: trial.NewExecutor(stage.Template, sess.NewFolder(), workers),
			Limits:   trial.Limits{Time: sess.Timeout, Memory: sess.MaxMemory}, Phase: sess.Stopwatch.Phase,
		})
		sess.Result.Timing.Workers, sess.Result.Timing.Runs, sess.Result.Timing.InPlace = workers, report.Runs, report.InPlace
		return err
	})
	if err != nil {
		return nil, err
	}
	result.Format, result.Valid, result.Invalid, result.Timing = r.Format, r.Valid, r.Invalid, r.Timing
	result.Sandbox = r.Sandbox
	result.Scope = clocks.Scope{Patterns: r.Scope.Patterns, TestArgs: r.Scope.TestArgs, Skip: r.Scope.Skip}
	result.Passed = r.Valid && len(report.Red) == 0
	// In JSON, an empty list is not null.
	result.Report = clocks.Report{
		Tests: report.Tests, Controls: append([]mutant.Control{}, report.Controls...),
		Red: append([]*clocks.Finding{}, report.Red...), Unjudged: append([]*clocks.Finding{}, report.Unjudged...),
	}
	return result, nil
}
