package sweep

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/scratch"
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
			e.advance(1, 0)
			e.conclude(c)
			return nil
		})
	}
	if err := hunts.Wait(); err != nil {
		return err
	}
	return e.confirmSurvivors(ctx, batch)
}

// hunt runs the tests that fired a mutant, cheapest first, until one catches it.
func (e *engine) hunt(ctx context.Context, c *candidate) error {
	if !e.build.Woven[c.index] {
		room, err := e.rooms.enter(ctx, false, c.index)
		if err != nil {
			return err
		}
		complaint, err := e.stage.Viable(ctx, c.index, Plain)
		e.rooms.leave(room)
		if err != nil {
			return err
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

// step runs a leg's next selection. Afterwards the candidate has its verdict,
// or the leg has moved on, or more is known of the suite and the step stands.
func (e *engine) step(ctx context.Context, l *leg) error {
	tests := l.complete(l.steps[0])
	first, err := e.trial(ctx, l, request{selection: tests, hasty: true})
	if err == nil && first.hung() {
		// Only the full limit tells a hang from a mutant that is merely slow.
		first, err = e.trial(ctx, l, request{selection: tests})
	}
	if err != nil {
		return err
	}
	if first.red() {
		return e.confirmKill(ctx, l, tests, first)
	}
	e.survive(l, tests, first)
	return nil
}

// trial runs a selection with the leg's mutant on.
func (e *engine) trial(ctx context.Context, l *leg, r request) (result, error) {
	c := l.candidate
	r.Mutants, r.Edit, r.FailFast = []int{c.index}, l.edit, true
	r.alone, r.owner, r.priority = r.alone || l.shy, c.owner(), c.index
	run, err := e.try(ctx, l.suite, r)
	if err == nil && e.OnOutput != nil {
		e.OnOutput(c.index, run.Output)
	}
	return run, err
}

// fires reports whether the leg's mutant fired in a run, as far as can be told.
func (l *leg) fires(run result) bool { return l.edit == Plain || run.Hits[l.candidate.index] > 0 }

// survive moves a leg on after a green run.
func (e *engine) survive(l *leg, tests selection, run result) {
	fired := l.fires(run)
	l.fired = l.fired || fired
	l.steps = l.steps[1:]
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

// firedByLimit is the number of tests that a survivor names.
const firedByLimit = 5

// conclude publishes a candidate's verdict, if it has earned one.
func (e *engine) conclude(c *candidate) {
	if c.Status != "" {
		return
	}
	if c.verdict.Status == "" {
		for _, l := range c.legs {
			if !l.whole {
				return
			}
		}
		c.verdict = c.survivor()
	}
	c.Verdict = c.verdict
	e.stage.Release(c.index)
	_ = scratch.Remove(e.tempDir(c.owner())) // whatever stays goes with the sweep's folder
	e.advance(0, 1)
}

func (c *candidate) survivor() mutant.Verdict {
	v := mutant.Verdict{Status: mutant.Survived}
	fired := len(c.legs) == 0
	for _, l := range c.legs {
		fired = fired || l.fired
		for _, test := range l.tests {
			if test.Hits[c.index] == 0 {
				continue
			}
			if v.FiredByCount++; v.FiredByCount <= firedByLimit {
				v.FiredBy = append(v.FiredBy, test.Name)
			}
		}
	}
	if !fired {
		return mutant.Verdict{Status: mutant.Unfired, Reason: "it fired in the baseline, but never in a trial: the tests do not fire it reliably"}
	}
	if c.mask != nil {
		v.MaskedBy = c.mask.Ref()
	}
	return v
}
