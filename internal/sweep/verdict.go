package sweep

import (
	"cmp"
	"slices"

	"github.com/naysay/naysay/internal/mutant"
)

// conclude makes a candidate's verdict final, if it is caught or unviable or has passed all the runs
// that it needs. It then updates the mutant's own verdict.
func (e *engine) conclude(c *candidate) {
	if c.Status != "" {
		return
	}
	if c.verdict.Status == "" {
		for _, search := range slices.Concat(c.searches, c.textSearches) {
			if !search.passedWhole && !e.Quick {
				return
			}
		}
		c.verdict = e.uncaught(c)
	}
	c.Verdict = c.verdict
	e.stage.Release(c.index)
	e.remember(c.index)
	e.advance(0, 1)
	m := e.mutants[c.index]
	if m.Verdict = combinedVerdict(e.byMutant[c.index]); m.Status != "" {
		m.Blocked = e.blocked.ofMutant(c.index)
	}
}

// combinedVerdict merges what the detectors have said about one mutant. It returns the first kill, or
// no verdict if a detector has yet to finish. If none caught it, flaky outranks survived, which
// outranks unfired.
func combinedVerdict(candidates []*candidate) mutant.Verdict {
	rank := func(v mutant.Verdict) int {
		return slices.Index([]bool{v.Status == mutant.Flaky, v.Status == mutant.Survived, v.Reason != "", true}, true)
	}
	sum := mutant.Verdict{Status: mutant.Unfired}
	for _, c := range candidates {
		switch {
		case !c.Status.Against():
			return c.Verdict
		case rank(c.Verdict) < rank(sum):
			sum = c.Verdict
		case c.Status == mutant.Survived && sum.Status == mutant.Survived:
			names := slices.Concat(sum.FiredBy, c.FiredBy)
			sum.FiredBy, sum.FiredByCount = names[:min(len(names), firedByLimit)], sum.FiredByCount+c.FiredByCount
			sum.MaskedBy = cmp.Or(sum.MaskedBy, c.MaskedBy)
		}
	}
	return sum
}

// uncaught returns the verdict on a mutant that no suite caught. If it had trials but was not seen to
// fire in them, it is unfired, with a reason that says why that is uncertain.
func (e *engine) uncaught(c *candidate) mutant.Verdict {
	if c.flaky != nil {
		return mutant.Verdict{Status: mutant.Flaky, Witness: c.flaky}
	}
	if !e.build.Woven[c.index] {
		return e.survivor(c)
	}
	if len(c.searches) == 0 {
		return mutant.Verdict{Status: mutant.Unfired}
	}
	reason := "the tests pass with this edit, and no probe saw it fire; but the probes make a test fail, which may have stopped short of it"
	for _, search := range c.searches {
		_, inBaseline := search.firing[c.index]
		if search.noProbes || inBaseline && search.fired {
			return e.survivor(c)
		}
		if inBaseline {
			reason = "it fired in the baseline, but never in a trial: the tests do not fire it reliably"
		}
	}
	return mutant.Verdict{Status: mutant.Unfired, Reason: reason}
}

// firedByLimit is the most tests that a survivor's verdict lists by name. The HTML report can search and list
// only those, but a result must not grow with the product of its survivors and its tests.
const firedByLimit = 200

func (e *engine) survivor(c *candidate) mutant.Verdict {
	v := mutant.Verdict{Status: mutant.Survived}
	for _, search := range c.searches {
		for _, test := range search.tests {
			if test.Hits[c.index] == 0 {
				continue
			}
			if v.FiredByCount++; v.FiredByCount <= firedByLimit {
				v.FiredBy = append(v.FiredBy, test.Name)
			}
		}
	}
	if c.mask != nil {
		v.MaskedBy = c.mask.Ref()
		v.MaskedBy.SameError = mutant.SameError(e.mutants[c.index], c.mask)
	}
	return v
}
