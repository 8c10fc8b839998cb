package sweep

import (
	"context"
	"slices"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// The controls in this file show that a kill's red is the mutant's doing.

// StillGreen is the control that fails if tests go red with no mutant after the baseline.
const StillGreen = "still-green"

// controlPlain vouches for the kill of a mutant that has a build of its own.
// The baseline ran the woven build, and says nothing of that kind.
func (e *engine) controlPlain(ctx context.Context, l *leg) error {
	if l.edit != trial.Plain || l.plain {
		return nil
	}
	l.vouch.Do(func() {
		r := l.controlRequest(nil, false)
		r.Edit = trial.Plain
		run, err := e.try(ctx, l.suite, r)
		if err == nil && run.Red() {
			r.alone = true
			run, err = e.try(ctx, l.suite, r)
		}
		if err == nil && run.Red() {
			err = e.failed(StillGreen, spoiled(run.Witness))
		}
		l.vouchErr = err
	})
	return l.vouchErr
}

// controlStillGreen runs the witnesses once more, with no mutant. Had a mutant
// broken something that trials share, all later reds would look like kills.
func (e *engine) controlStillGreen(ctx context.Context) error {
	witnesses := map[*suite][]selection{}
	for _, c := range e.candidates {
		if c.kill != nil {
			witnesses[c.kill.leg.suite] = append(witnesses[c.kill.leg.suite], c.kill.tests)
		}
	}
	if len(witnesses) == 0 && !e.resumed {
		return nil
	}
	err := trial.Each(ctx, e.suites, func(ctx context.Context, s *suite) error { return e.rerunWitnesses(ctx, s, witnesses[s]) })
	if err == nil {
		// Only now, since a whole suite may mend what a mutant broke.
		err = e.confirmWhole(ctx, e.candidates)
	}
	if err == nil {
		err = e.recheck(ctx, e.candidates) // this may have found more shaky tests
	}
	if err == nil {
		err = e.revive(ctx)
	}
	if err != nil {
		return e.failed(StillGreen, err)
	}
	e.passed(StillGreen, "after the last trial, every witness passed again with no mutant")
	return nil
}

func (e *engine) rerunWitnesses(ctx context.Context, s *suite, witnesses []selection) error {
	if len(witnesses) == 0 {
		return nil
	}
	together := selection{}
	for _, tests := range witnesses {
		together = together.union(tests)
	}
	run, err := e.try(ctx, s, s.controlRequest(together, false))
	if err != nil || !run.Red() {
		return err
	}
	s.blame(run.Witness)
	// That may be a collision, or tests that do not go together. But each
	// selection was green by itself, and must be still. A green whole suite
	// would not do instead: its other tests may mend what a mutant broke.
	slices.SortFunc(witnesses, slices.Compare)
	for _, tests := range slices.Backward(slices.CompactFunc(witnesses, selection.equal)) {
		run, err := e.try(ctx, s, s.controlRequest(tests, true))
		if err == nil && run.Red() {
			s.blame(run.Witness)
			_, err = e.steady(ctx, s, tests)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func spoiled(w *mutant.Witness) error {
	return mutant.Invalidf(mutant.ControlFailed, "%s passed in the baseline, but now %s with no mutant", culprit(w), wentRed[w.Kind]).
		WithHint("it is flaky, or a mutant left something behind (a file, a row, a process); fix it%s", orSkip(w)).
		WithOutput(w.Output)
}
