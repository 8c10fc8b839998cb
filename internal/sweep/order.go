package sweep

import (
	"context"
	"sync"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// This file deals with tests that depend on their order. A red selection says
// nothing of a mutant until the same selection has been green without it.

// controlRequest asks for a selection with no mutant and a clean temporary folder.
func (s *suite) controlRequest(tests selection, alone bool) request {
	return request{Trial: trial.Trial{Edit: s.edit()}, selection: tests, alone: alone, priority: -1}
}

// control returns the witness against a selection with no mutant, or nil if
// it is green. Each selection is tried once.
func (e *engine) control(ctx context.Context, s *suite, tests selection) (*mutant.Witness, error) {
	if tests == nil {
		return nil, nil // the baseline and the closing control vouch for the whole suite
	}
	key := s.key(tests)
	s.mu.Lock()
	run := s.controls[key]
	if run == nil {
		run = sync.OnceValues(func() (*mutant.Witness, error) {
			// A red from a collision only makes a selection grow, so no need to be alone.
			result, err := e.try(ctx, s, s.controlRequest(tests, false))
			if err != nil {
				return nil, err
			}
			if result.Red() {
				s.blame(result.Witness)
			}
			return result.Witness, nil
		})
		s.controls[key] = run
	}
	s.mu.Unlock()
	return run()
}

// testOf returns the top-level test that a witness names.
func (s *suite) testOf(w *mutant.Witness) (int, bool) {
	test, ok := s.byName[w.TopLevel()]
	return test, ok
}

// study finds out, once, which earlier tests a test needs in order to pass.
func (e *engine) study(ctx context.Context, s *suite, test int) error {
	s.mu.Lock()
	lesson := s.lessons[test]
	if lesson == nil {
		lesson = sync.OnceValue(func() error {
			needs, err := e.findNeeds(ctx, s, test)
			s.mu.Lock()
			defer s.mu.Unlock()
			s.needs[test] = needs
			return err
		})
		s.lessons[test] = lesson
	}
	s.mu.Unlock()
	return lesson()
}

// findNeeds bisects for the shortest run of first tests after which test
// passes. Usually the last of those is all that it needs.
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
		// It fails only after some other test, unless a third tidies up.
		return upTo(test, test), err
	}
	low, high := 1, test+1
	for low < high {
		if middle := (low + high) / 2; passes(upTo(middle, test)) {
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
	return upTo(low, test), err
}
