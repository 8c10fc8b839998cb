package sweep

import (
	"context"
	"slices"
)

// resolveUnrepeated handles a red that its repeat did not confirm. It gathers two runs that were made
// alone. If they agree, that is the answer, and the odd result was a collision. If they disagree,
// either the tests or the mutant are flaky.
func (e *engine) resolveUnrepeated(ctx context.Context, search *suiteSearch, tests selection, first, second result) error {
	search.exclusive = true
	var alone []result
	if first.alone {
		alone = append(alone, first)
	}
	if !first.Stopped() || !second.Hung() { // otherwise it had the short limit, and proves nothing
		alone = append(alone, second)
	}
	// A run that went red before the mutant fired says nothing about the mutant. It may have failed on
	// what the previous run left in their temporary folder, so it is dropped, and the next runs start
	// afresh.
	early := func(run result) bool { return run.Red() && !search.fires(run) }
	afresh := early(first) || early(second)
	for alone = slices.DeleteFunc(alone, early); len(alone) < 2; {
		if afresh {
			e.renewTempFolder(search.candidate)
		}
		run, err := e.tryMutant(ctx, search, request{selection: tests})
		if err != nil {
			return err
		}
		alone = append(alone, run)
	}
	a, b := alone[0], alone[1]
	switch {
	case search.killed(a) && search.killed(b):
		e.recordKill(search, tests, b)
		return nil
	case !a.Red() && !b.Red():
		e.recordGreen(search, tests, b)
		return nil
	case !a.Red():
		a, b = b, a
	}
	// Now a is red. That can be the mutant's doing only if the tests are green without it.
	control, err := e.try(ctx, search.suite, search.controlRequest(tests, true))
	if err != nil {
		return err
	}
	if control.Red() {
		search.markFailsUnmutated(control.Witness)
		if _, err := e.isStable(ctx, search.suite, tests); err != nil {
			return err
		}
		if tests != nil {
			search.steps, search.wholeOnly = []selection{nil}, true
			return nil
		}
	}
	// If the witness also fails at times with no mutant, one red is not enough to call the mutant
	// flaky. Look for a second.
	for greens := 0; search.failsUnmutated(a.Witness) && !b.Red(); greens++ {
		if greens == extraReds {
			e.recordGreen(search, tests, b)
			return nil
		}
		if b, err = e.tryMutant(ctx, search, request{selection: tests}); err != nil {
			return err
		}
	}
	search.candidate.flaky = a.Witness
	if search.steps, search.passedWhole = nil, tests == nil; !search.passedWhole {
		search.steps = []selection{nil}
	}
	return nil
}

// redsInARow is how many consecutive reds it takes to catch a mutant that has been flaky. Two could happen by chance.
const redsInARow = 5

// retryFlaky finishes one suite's search for a mutant that has been flaky. Some other test may still
// catch it every time, so the whole suite runs until it is green or has been red redsInARow times.
func (e *engine) retryFlaky(ctx context.Context, search *suiteSearch) (err error) {
	var run result
	for range redsInARow {
		if run, err = e.tryMutant(ctx, search, request{exclusive: true}); err != nil {
			return err
		}
		if !search.killed(run) {
			search.steps, search.passedWhole = nil, true
			return nil
		}
	}
	if err := e.controlPlain(ctx, search); err != nil {
		return err
	}
	e.recordKill(search, nil, run)
	search.candidate.kill.rechecked = true
	return nil
}
