// Package clocks runs a subject's tests, unmutated, with the clock set ahead.
// It knows no language.
//
// A test is red only if it fails twice at an offset, and the same selection
// then passes with the real clock. Every run must show that its processes saw
// the clock that they were given.
package clocks

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// ReadSeen reads a file in which processes have written what time they saw, in seconds.
func ReadSeen(path string) (clocks []time.Time) {
	seen, _ := os.ReadFile(path)
	for field := range strings.FieldsSeq(string(seen)) {
		seconds, _ := strconv.ParseFloat(field, 64)
		clocks = append(clocks, time.Unix(int64(seconds), 0))
	}
	return clocks
}

// Options say how to run.
type Options struct {
	// Root holds the whole subject, and Dir is an empty folder to work in, below Scratch.
	Root, Dir string
	Scratch   scratch.Dir
	Workers   int
	// A zero time limit is taken from the baseline.
	Limits proc.Limits
	// Phase hears of each phase as it begins.
	Phase func(name string)
}

// Run judges the suites. An error that is a *mutant.Invalid says why there is no verdict.
func Run(ctx context.Context, suites []trial.Suite, options Options) (Report, error) {
	var report Report
	if len(suites) == 0 {
		return report, mutant.Invalidf(mutant.NoTests, "no test reaches the code in scope").WithHint("write a test, or name other packages")
	}
	// A tree that is too large, or that we cannot read whole, is not mirrored.
	snapshot, err := scratch.Snap(options.Root, nil, string(options.Scratch))
	if err != nil && slices.ContainsFunc(suites, func(s trial.Suite) bool { return s.Traits().Mirrored }) {
		return report, fmt.Errorf("copying %s: %w", options.Root, err)
	}
	rooms := make(chan *room, options.Workers)
	for i := range options.Workers {
		r := &room{in: options.Scratch, temp: filepath.Join(options.Dir, "t"+strconv.Itoa(i))}
		if snapshot != nil {
			if r.mirror, err = r.in.Mirror(snapshot, filepath.Join(options.Dir, "m"+strconv.Itoa(i))); err != nil {
				return report, err
			}
		}
		rooms <- r
	}
	var judges []*judge
	for _, suite := range suites {
		judges = append(judges, &judge{Suite: suite, limits: options.Limits, inPlace: snapshot == nil})
	}
	options.Phase("baseline")
	if err := each(ctx, judges, rooms, (*judge).baseline); err != nil {
		return report, err
	}
	if report.Tests = census(judges); report.Tests.Passed == 0 {
		return report, mutant.Invalidf(mutant.NoTests, "the test run was green, but no test passed (%d skipped)", report.Tests.Skipped).
			WithHint("check -run, --skip, build tags and TestMain")
	}
	options.Phase("trials")
	if err := each(ctx, judges, rooms, (*judge).travel); err != nil {
		return report, err
	}
	return report, report.sumUp(judges)
}

// each works on the suites side by side. Of several errors it returns the
// first suite's, so that the message does not depend on timing.
func each(ctx context.Context, judges []*judge, rooms chan *room, work func(*judge, context.Context) error) error {
	errs := make([]error, len(judges))
	var group sync.WaitGroup
	for i, j := range judges {
		j.room = <-rooms
		group.Go(func() {
			errs[i] = work(j, ctx)
			rooms <- j.room
		})
	}
	group.Wait()
	return cmp.Or(errs...)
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
