package sweep

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// judge gives each of a batch its verdict. Every candidate has a goroutine
// that reads as its own story; the rooms decide whose trial runs when.
func (e *engine) judge(ctx context.Context, batch []*candidate) error {
	hunts, huntCtx := errgroup.WithContext(ctx)
	for _, c := range batch {
		hunts.Go(func() error {
			if err := e.hunt(huntCtx, c); err != nil {
				return err
			}
			e.noteTried(c)
			e.conclude(c)
			return nil
		})
	}
	if err := hunts.Wait(); err != nil {
		return err
	}
	if err := e.confirmSurvivors(ctx, batch); err != nil {
		return err
	}
	return e.confirmText(ctx, batch)
}

// hunt runs the tests that fired a mutant, cheapest first, until one catches it.
func (e *engine) hunt(ctx context.Context, c *candidate) error {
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
	for l := c.nextLeg(); l != nil && c.verdict.Status == ""; l = c.nextLeg() {
		if err := e.step(ctx, l); err != nil {
			return err
		}
	}
	return nil
}

// step takes a leg's next selection and runs it. Afterwards the candidate has
// its verdict, or the leg has moved on, or more is known of the suite and the
// selection is back in line.
func (e *engine) step(ctx context.Context, l *leg) error {
	// An ordinary run would not meet what an earlier step left behind.
	defer e.renewFolder(l.candidate)
	if l.candidate.flaky != nil {
		return e.insist(ctx, l)
	}
	tests := l.complete(l.steps[0])
	l.steps = l.steps[1:]
	first, err := e.tryMutant(ctx, l, request{selection: tests, hasty: true})
	if err == nil && first.Hung() {
		// Only the full limit tells a hang from a mutant that is merely slow.
		hasty := first
		if first, err = e.tryMutant(ctx, l, request{selection: tests}); err == nil {
			e.noteQueue(l, tests, hasty, first)
		}
	}
	if err != nil {
		return err
	}
	if first.Red() {
		e.noteTried(l.candidate) // its repeat may have a long wait for the machine, but will be quick
		return e.confirmKill(ctx, l, tests, first)
	}
	e.survive(l, tests, first)
	return nil
}

func (e *engine) noteTried(c *candidate) {
	if !c.tried {
		c.tried = true
		e.advance(1, 0)
	}
}

func (e *engine) renewFolder(c *candidate) {
	e.Executor.Discard(c.folder())
	c.folders++
}

// tryMutant runs a selection with the leg's mutant on.
func (e *engine) tryMutant(ctx context.Context, l *leg, r request) (result, error) {
	c := l.candidate
	r.Mutants, r.Edit, r.FailFast = []int{c.index}, l.edit, true
	r.alone, r.folder, r.priority = r.alone || l.shy, c.folder(), c.index
	run, err := e.try(ctx, l.suite, r)
	if err != nil {
		return run, err
	}
	if run.Stopped() {
		e.renewFolder(c) // the tests had no chance to tidy up
	}
	if e.OnOutput != nil {
		e.OnOutput(c.index, run.Output)
	}
	return run, nil
}

// fires reports whether the leg's mutant fired in a run, as far as can be told.
func (l *leg) fires(run result) bool { return l.edit == trial.Plain || run.Hits[l.candidate.index] > 0 }

// survive moves a leg on after a green run.
func (e *engine) survive(l *leg, tests selection, run result) {
	fired := l.fires(run)
	l.fired = l.fired || fired
	if fired && l.candidate.mask == nil && len(l.steps) == 0 {
		l.candidate.mask = e.maskIn(l, tests, run)
	}
	switch {
	case tests == nil && !fired && !run.alone:
		// A test may have given way to another trial, by skipping itself.
		l.steps, l.shy = []selection{nil}, true
	case tests == nil:
		l.steps, l.whole = nil, true
	case len(l.steps) == 0 && !fired:
		// It fires only after other tests have run.
		l.steps = []selection{nil}
	}
}

// maskIn returns the refusal that said no in a survivor's stead: it fired
// straight after the mutant, and more often than it does without it.
func (e *engine) maskIn(l *leg, tests selection, run result) *mutant.Mutant {
	for _, follower := range run.Followers {
		if run.Hits[follower] > l.hits(follower, tests) {
			return e.mutants[follower]
		}
	}
	return nil
}
