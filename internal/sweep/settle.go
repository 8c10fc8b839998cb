package sweep

import (
	"context"
	"slices"
)

// settle deals with a red that did not simply repeat. It was a collision if
// the runs made alone agree; if they disagree, the mutant is flaky.
func (e *engine) settle(ctx context.Context, l *leg, tests selection, first, second result) error {
	l.shy = true
	var alone []result
	if first.alone {
		alone = append(alone, first)
	}
	if !first.Stopped() || !second.Hung() { // else it was hasty
		alone = append(alone, second)
	}
	// A run that went red before the mutant fired says nothing of the mutant.
	// It may have tripped over what the run before it left in their folder.
	early := func(run result) bool { return run.Red() && !l.fires(run) }
	afresh := early(first) || early(second)
	for alone = slices.DeleteFunc(alone, early); len(alone) < 2; {
		if afresh {
			e.renewFolder(l.candidate)
		}
		run, err := e.tryMutant(ctx, l, request{selection: tests})
		if err != nil {
			return err
		}
		alone = append(alone, run)
	}
	a, b := alone[0], alone[1]
	switch {
	case l.killed(a) && l.killed(b):
		e.catch(l, tests, b)
		return nil
	case !a.Red() && !b.Red():
		e.survive(l, tests, b)
		return nil
	case !a.Red():
		a, b = b, a
	}
	// Blame the mutant only if the tests are sound without it.
	control, err := e.try(ctx, l.suite, l.controlRequest(tests, true))
	if err != nil {
		return err
	}
	if control.Red() {
		l.blame(control.Witness)
		if _, err := e.steady(ctx, l.suite, tests); err != nil {
			return err
		}
		if tests != nil {
			l.steps, l.thorough = []selection{nil}, true
			return nil
		}
	}
	// One red, of a test that fails now and then by itself, is not the mutant's.
	for greens := 0; l.blames(a.Witness) && !b.Red(); greens++ {
		if greens == extraReds {
			e.survive(l, tests, b)
			return nil
		}
		if b, err = e.tryMutant(ctx, l, request{selection: tests}); err != nil {
			return err
		}
	}
	l.candidate.flaky = a.Witness
	if l.steps, l.whole = nil, tests == nil; !l.whole {
		l.steps = []selection{nil}
	}
	return nil
}

// steadyReds is how many reds in a row catch a mutant that has been seen to
// flake. Two would come up by chance.
const steadyReds = 5

// insist finishes a leg of a flaky mutant, which another test may yet catch every time.
func (e *engine) insist(ctx context.Context, l *leg) (err error) {
	var run result
	for range steadyReds {
		if run, err = e.tryMutant(ctx, l, request{alone: true}); err != nil {
			return err
		}
		if !l.killed(run) {
			l.steps, l.whole = nil, true
			return nil
		}
	}
	if err := e.controlPlain(ctx, l); err != nil {
		return err
	}
	e.catch(l, nil, run)
	l.candidate.kill.rechecked = true
	return nil
}
