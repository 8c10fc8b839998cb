package sweep

import (
	"cmp"
	"slices"

	"github.com/naysay/naysay/internal/mutant"
)

// conclude publishes a candidate's verdict, if it has earned one.
func (e *engine) conclude(c *candidate) {
	if c.Status != "" {
		return
	}
	if c.verdict.Status == "" {
		for _, l := range slices.Concat(c.legs, c.textLegs) {
			if !l.whole && !e.Quick {
				return
			}
		}
		c.verdict = e.uncaught(c)
	}
	c.Verdict = c.verdict
	e.stage.Release(c.index)
	e.advance(0, 1)
	m := e.mutants[c.index]
	if m.Verdict = e.trails[c.index].verdict(); m.Status != "" && e.OnVerdict != nil {
		e.OnVerdict(m)
	}
}

// A trail is one mutant's way through the detectors.
type trail struct{ candidates []*candidate }

// verdict sums up what the detectors have said so far: the first kill, or else,
// once all have spoken, the verdict that came nearest to one.
func (t *trail) verdict() mutant.Verdict {
	nearness := func(v mutant.Verdict) int {
		return slices.Index([]bool{v.Status == mutant.Flaky, v.Status == mutant.Survived, v.Reason != "", true}, true)
	}
	sum := mutant.Verdict{Status: mutant.Unfired}
	for _, c := range t.candidates {
		switch {
		case !c.Status.Against():
			return c.Verdict
		case nearness(c.Verdict) < nearness(sum):
			sum = c.Verdict
		case c.Status == mutant.Survived && sum.Status == mutant.Survived:
			names := slices.Concat(sum.FiredBy, c.FiredBy)
			sum.FiredBy, sum.FiredByCount = names[:min(len(names), firedByLimit)], sum.FiredByCount+c.FiredByCount
			sum.MaskedBy = cmp.Or(sum.MaskedBy, c.MaskedBy)
		}
	}
	return sum
}

// uncaught is the verdict on a mutant that no suite catches. An unfired one
// that got this far has had its trials, and says why its status is less sure.
func (e *engine) uncaught(c *candidate) mutant.Verdict {
	if c.flaky != nil {
		return mutant.Verdict{Status: mutant.Flaky, Witness: c.flaky}
	}
	if !e.build.Woven[c.index] {
		return c.survivor()
	}
	if len(c.legs) == 0 {
		return mutant.Verdict{Status: mutant.Unfired}
	}
	reason := "the tests pass with this edit, and no probe saw it fire; but the probes make a test fail, which may have stopped short of it"
	for _, l := range c.legs {
		_, inBaseline := l.firing[c.index]
		if l.blind || inBaseline && l.fired {
			return c.survivor()
		}
		if inBaseline {
			reason = "it fired in the baseline, but never in a trial: the tests do not fire it reliably"
		}
	}
	return mutant.Verdict{Status: mutant.Unfired, Reason: reason}
}

// firedByLimit is the number of tests that a survivor names.
const firedByLimit = 5

func (c *candidate) survivor() mutant.Verdict {
	v := mutant.Verdict{Status: mutant.Survived}
	for _, l := range c.legs {
		for _, test := range l.tests {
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
	}
	return v
}
