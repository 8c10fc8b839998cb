package app

import (
	"cmp"
	"context"
	"runtime"

	"github.com/naysay/naysay/internal/clocks"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
)

// Clocks lists the readings of the wall clock, and runs the tests with the clock set ahead.
func Clocks(ctx context.Context, request Request) (*clocks.Result, error) {
	result := &clocks.Result{Offsets: clocks.Offsets, Readings: []clocks.Reading{}}
	var report clocks.Report
	r, err := perform(ctx, "clocks", request, func(ctx context.Context, j *job) error {
		j.clock.Phase("build")
		subject, err := j.open(ctx, j.Dir, j.Patterns, j.config)
		if err != nil {
			return err
		}
		result.Subject.Commit, result.Subject.Dirty = git.Checkout{Dir: j.Dir, Procs: j.procs}.State(ctx)
		result.Subject.Toolchain = subject.Tool.Env.GOVERSION
		if result.Readings, err = subject.Readings(ctx); err != nil {
			return err
		}
		suites, err := subject.ClockSuites(ctx)
		if err != nil {
			return err
		}
		workers := cmp.Or(j.Workers, runtime.GOMAXPROCS(0))
		if subject.Tool.Args.Serial {
			workers = 1
		}
		report, err = clocks.Run(ctx, suites, clocks.Options{
			Root: subject.Tool.Root(), Dir: j.newFolder(), Workers: workers,
			Limits: proc.Limits{Time: j.Timeout, Memory: j.MaxMemory}, Phase: j.clock.Phase,
		})
		j.result.Timing.Workers, j.result.Timing.Runs, j.result.Timing.InPlace = workers, report.Runs, report.InPlace
		return err
	})
	if err != nil {
		return nil, err
	}
	result.Format, result.Valid, result.Invalid, result.Timing = r.Format, r.Valid, r.Invalid, r.Timing
	result.Scope = clocks.Scope{Patterns: r.Scope.Patterns, TestArgs: r.Scope.TestArgs, Skip: r.Scope.Skip}
	result.Passed = r.Valid && len(report.Red) == 0
	// In JSON, an empty list is not null.
	result.Report = clocks.Report{
		Tests: report.Tests, Controls: append([]mutant.Control{}, report.Controls...),
		Red: append([]*clocks.Finding{}, report.Red...), Unjudged: append([]*clocks.Finding{}, report.Unjudged...),
	}
	return result, nil
}
