package sweep

import (
	"context"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// This file handles tests that depend on other tests having run. Such a test fails in a selection that
// lacks those, with or without a mutant. So a red selection is no kill until the same selection has
// been green with no mutant.

// controlRequest asks for a selection with no mutant and a clean temporary folder.
func (s *suite) controlRequest(tests selection, exclusive bool) request {
	return request{Trial: trial.Trial{Edit: s.edit()}, selection: tests, exclusive: exclusive, priority: -1}
}

// control runs a selection with no mutant, and returns the witness if it is red, or else nil. The answer is remembered.
func (e *engine) control(ctx context.Context, s *suite, tests selection) (*mutant.Witness, error) {
	if tests == nil {
		return nil, nil // the baseline and the still-green control cover the whole suite
	}
	return s.controls.do(s.key(tests), func() (*mutant.Witness, error) {
		if e.History != nil {
			if holding, _ := e.History.Recall(s.controlTopic(tests)); len(holding) > 0 {
				e.History.Remember(s.controlTopic(tests), holding)
				return nil, nil
			}
		}
		// This need not be exclusive: if a collision turns it red, the selection only grows.
		run, err := e.try(ctx, s, s.controlRequest(tests, false))
		if err != nil {
			return nil, err
		}
		if !run.Red() {
			if e.History != nil {
				e.History.Remember(s.controlTopic(tests), []Past{{Showed: PassedAlone, Footprint: run.Footprint}})
			}
			return nil, nil
		}
		s.markFailsUnmutated(run.Witness)
		return run.Witness, nil
	})
}

// testOf returns the index of the top-level test that a witness names, and whether there is one.
func (s *suite) testOf(w *mutant.Witness) (int, bool) {
	test, ok := s.byName[w.TopLevel()]
	return test, ok
}

// learnDependencies finds out, once for each test, which earlier tests it needs in order to pass.
func (e *engine) learnDependencies(ctx context.Context, s *suite, test int) error {
	_, err := s.dependencies.do(test, func() (selection, error) {
		needs, err := e.findNeeds(ctx, s, test)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.needs[test] = needs
		return needs, err
	})
	return err
}

// findNeeds returns a small selection in which a test passes, or nil if only the whole suite will do.
// It bisects for the shortest prefix of the suite after which the test passes, and then tries whether
// the last test of that prefix is enough.
func (e *engine) findNeeds(ctx context.Context, s *suite, test int) (selection, error) {
	var err error
	passes := func(tests selection) bool {
		var red *mutant.Witness
		if err == nil {
			red, err = e.control(ctx, s, tests)
		}
		return red == nil
	}
	if passes(selection{test}) {
		// It passes by itself. So another test breaks it, and a third normally cleans up in between:
		// keep all that come before it.
		return firstTests(test + 1), err
	}
	low, high := 1, test+1
	for low < high {
		if middle := (low + high) / 2; passes(append(firstTests(middle), test)) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	if low > test {
		return nil, err
	}
	if pair := (selection{low - 1, test}); passes(pair) {
		return pair, err
	}
	return append(firstTests(low), test), err
}
