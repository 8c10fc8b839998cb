package clocks

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sandbox"
	"github.com/naysay/naysay/internal/trial"
)

// A suiteCheck runs one suite at all offsets. It runs one trial at a time, since two of the same suite
// might want the same port.
type suiteCheck struct {
	trial.Suite
	index   int
	worker  *trial.Worker
	limits  trial.Limits
	sandbox *sandbox.Sandbox
	inPlace bool

	// base is the run with the real clock. red and unjudged are as in [Report], and passed counts the
	// tests that passed at each offset.
	base          *trial.Outcome
	red, unjudged []*Finding
	passed        map[Offset]int
}

// A run's time limit is timeFloor, plus timeFactor times what the baseline took.
const timeFloor, timeFactor = 10 * time.Second, 5

// baseline runs the suite with the real clock, and returns an error unless it is green.
func (c *suiteCheck) baseline(ctx context.Context) (err error) {
	c.base, err = c.run(ctx, today, nil)
	if err == nil && len(c.base.Failures) > 0 && !c.inPlace && !c.Traits().Mirrored {
		// The tests may need something that a mirror lacks, so try the project's own path.
		c.inPlace = true
		c.base, err = c.run(ctx, today, nil)
	}
	if err != nil {
		return err
	}
	if red := c.base.Failures; len(red) > 0 {
		return c.sandbox.Explain(mutant.Invalidf(mutant.BaselineRed, "%s fails with the real clock", c.nameOf(red[0])).
			WithHint("fix it, or leave it out with --skip").WithOutput(red[0].Output), c.base.Blocked)
	}
	if err := c.checkSkips(ctx); err != nil {
		return err
	}
	c.limits.Time = cmp.Or(c.limits.Time, timeFloor+timeFactor*c.base.Elapsed)
	return nil
}

// checkSkips returns an error if a test may have skipped itself because of the sandbox. It has not, if the
// sandbox refuses just the same without the skipped tests.
func (c *suiteCheck) checkSkips(ctx context.Context) error {
	refused := mutant.Refused(c.base.Blocked)
	if len(refused) == 0 || len(c.base.Skipped) == 0 {
		return nil
	}
	var skipped []string
	for _, name := range c.base.Skipped {
		top, _, _ := strings.Cut(name, "/")
		skipped = append(skipped, name, top)
	}
	rest, err := c.run(ctx, today, skipped)
	if err != nil {
		return err
	}
	cause := mutant.Invalidf(mutant.NoTests, "%s skips itself with the real clock", c.nameOf(trial.Failure{Test: c.base.Skipped[0]})).WithHint("leave it out with --skip")
	if theirs := mutant.Besides(refused, rest.Blocked); len(theirs) > 0 {
		return c.sandbox.Explain(cause, theirs)
	}
	return nil
}

// runAhead runs the suite at each offset, and records the tests that fail or newly skip themselves.
func (c *suiteCheck) runAhead(ctx context.Context) error {
	c.passed = map[Offset]int{}
	for _, offset := range Offsets {
		// A test that crashes ends the process. Run again without it, until every test has run.
		for without, more := []string(nil), true; more; {
			outcome, err := c.run(ctx, offset, without)
			if err == nil && len(outcome.Failures) > 0 {
				err = c.confirm(ctx, offset, without, outcome.Failures)
			}
			if err != nil {
				return err
			}
			c.passed[offset] = outcome.Passed
			for _, name := range outcome.Skipped {
				if !slices.Contains(c.base.Skipped, name) {
					c.note(&c.unjudged, trial.Failure{Test: name}, offset)
				}
			}
			more = false
			for _, failure := range outcome.Failures {
				if outcome.CutShort && failure.Test != "" && !slices.Contains(without, failure.Test) {
					without, more = append(without, failure.Test), true
				}
			}
		}
	}
	for _, findings := range [][]*Finding{c.red, c.unjudged} {
		slices.SortFunc(findings, func(a, b *Finding) int { return cmp.Compare(a.Test, b.Test) })
	}
	return nil
}

// confirm finds out which failures the clock caused, by running the tests again at the offset and then
// with the real clock.
func (c *suiteCheck) confirm(ctx context.Context, offset Offset, without []string, failures []trial.Failure) error {
	again, err := c.run(ctx, offset, without)
	if err != nil {
		return err
	}
	control, err := c.run(ctx, today, without)
	if err != nil {
		return err
	}
	if len(without) == 0 && len(control.Failures) > 0 {
		return c.flaky(control.Failures[0], "with the real clock")
	}
	// If the run with the real clock crashed in some other test, it may not have reached the ones that
	// failed ahead, and so does not show that they pass today.
	controlRan := !control.CutShort || !slices.ContainsFunc(control.Failures, func(f trial.Failure) bool { return !among(f, failures) })
	for _, failure := range failures {
		switch repeats := among(failure, again.Failures); {
		case among(failure, control.Failures):
			c.note(&c.unjudged, failure, offset)
		case repeats && controlRan:
			c.note(&c.red, failure, offset)
		case repeats, again.CutShort && len(again.Failures) > 0:
			// One of the runs may not have got this far.
			c.note(&c.unjudged, failure, offset)
		default:
			return c.flaky(failure, offset.Name+" ahead")
		}
	}
	if len(c.red) == 0 {
		return c.flaky(failures[0], offset.Name+" ahead")
	}
	return nil
}

func among(f trial.Failure, failures []trial.Failure) bool {
	return slices.ContainsFunc(failures, func(other trial.Failure) bool { return other.Test == f.Test })
}

// note adds an offset to a test's finding, which it creates if need be.
func (c *suiteCheck) note(findings *[]*Finding, failure trial.Failure, offset Offset) {
	i := slices.IndexFunc(*findings, func(f *Finding) bool { return f.Test == failure.Test })
	if i < 0 {
		i, *findings = len(*findings), append(*findings, &Finding{Suite: c.Name(), Failure: failure})
	}
	f := (*findings)[i]
	f.Offsets = slices.Compact(append(f.Offsets, offset))
	f.Subtests = slices.Compact(slices.Sorted(slices.Values(slices.Concat(f.Subtests, failure.Subtests))))
}

func (c *suiteCheck) flaky(failure trial.Failure, when string) error {
	return mutant.Invalidf(mutant.BaselineFlaky, "%s fails in some runs and passes in others, %s", c.nameOf(failure), when).
		WithHint("fix it, or leave it out with --skip; if packages share a port or a database, pass -j 1").WithOutput(failure.Output)
}

func (c *suiteCheck) nameOf(failure trial.Failure) string {
	if failure.Test == "" {
		return c.Name()
	}
	return failure.Test + " in " + c.Name()
}

// run runs one trial, and checks that it saw the clock at that offset.
func (c *suiteCheck) run(ctx context.Context, offset Offset, without []string) (*trial.Outcome, error) {
	began := time.Now()
	outcome, err := c.worker.Run(ctx, c.Suite, trial.Request{Trial: trial.Trial{Ahead: offset.duration(), Without: without, Limits: c.limits}, InPlace: c.inPlace})
	if err != nil || offset == today {
		return outcome, err
	}
	return outcome, c.checkClocks(outcome.Clocks, offset, began, time.Now())
}

// slack allows for rounding, and for a clock that is corrected during a run.
const slack = time.Minute

func (c *suiteCheck) checkClocks(clocks []time.Time, offset Offset, began, ended time.Time) error {
	const hint = "a wrapper given with -exec must pass the environment on, and nothing else may set the time"
	if len(clocks) == 0 {
		return mutant.Invalidf(mutant.ControlFailed, "the tests of %s never said what time they saw", c.Name()).WithHint(hint)
	}
	for _, seen := range clocks {
		if real := seen.Add(-offset.duration()); real.Before(began.Add(-slack)) || real.After(ended.Add(slack)) {
			return mutant.Invalidf(mutant.ControlFailed, "the tests of %s did not see the clock %s ahead: they read %s",
				c.Name(), offset.Name, seen.UTC().Format(time.DateTime)).WithHint(hint)
		}
	}
	return nil
}
