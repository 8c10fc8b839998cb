package sweep

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/naysay/naysay/internal/mutant"
)

// A kill is usually confirmed on a few tests. An earlier test that was left out
// may set up state in which the witness passes, mutant or not. Only a run of the
// whole suite shows that, and one for every kill would cost as much as a sweep
// with no short cuts. So they are made as far as an allowance goes, the likeliest
// cases first. If one kill proves false, every kill of that suite gets such a run.
const (
	// The allowance is so many runs of all suites, or leastAllowance if that is more.
	allowedRuns    = 4
	leastAllowance = time.Second
	// If there are no more such kills than this, all get their run.
	fewKills = 12
)

// before returns the tests that come before a kill's witness in the whole suite, but not in its selection.
func (k *kill) before(witness int) selection {
	return slices.DeleteFunc(upTo(witness, witness), k.tests.has)
}

// A partialKill is one that has not been seen with all the tests before its witness.
type partialKill struct {
	*candidate
	// cost is that of the whole suite as far as the witness.
	cost time.Duration
	// rank is 0 if a test that was left out fires the mutant too, and otherwise 1.
	rank int
}

func partialKills(all []*candidate) (partial []partialKill) {
	for _, c := range all {
		if c.kill == nil || c.kill.tests == nil || c.kill.leg.redWhole {
			continue
		}
		s := c.kill.leg.suite
		witness, named := s.testOf(c.Witness)
		if !named {
			witness = len(s.tests) - 1
		}
		if left := c.kill.before(witness); len(left) > 0 {
			p := partialKill{c, s.cost(upTo(witness, witness)), 1}
			if s.firing[c.index].overlaps(left) {
				p.rank = 0
			}
			partial = append(partial, p)
		}
	}
	slices.SortStableFunc(partial, func(a, b partialKill) int { return cmp.Or(a.rank-b.rank, cmp.Compare(a.cost, b.cost)) })
	return partial
}

// confirmWhole runs whole suites with the mutants of partial kills, and judges again those that then pass.
func (e *engine) confirmWhole(ctx context.Context, all []*candidate) error {
	var allowance time.Duration
	for _, s := range e.suites {
		allowance += allowedRuns * s.elapsed
	}
	allowance = max(allowance, leastAllowance)
	for {
		partial := partialKills(all)
		runs, runCtx := errgroup.WithContext(ctx)
		for _, p := range partial {
			if l := p.kill.leg; e.NoGroups || l.hides || len(partial) <= fewKills || p.cost <= allowance {
				allowance -= p.cost
				runs.Go(func() error { return e.runWhole(runCtx, p.candidate) })
			}
		}
		if err := runs.Wait(); err != nil {
			return err
		}
		var reopened []*candidate
		for _, p := range partial {
			if l := p.kill.leg; l.whole {
				l.hides, reopened = true, append(reopened, p.candidate)
				e.reopen(p.candidate)
			}
		}
		if len(reopened) == 0 {
			return nil
		}
		if err := e.judge(ctx, reopened); err != nil {
			return err
		}
	}
}

// runWhole sets redWhole or whole on the leg of a kill.
func (e *engine) runWhole(ctx context.Context, c *candidate) error {
	defer e.renewFolder(c)
	l := c.kill.leg
	run, err := e.tryMutant(ctx, l, request{hasty: c.Witness.Kind == mutant.Hang})
	if err == nil {
		l.redWhole, l.whole = run.Red(), !run.Red()
	}
	return err
}
