package sweep

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/naysay/naysay/internal/mutant"
)

// A kill is usually confirmed on a few tests. An earlier test that was left out might set up state in
// which the witness passes even with the mutant, and the ordinary run would then be green. Only a run
// of the whole suite shows that, but one for every kill would undo the gain of selecting tests. So
// such runs are made within a time allowance, the likeliest cases first. If one kill proves false, all
// kills of that suite get such a run.
const (
	// The allowance is the time of allowedRuns runs of all suites, and at least leastAllowance.
	allowedRuns    = 4
	leastAllowance = time.Second
	// Up to this many partial kills all get their run, whatever the allowance.
	fewKills = 12
)

// before returns the tests that precede the witness in the whole suite, but were left out of the kill's selection.
func (k *kill) before(witness int) selection {
	return slices.DeleteFunc(firstTests(witness+1), k.tests.has)
}

// A partialKill is a kill whose selection left out some of the tests that precede its witness.
type partialKill struct {
	*candidate
	// cost is the time that the whole suite takes up to and including the witness.
	cost time.Duration
	// rank is 0, which goes first, if a test that was left out also fires the mutant. Otherwise it is 1.
	rank int
}

func partialKills(all []*candidate) (partial []partialKill) {
	for _, c := range all {
		if c.kill == nil || c.kill.tests == nil || c.kill.search.failedWhole {
			continue
		}
		s := c.kill.search.suite
		witness, named := s.testOf(c.Witness)
		if !named {
			witness = len(s.tests) - 1
		}
		if left := c.kill.before(witness); len(left) > 0 {
			p := partialKill{c, s.cost(firstTests(witness + 1)), 1}
			if s.firing[c.index].overlaps(left) {
				p.rank = 0
			}
			partial = append(partial, p)
		}
	}
	slices.SortStableFunc(partial, func(a, b partialKill) int { return cmp.Or(a.rank-b.rank, cmp.Compare(a.cost, b.cost)) })
	return partial
}

// confirmWhole runs the whole suite with the mutants of partial kills. A kill whose run is green is
// taken back, and its mutant judged again.
func (e *engine) confirmWhole(ctx context.Context, all []*candidate) error {
	var allowance time.Duration
	for _, s := range e.suites {
		allowance += allowedRuns * s.elapsed
	}
	allowance = max(allowance, leastAllowance)
	for {
		partial := partialKills(all)
		var chosen []*candidate
		for _, p := range partial {
			search := p.kill.search
			if !e.NoGroups && !search.hidKill && len(partial) > fewKills && p.cost > allowance {
				continue
			}
			// A run that an earlier sweep made is charged too, so that the same kills are chosen as without it.
			if allowance -= p.cost; search.past[FailedWhole] == nil {
				chosen = append(chosen, p.candidate)
			}
		}
		if err := forAll(ctx, chosen, e.runWhole); err != nil {
			return err
		}
		var reopened []*candidate
		for _, p := range partial {
			if search := p.kill.search; search.passedWhole {
				search.hidKill, reopened = true, append(reopened, p.candidate)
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

// runWhole runs the whole suite with a killed mutant, and sets failedWhole or passedWhole on the search that killed it.
func (e *engine) runWhole(ctx context.Context, c *candidate) error {
	defer e.renewTempFolder(c)
	search := c.kill.search
	r := request{shortLimit: c.Witness.Kind == mutant.Hang}
	if witness, named := search.testOf(c.Witness); named && r.shortLimit {
		r.endsAfter = firstTests(witness + 1)
	}
	run, err := e.tryMutant(ctx, search, r)
	// If it was stopped in a later test, the witness has passed, and the rest needs its time.
	if err == nil && r.endsAfter != nil && run.Stopped() && len(search.upTo(run.Witness)) > len(r.endsAfter) {
		run, err = e.tryMutant(ctx, search, request{shortLimit: true})
	}
	if err == nil {
		search.failedWhole, search.passedWhole = run.Red(), !run.Red()
		if run.Red() {
			search.noteWhole(run)
			e.remember(c.index)
		}
	}
	return err
}
