package clocks

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// A judge runs one suite, and never two trials of it at once: they might share a port.
type judge struct {
	trial.Suite
	index   int
	worker  *trial.Worker
	limits  trial.Limits
	inPlace bool

	base          *trial.Outcome
	red, unjudged []*Finding
	passed        map[Offset]int
	runs          int
}

// A run may take the floor, plus so many times what it took in the baseline.
const timeFloor, timeFactor = 10 * time.Second, 5

func (j *judge) baseline(ctx context.Context) (err error) {
	j.base, err = j.run(ctx, today, nil)
	if err == nil && len(j.base.Failures) > 0 && !j.inPlace && !j.Traits().Mirrored {
		// It may need what a mirror lacks, such as .git or a neighbouring folder.
		j.inPlace = true
		j.base, err = j.run(ctx, today, nil)
	}
	if err != nil {
		return err
	}
	if red := j.base.Failures; len(red) > 0 {
		return mutant.Invalidf(mutant.BaselineRed, "%s fails with the real clock", j.culprit(red[0])).
			WithHint("fix it, or leave it out with --skip").WithOutput(red[0].Output)
	}
	j.limits.Time = cmp.Or(j.limits.Time, timeFloor+timeFactor*j.base.Elapsed)
	return nil
}

func (j *judge) travel(ctx context.Context) error {
	j.passed = map[Offset]int{}
	for _, offset := range Offsets {
		// A crash ends the process, so go on without its cause until every test has had its turn.
		for without, more := []string(nil), true; more; {
			outcome, err := j.run(ctx, offset, without)
			if err == nil && len(outcome.Failures) > 0 {
				err = j.confirm(ctx, offset, without, outcome.Failures)
			}
			if err != nil {
				return err
			}
			j.passed[offset] = outcome.Passed
			for _, name := range outcome.Skipped {
				if !slices.Contains(j.base.Skipped, name) {
					j.note(&j.unjudged, trial.Failure{Test: name}, offset)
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
	for _, findings := range [][]*Finding{j.red, j.unjudged} {
		slices.SortFunc(findings, func(a, b *Finding) int { return cmp.Compare(a.Test, b.Test) })
	}
	return nil
}

// confirm records the failures that the clock is to blame for.
func (j *judge) confirm(ctx context.Context, offset Offset, without []string, failures []trial.Failure) error {
	again, err := j.run(ctx, offset, without)
	if err != nil {
		return err
	}
	control, err := j.run(ctx, today, without)
	if err != nil {
		return err
	}
	if len(without) == 0 && len(control.Failures) > 0 {
		return j.flaky(control.Failures[0], "with the real clock")
	}
	// The control vouches for a test only if it did not crash sooner than the run ahead.
	vouches := !control.CutShort || !slices.ContainsFunc(control.Failures, func(f trial.Failure) bool { return !among(f, failures) })
	for _, failure := range failures {
		switch repeats := among(failure, again.Failures); {
		case among(failure, control.Failures):
			j.note(&j.unjudged, failure, offset)
		case repeats && vouches:
			j.note(&j.red, failure, offset)
		case repeats, again.CutShort && len(again.Failures) > 0:
			// One of the runs may not have got this far.
			j.note(&j.unjudged, failure, offset)
		default:
			return j.flaky(failure, offset.Name+" ahead")
		}
	}
	if len(j.red) == 0 {
		return j.flaky(failures[0], offset.Name+" ahead")
	}
	return nil
}

func among(f trial.Failure, failures []trial.Failure) bool {
	return slices.ContainsFunc(failures, func(other trial.Failure) bool { return other.Test == f.Test })
}

func (j *judge) note(findings *[]*Finding, failure trial.Failure, offset Offset) {
	i := slices.IndexFunc(*findings, func(f *Finding) bool { return f.Test == failure.Test })
	if i < 0 {
		i, *findings = len(*findings), append(*findings, &Finding{Suite: j.Name(), Failure: failure})
	}
	f := (*findings)[i]
	f.Offsets = slices.Compact(append(f.Offsets, offset))
	f.Subtests = slices.Compact(slices.Sorted(slices.Values(slices.Concat(f.Subtests, failure.Subtests))))
}

func (j *judge) flaky(failure trial.Failure, when string) error {
	return mutant.Invalidf(mutant.BaselineFlaky, "%s fails in some runs and passes in others, %s", j.culprit(failure), when).
		WithHint("fix it, or leave it out with --skip; if packages share a port or a database, pass -j 1").WithOutput(failure.Output)
}

func (j *judge) culprit(failure trial.Failure) string {
	if failure.Test == "" {
		return j.Name()
	}
	return failure.Test + " in " + j.Name()
}

// run makes one trial in clean folders, and checks its clock.
func (j *judge) run(ctx context.Context, offset Offset, without []string) (*trial.Outcome, error) {
	j.runs++
	began := time.Now()
	outcome, err := j.worker.Run(ctx, j.Suite, trial.Request{Trial: trial.Trial{Ahead: offset.duration(), Without: without, Limits: j.limits}, InPlace: j.inPlace})
	if err != nil || offset == today {
		return outcome, err
	}
	return outcome, j.checkClocks(outcome.Clocks, offset, began, time.Now())
}

// slack allows for rounding, and for a clock that is corrected during a run.
const slack = time.Minute

func (j *judge) checkClocks(clocks []time.Time, offset Offset, began, ended time.Time) error {
	const hint = "a wrapper given with -exec must pass the environment on, and nothing else may set the time"
	if len(clocks) == 0 {
		return mutant.Invalidf(mutant.ControlFailed, "the tests of %s never said what time they saw", j.Name()).WithHint(hint)
	}
	for _, seen := range clocks {
		if real := seen.Add(-offset.duration()); real.Before(began.Add(-slack)) || real.After(ended.Add(slack)) {
			return mutant.Invalidf(mutant.ControlFailed, "the tests of %s did not see the clock %s ahead: they read %s",
				j.Name(), offset.Name, seen.UTC().Format(time.DateTime)).WithHint(hint)
		}
	}
	return nil
}
