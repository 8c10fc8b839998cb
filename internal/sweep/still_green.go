package sweep

import (
	"context"
	"slices"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// The controls in this file show that the tests are still green with no mutant, so that the mutant is
// what caused a kill.

// StillGreen is the name of the control that fails if tests go red with no mutant after the baseline.
const StillGreen = "still-green"

// controlPlain checks, before a plain edit's kill is believed, that the suite is green in a plain
// build with no edit. The baseline only showed that of the woven build.
func (e *engine) controlPlain(ctx context.Context, search *suiteSearch) error {
	if search.edit != trial.Plain || search.plainOnly {
		return nil
	}
	_, err := search.plainCheck.do(nil, func() (result, error) {
		r := search.controlRequest(nil, false)
		r.Edit = trial.Plain
		run, err := e.try(ctx, search.suite, r)
		if err == nil && run.Red() {
			r.exclusive = true
			run, err = e.try(ctx, search.suite, r)
		}
		if err == nil && run.Red() {
			err = e.failed(StillGreen, e.failsAfterBaseline(run.Witness))
		}
		return run, err
	})
	return err
}

// controlStillGreen runs the witnesses once more, with no mutant. If a mutant had damaged something
// that trials share, such as a database, all later reds would have looked like kills.
func (e *engine) controlStillGreen(ctx context.Context) error {
	witnesses := map[*suite][]selection{}
	for _, c := range e.candidates {
		if c.kill != nil {
			witnesses[c.kill.search.suite] = append(witnesses[c.kill.search.suite], c.kill.tests)
		}
	}
	if len(witnesses) == 0 {
		return nil
	}
	err := trial.Each(ctx, e.suites, func(ctx context.Context, s *suite) error { return e.rerunWitnesses(ctx, s, witnesses[s]) })
	if err == nil {
		// This must come after the witnesses, since a run of the whole suite may repair the damage and hide it.
		err = e.confirmWhole(ctx, e.candidates)
	}
	if err == nil {
		err = e.recheck(ctx, e.candidates) // this may have found more unreliable tests
	}
	if err == nil {
		err = e.resumeSkipped(ctx)
	}
	if err != nil {
		return e.failed(StillGreen, err)
	}
	e.passed(StillGreen, "after the last trial, every witness passed again with no mutant")
	return nil
}

// rerunWitnesses runs the selections that made a suite's kills, with no mutant: all together and, if
// that is red, one by one.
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
	s.markFailsUnmutated(run.Witness)
	// The red may be a collision, or come from tests that fail only in this combination. But each
	// selection was green by itself before, and must be green still. Running the whole suite instead
	// would not do, since its other tests may repair the damage.
	slices.SortFunc(witnesses, slices.Compare)
	for _, tests := range slices.Backward(slices.CompactFunc(witnesses, selection.equal)) {
		run, err := e.try(ctx, s, s.controlRequest(tests, true))
		if err == nil && run.Red() {
			s.markFailsUnmutated(run.Witness)
			_, err = e.isStable(ctx, s, tests)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *engine) failsAfterBaseline(w *mutant.Witness) error {
	return mutant.Invalidf(mutant.ControlFailed, "%s passed in the baseline, but now %s with no mutant", witnessName(w), wentRed[w.Kind]).
		WithHint("it is flaky, or a mutant left something behind (a file, a row, a process); fix it%s", e.orSkip(w)).
		WithOutput(w.Output)
}
