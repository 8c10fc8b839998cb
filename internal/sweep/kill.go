package sweep

import (
	"context"

	"github.com/naysay/naysay/internal/mutant"
)

// confirmKill decides what a first red means. A kill needs two reds in which
// the mutant fired, one of them with the machine to itself, of tests that are
// green without the mutant.
func (e *engine) confirmKill(ctx context.Context, l *leg, tests selection, first result) error {
	// Usually the witness repeats by itself, which is quickest.
	if narrow, ok := l.narrow(tests, first); ok {
		against, err := e.control(ctx, l.suite, narrow)
		if err != nil {
			return err
		}
		if against == nil {
			if caught, _, err := e.repeat(ctx, l, narrow, first); caught || err != nil {
				return err
			}
		}
	}
	against, err := e.control(ctx, l.suite, tests)
	if err != nil {
		return err
	}
	if against != nil {
		return e.widen(ctx, l, tests, against)
	}
	caught, second, err := e.repeat(ctx, l, tests, first)
	if caught || err != nil {
		return err
	}
	return e.settle(ctx, l, tests, first, second)
}

// narrow returns the least selection that holds the witness, if that saves
// anything. A whole suite that costs next to nothing is simply run again.
func (l *leg) narrow(tests selection, first result) (selection, bool) {
	test, ok := l.testOf(first.Witness)
	if !ok || l.edit == Plain || tests == nil && l.cost(nil) <= l.overhead+trifle/4 {
		return nil, false
	}
	narrow := l.complete(selection{test})
	return narrow, !narrow.equal(tests)
}

// repeat runs a selection alone, and records the kill if that bears out the first red.
func (e *engine) repeat(ctx context.Context, l *leg, tests selection, first result) (bool, result, error) {
	// A hang has outlasted the full limit already. This run only has to show
	// that it was not waiting for another trial.
	second, err := e.trial(ctx, l, request{selection: tests, alone: true, hasty: first.hung()})
	if err != nil || !l.killed(first) || !l.killed(second) {
		return false, second, err
	}
	l.catch(tests, second.Witness)
	return true, second, nil
}

func (l *leg) killed(run result) bool { return run.red() && l.fires(run) }

func (l *leg) catch(tests selection, w *mutant.Witness) {
	status := mutant.Caught
	if w.Kind == mutant.Hang || w.Kind == mutant.Memory {
		status = mutant.Timeout
	}
	l.candidate.verdict = mutant.Verdict{Status: status, Witness: w}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.witnesses = append(l.witnesses, tests)
}

// widen deals with a selection that is red even without the mutant. The step
// will be run again, with more tests or with all.
func (e *engine) widen(ctx context.Context, l *leg, tests selection, against *mutant.Witness) error {
	if test, ok := l.testOf(against); ok {
		if err := e.study(ctx, l.suite, test); err != nil {
			return err
		}
	}
	if l.complete(l.steps[0]).equal(tests) {
		l.steps = []selection{nil}
	}
	return nil
}

// settle deals with a red that did not simply repeat. It was a collision if
// the runs made alone agree; if they disagree, the mutant is flaky.
func (e *engine) settle(ctx context.Context, l *leg, tests selection, first, second result) error {
	l.shy = true
	alone := []result{second}
	if second.hung() && first.hung() {
		alone = nil // that run was hasty
	}
	if first.alone {
		alone = append(alone, first)
	}
	for len(alone) < 2 {
		run, err := e.trial(ctx, l, request{selection: tests})
		if err != nil {
			return err
		}
		alone = append(alone, run)
	}
	a, b := alone[0], alone[1]
	switch {
	case l.killed(a) && l.killed(b):
		l.catch(tests, b.Witness)
		return nil
	case !a.red() && !b.red():
		e.survive(l, tests, b)
		return nil
	case !a.red():
		a = b
	}
	// Blame the mutant only if the tests are sound without it.
	control, err := e.try(ctx, l.suite, l.unmutated(tests, true))
	if err != nil {
		return err
	}
	if control.red() {
		return e.failed("still-green", spoiled(control.Witness))
	}
	l.candidate.verdict = mutant.Verdict{Status: mutant.Flaky, Witness: a.Witness}
	return nil
}
