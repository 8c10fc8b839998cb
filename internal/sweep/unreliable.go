package sweep

import (
	"context"
	"slices"

	"github.com/naysay/naysay/internal/mutant"
)

// A test is unreliable once it has failed with no cause: without a mutant, or in a run that did not
// repeat. Among thousands of trials such a test will fail twice in a row by chance, so its kills, even
// the earlier ones, need more proof.
const (
	// A selection is stable if at most one of this many runs with no mutant is red.
	stabilityRuns = 8
	// extraReds is how many more times an unreliable test's kill must repeat.
	extraReds = 4
)

// A kill records which search and which selection caught a candidate.
type kill struct {
	search *suiteSearch
	tests  selection
	// rechecked is set once it has had the extra runs that an unreliable witness calls for.
	rechecked bool
	// testFailed is the TestFailed of the confirming run's outcome.
	testFailed bool
}

// markUnrepeated marks a witness as unreliable because its failure did not repeat.
func (s *suite) markUnrepeated(w *mutant.Witness) {
	if test, ok := s.testOf(w); ok {
		s.unreliable.LoadOrStore(test, false)
	}
}

// markFailsUnmutated marks a witness as unreliable because it failed with no mutant.
func (s *suite) markFailsUnmutated(w *mutant.Witness) {
	if test, ok := s.testOf(w); ok {
		s.unreliable.Store(test, true)
	}
}

// failsUnmutated reports whether a witness has been seen to fail with no mutant.
func (s *suite) failsUnmutated(w *mutant.Witness) bool {
	test, ok := s.testOf(w)
	unmutated, _ := s.unreliable.Load(test)
	return ok && unmutated == true
}

// isUnreliable reports whether a witness has been marked for either reason.
func (s *suite) isUnreliable(w *mutant.Witness) bool {
	test, ok := s.testOf(w)
	_, unreliable := s.unreliable.Load(test)
	return ok && unreliable
}

// isStable runs a selection several times, alone and with no mutant, and reports whether at most one
// run was red. It returns an error, which ends the sweep, if every run was red or if the whole suite
// is unstable.
func (e *engine) isStable(ctx context.Context, s *suite, tests selection) (bool, error) {
	var reds []*mutant.Witness
	for range stabilityRuns {
		run, err := e.try(ctx, s, s.controlRequest(tests, true))
		if err != nil {
			return false, err
		}
		if run.Red() {
			s.markFailsUnmutated(run.Witness)
			reds = append(reds, run.Witness)
		}
		if len(reds) > 1 && run.Stopped() {
			return false, e.failed(StillGreen, e.failsAfterBaseline(run.Witness)) // waiting for more hangs would only cost time
		}
	}
	switch {
	case len(reds) == stabilityRuns:
		return false, e.failed(StillGreen, e.failsAfterBaseline(reds[0]))
	case len(reds) > 1 && tests == nil:
		return false, e.failed(StillGreen, e.flakyBaseline(reds[0]))
	}
	return len(reds) <= 1, nil
}

// recheck asks for more proof of each kill whose witness is unreliable. Kills that fail it are taken
// back, and their mutants judged again.
func (e *engine) recheck(ctx context.Context, all []*candidate) error {
	var stable memo[bool] // by suite and selection
	for {
		err := forAll(ctx, slices.DeleteFunc(slices.Clone(all), (*candidate).needsNoRecheck), func(ctx context.Context, c *candidate) error {
			return e.recheckKill(ctx, c, &stable)
		})
		reopened := slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return c.Status != "" })
		if err != nil || len(reopened) == 0 {
			return err
		}
		if err := e.judge(ctx, reopened); err != nil {
			return err
		}
	}
}

func (c *candidate) needsNoRecheck() bool {
	return c.kill == nil || c.kill.rechecked || c.Status != mutant.Caught || !c.kill.search.isUnreliable(c.Witness)
}

// recheckKill takes a kill back unless its selection is stable and it repeats extraReds more times.
// stable remembers the selections that have been checked.
func (e *engine) recheckKill(ctx context.Context, c *candidate, stable *memo[bool]) error {
	search, tests := c.kill.search, c.kill.tests
	c.kill.rechecked = true
	confirmed, err := stable.do(search.tempName()+search.key(tests), func() (bool, error) { return e.isStable(ctx, search.suite, tests) })
	for i := 0; i < extraReds && confirmed && err == nil; i++ {
		var run result
		if run, err = e.tryMutant(ctx, search, request{selection: tests, exclusive: true}); err == nil && !run.Red() {
			confirmed, c.flaky = false, c.Witness
		}
		e.renewTempFolder(c)
	}
	switch {
	case err != nil:
	case confirmed:
		e.remember(c.index)
	default:
		e.reopen(c)
	}
	return err
}

// reopen takes a kill back. From then on, only a red of the whole suite counts in that search.
func (e *engine) reopen(c *candidate) {
	search := c.kill.search
	c.Verdict, c.verdict, c.kill = mutant.Verdict{}, mutant.Verdict{}, nil
	e.mutants[c.index].Verdict = mutant.Verdict{}
	search.steps, search.passedWhole, search.wholeOnly = []selection{nil}, false, true
	search.past, c.recalled = [PassedWhole + 1]*Past{}, false
	e.remember(c.index)
	e.advance(0, -1)
}
