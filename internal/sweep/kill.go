package sweep

import (
	"context"
	"slices"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// confirmKill decides what a first red means. A kill needs two reds in which the mutant fired, one of
// them free of collisions, from a selection that is green without the mutant.
func (e *engine) confirmKill(ctx context.Context, search *suiteSearch, tests selection, first result) error {
	if err := e.controlPlain(ctx, search); err != nil {
		return err
	}
	if search.failedWhole = tests == nil; search.failedWhole {
		search.noteWhole(first)
	}
	// First try the witness by itself, which is quickest and usually enough.
	if narrow, ok := e.narrow(search, tests, first); ok {
		against, err := e.control(ctx, search.suite, narrow)
		if err != nil {
			return err
		}
		if against == nil {
			if caught, _, err := e.repeat(ctx, search, narrow, first); caught || err != nil {
				return err
			}
		}
	}
	against, err := e.control(ctx, search.suite, tests)
	if err != nil {
		return err
	}
	if against != nil {
		return e.widen(ctx, search, tests, against)
	}
	caught, second, err := e.repeat(ctx, search, tests, first)
	if caught || err != nil {
		return err
	}
	return e.resolveUnrepeated(ctx, search, tests, first, second)
}

// narrow returns the smallest selection that holds the witness, and whether it is worth running in
// place of tests. It is not if the whole suite takes almost no time, unless the kill is to be remembered: the fewer
// tests it rests on, the more edits it survives.
func (e *engine) narrow(search *suiteSearch, tests selection, first result) (selection, bool) {
	test, ok := search.testOf(first.Witness)
	if !ok || search.edit == trial.Plain || search.wholeOnly || tests == nil && e.History == nil && search.cost(nil) <= search.overhead+negligible/4 {
		return nil, false
	}
	narrow := search.complete(selection{test})
	return narrow, !narrow.equal(tests)
}

// repeat runs a selection again, and records the kill if the result confirms the first red. If it does
// not, the second run that is returned was an exclusive one.
func (e *engine) repeat(ctx context.Context, search *suiteSearch, tests selection, first result) (caught bool, second result, err error) {
	if first.Isolated && search.killed(first) && !search.isUnreliable(first.Witness) {
		if second, err = e.tryMutant(ctx, search, request{selection: tests, shortLimit: first.Stopped()}); err != nil {
			return false, second, err
		}
		if second.Isolated && search.killed(second) && second.Symptom == first.Symptom && second.Witness.Kind == first.Witness.Kind {
			e.recordKill(search, tests, second)
			return true, second, nil
		}
		if !second.Red() && tests.equal(first.tests) {
			search.markUnrepeated(first.Witness)
		}
	}
	return e.repeatAlone(ctx, search, tests, first)
}

// repeatAlone runs a selection again in an exclusive trial, and records the kill if the result confirms the first red.
func (e *engine) repeatAlone(ctx context.Context, search *suiteSearch, tests selection, first result) (bool, result, error) {
	// If the first run was stopped, it has passed the full limit already. This one only has to show
	// that no other trial was the cause, so the short limit will do.
	second, err := e.tryMutant(ctx, search, request{selection: tests, exclusive: true, shortLimit: first.Stopped()})
	if err == nil && first.Hung() && second.Hung() && !first.alone && search.trialsWait.Load() {
		// This suite's trials wait for each other. A mutant that is merely slow could have passed the
		// full limit by waiting, and the short one by being slow. Give it the full limit alone.
		second, err = e.tryMutant(ctx, search, request{selection: tests, exclusive: true})
	}
	if err != nil {
		return false, second, err
	}
	e.noteWaiting(search, tests, first, second)
	if !search.killed(first) || !search.killed(second) {
		if !second.Red() && tests.equal(first.tests) {
			search.markUnrepeated(first.Witness)
		}
		return false, second, nil
	}
	e.recordKill(search, tests, second)
	return true, second, nil
}

// noteWaiting detects that a suite's trials wait for each other, as for a lock: a run hung beside
// other trials, and the next one finished in the normal time.
func (e *engine) noteWaiting(search *suiteSearch, tests selection, before, after result) {
	if before.Hung() && !before.alone && !after.Hung() && after.Elapsed <= e.limits(search.suite, tests, true).Time {
		search.trialsWait.Store(true)
	}
}

// killed reports whether a run was red and fired the search's mutant.
func (search *suiteSearch) killed(run result) bool { return run.Red() && search.fires(run) }

// recordKill gives the candidate the verdict of a confirmed red run.
func (e *engine) recordKill(search *suiteSearch, tests selection, run result) {
	if !run.Stopped() {
		e.caught.Store(search.Detector(), true)
	}
	if test, named := search.testOf(run.Witness); named {
		search.latestWitness.Store(search.candidate.File+" "+search.candidate.Function, test)
	}
	search.noteKill(tests, run)
	search.setKill(tests, run.Witness, run.TestFailed)
}

func (search *suiteSearch) setKill(tests selection, w *mutant.Witness, testFailed bool) {
	search.candidate.verdict = mutant.Verdict{Status: map[bool]mutant.Status{false: mutant.Caught, true: mutant.Timeout}[w.Kind.IsLimit()], Witness: w}
	search.candidate.kill = &kill{search: search, tests: tests, testFailed: testFailed}
}

// widen handles a selection that is red even without the mutant. It queues the step again, with the
// tests that the failing one needs, or else with the whole suite.
func (e *engine) widen(ctx context.Context, search *suiteSearch, tests selection, against *mutant.Witness) error {
	if test, ok := search.testOf(against); ok {
		if err := e.learnDependencies(ctx, search.suite, test); err != nil {
			return err
		}
	}
	if search.complete(tests).equal(tests) {
		search.steps = []selection{nil}
	} else {
		search.steps = slices.Insert(search.steps, 0, tests)
	}
	return nil
}
