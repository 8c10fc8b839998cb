package sweep

import (
	"context"
	"slices"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// confirmKill decides what a first red means. A kill needs two reds in which
// the mutant fired, one of which no other trial can have caused, of tests that
// are green without the mutant.
func (e *engine) confirmKill(ctx context.Context, l *leg, tests selection, first result) error {
	if err := e.controlPlain(ctx, l); err != nil {
		return err
	}
	l.redWhole = tests == nil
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
	if !ok || l.edit == trial.Plain || l.thorough || tests == nil && l.cost(nil) <= l.overhead+trifle/4 {
		return nil, false
	}
	narrow := l.complete(selection{test})
	return narrow, !narrow.equal(tests)
}

// repeatAlone runs a selection alone, and records the kill if that bears out the first red.
func (e *engine) repeatAlone(ctx context.Context, l *leg, tests selection, first result) (bool, result, error) {
	// A hang or a hog has outlasted a full limit already. This run only has to
	// show that no other trial was the cause.
	second, err := e.tryMutant(ctx, l, request{selection: tests, alone: true, hasty: first.Stopped()})
	if err == nil && first.Hung() && second.Hung() && !first.alone && l.queues.Load() {
		// Where trials wait for each other, a slow mutant would hang both times.
		second, err = e.tryMutant(ctx, l, request{selection: tests, alone: true})
	}
	if err != nil {
		return false, second, err
	}
	e.noteQueue(l, tests, first, second)
	if !l.killed(first) || !l.killed(second) {
		if !second.Red() && tests.equal(first.tests) {
			l.doubt(first.Witness)
		}
		return false, second, nil
	}
	e.catch(l, tests, second)
	return true, second, nil
}

// noteQueue looks for a hang that was only a wait: for a lock, say, that another trial held.
func (e *engine) noteQueue(l *leg, tests selection, before, after result) {
	if before.Hung() && !before.alone && !after.Hung() && after.Elapsed <= e.limits(l.suite, tests, true).Time {
		l.queues.Store(true)
	}
}

func (l *leg) killed(run result) bool { return run.Red() && l.fires(run) }

func (e *engine) catch(l *leg, tests selection, run result) {
	status := mutant.Timeout
	if !run.Stopped() {
		status = mutant.Caught
		e.caught.Store(l.Detector(), true)
	}
	l.candidate.verdict = mutant.Verdict{Status: status, Witness: run.Witness}
	l.candidate.kill = &kill{leg: l, tests: tests, testFailed: run.TestFailed}
}

// widen deals with a selection that is red even without the mutant. The step
// will be run again, with more tests or with all.
func (e *engine) widen(ctx context.Context, l *leg, tests selection, against *mutant.Witness) error {
	if test, ok := l.testOf(against); ok {
		if err := e.study(ctx, l.suite, test); err != nil {
			return err
		}
	}
	if l.complete(tests).equal(tests) {
		l.steps = []selection{nil}
	} else {
		l.steps = slices.Insert(l.steps, 0, tests)
	}
	return nil
}
