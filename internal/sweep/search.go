package sweep

import (
	"context"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// judge gives each candidate of a batch its verdict. Each searches for a kill in a goroutine of its
// own, and the executor decides whose trial runs when.
func (e *engine) judge(ctx context.Context, batch []*candidate) error {
	if err := forAll(ctx, batch, e.searchForKill); err != nil {
		return err
	}
	if err := e.confirmSurvivors(ctx, batch); err != nil {
		return err
	}
	return e.confirmText(ctx, batch)
}

// searchForKill runs the tests that fired a mutant, cheapest first, until one catches it. A mutant
// that is not woven is first checked to build.
func (e *engine) searchForKill(ctx context.Context, c *candidate) error {
	if !e.build.Woven[c.index] {
		var complaint string
		err := e.Executor.WithWorker(ctx, c.index, func(*trial.Worker) (err error) {
			complaint, err = e.stage.Viable(ctx, c.index, trial.Plain)
			return err
		})
		if err != nil {
			return err
		}
		if complaint != "" && c.Operator == mutant.DeclaredOperator {
			return mutant.Invalidf(mutant.DeclaredMismatch, "%s: the mutant declared for %q does not build", c.Place(), c.Invariant).
				WithHint("an edit must leave variables and imports used: try `false && (…)` or `true || (…)`").WithOutput(complaint).About(c.Mutant)
		}
		if complaint != "" {
			c.verdict = mutant.Verdict{Status: mutant.Unviable, Reason: complaint}
		}
	}
	if err := e.followLeads(ctx, c); err != nil {
		return err
	}
	for search := c.nextSearch(); search != nil && c.verdict.Status == ""; search = c.nextSearch() {
		if err := e.step(ctx, search); err != nil {
			return err
		}
	}
	e.noteTried(c)
	e.conclude(c)
	return nil
}

// followLeads tries the quick ways to a verdict. It does so only for a candidate's first search.
func (e *engine) followLeads(ctx context.Context, c *candidate) error {
	if c.tried || c.verdict.Status != "" {
		return nil
	}
	err := e.recall(ctx, c)
	for _, search := range c.searches {
		if err == nil && c.verdict.Status == "" && c.flaky == nil {
			err = e.searchWarm(ctx, search)
		}
	}
	return err
}

// step runs a search's next selection. Afterwards either the candidate has its verdict, or the search
// has moved on, or the selection is queued again with other tests that it turned out to need.
func (e *engine) step(ctx context.Context, search *suiteSearch) error {
	// The next step gets an empty temporary folder, as an ordinary run would.
	defer e.renewTempFolder(search.candidate)
	if search.candidate.flaky != nil {
		return e.retryFlaky(ctx, search)
	}
	tests := search.complete(search.steps[0])
	search.steps = search.steps[1:]
	// If trials are not isolated, one may only be waiting for another. A short limit finds that out sooner.
	first, err := e.tryMutant(ctx, search, request{selection: tests, shortLimit: !search.isolated})
	if err == nil && first.Hung() && !search.isolated {
		// Only the full limit tells a hang from a mutant that is merely slow.
		shortLimit := first
		if first, err = e.tryMutant(ctx, search, request{selection: tests}); err == nil {
			e.noteWaiting(search, tests, shortLimit, first)
		}
	}
	if err != nil {
		return err
	}
	if first.Red() {
		e.noteTried(search.candidate) // the repeat may wait long for its turn, but is little work
		return e.confirmKill(ctx, search, tests, first)
	}
	e.recordGreen(search, tests, first)
	return nil
}

// noteTried counts a candidate's search as finished, for the progress display.
func (e *engine) noteTried(c *candidate) {
	if !c.tried {
		c.tried = true
		e.advance(1, 0)
	}
}

// renewTempFolder gives the candidate's next trial an empty temporary folder.
func (e *engine) renewTempFolder(c *candidate) {
	e.Executor.Discard(c.tempName())
	c.tempFolders++
}

// tryMutant runs a selection with the search's mutant on.
func (e *engine) tryMutant(ctx context.Context, search *suiteSearch, r request) (result, error) {
	c := search.candidate
	r.Mutants, r.Edit, r.FailFast = []int{c.index}, search.edit, true
	r.exclusive, r.tempName, r.priority = r.exclusive || search.exclusive, c.tempName(), c.index
	run, err := e.try(ctx, search.suite, r)
	if err != nil {
		return run, err
	}
	if run.Stopped() {
		e.renewTempFolder(c) // the tests were killed before they could clean up
	}
	if e.OnOutput != nil && !r.Warm {
		e.OnOutput(c.index, run.Output)
	}
	return run, nil
}

// fires reports whether the search's mutant fired in a run. A plain edit has no probe, and is assumed to.
func (search *suiteSearch) fires(run result) bool {
	return search.edit == trial.Plain || run.Hits[search.candidate.index] > 0
}

// recordGreen updates a search after a green run, and adds a step if that run proved too little.
func (e *engine) recordGreen(search *suiteSearch, tests selection, run result) {
	fired := search.fires(run)
	search.fired = search.fired || fired
	search.noteGreen(tests, run)
	if fired && search.candidate.mask == nil && len(search.steps) == 0 {
		search.candidate.mask = e.maskIn(search, tests, run)
	}
	switch {
	case tests == nil && !fired && !run.alone && !run.Isolated:
		// The mutant did not fire. A test may have skipped itself because another trial held its port,
		// so try again alone.
		search.steps, search.exclusive = []selection{nil}, true
	case tests == nil:
		search.steps, search.passedWhole = nil, true
	case len(search.steps) == 0 && !fired:
		// The mutant did not fire, perhaps because it does so only after other tests have run.
		search.steps = []selection{nil}
	}
}

// maskIn returns the refusal that masked a survivor by rejecting the input in its place, or nil. That
// is one which fired straight after the mutant, and more often than in the baseline.
func (e *engine) maskIn(search *suiteSearch, tests selection, run result) *mutant.Mutant {
	for _, follower := range run.Followers {
		if run.Hits[follower] > search.hits(follower, tests) {
			return e.mutants[follower]
		}
	}
	return nil
}
