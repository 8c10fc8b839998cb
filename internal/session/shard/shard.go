// Package shard divides a sweep among machines, and joins their results into the one that a single run would give.
package shard

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sweep"
)

// Share assigns the mutants to shards round-robin, and returns those of shard s and the rest. Neighbouring
// mutants cost about the same, so the shards take about the same time.
func Share(all []*mutant.Mutant, s *mutant.Shard) (own, others []*mutant.Mutant) {
	// Excluded mutants cost nothing, so they are assigned after all the others. next[excluded] is the
	// position of the next mutant of that kind.
	next := map[bool]int{}
	for _, m := range all {
		if m.Status != mutant.Excluded {
			next[true]++
		}
	}
	own = []*mutant.Mutant{}
	for _, m := range all {
		if excluded := m.Status == mutant.Excluded; next[excluded]%s.Count == s.Index-1 {
			own = append(own, m)
		} else {
			others = append(others, m)
		}
		next[m.Status == mutant.Excluded]++
	}
	return own, others
}

// Population returns a hash of the mutants' ids. It leaves out lost mutants (see mutant.Mutant.Lost),
// since those are known only after the trials.
func Population(all []*mutant.Mutant) string {
	var ids []string
	for _, m := range all {
		if m.Lost == nil {
			ids = append(ids, m.ID)
		}
	}
	slices.Sort(ids)
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", ids)))
}

func gateOf(s *mutant.Shard) sweep.Gate {
	return sweep.Gate{MinScore: s.MinScore, Floors: s.Floors, FromRoot: s.FromRoot}
}

// Sum sets a shard's score, from its own mutants only. Its gate fails only if the whole sweep would fail
// even with every mutant of the other shards caught.
func Sum(r *mutant.Result, others []*mutant.Mutant) error {
	if r.Scope.Diff == nil && !slices.ContainsFunc(r.Mutants, func(m *mutant.Mutant) bool { return m.Status != mutant.Excluded }) {
		return mutant.Invalidf(mutant.NoMutants, "shard %d of %d has no mutant to judge", r.Shard.Index, r.Shard.Count).
			WithHint("fewer shards would do; `naysay merge` takes this result all the same")
	}
	atBest := *r
	atBest.Mutants = slices.Clone(r.Mutants)
	for _, m := range others {
		if m.Status != mutant.Excluded {
			atBest.Mutants = append(atBest.Mutants, &mutant.Mutant{File: m.File, Verdict: mutant.Verdict{Status: mutant.Caught}})
		}
	}
	if err := sweep.Sum(&atBest, gateOf(r.Shard), nil); err != nil {
		return err
	}
	r.Score, r.Gate = &mutant.Score{}, &mutant.Gate{MinScore: r.Shard.MinScore, Passed: atBest.Gate.Passed, Unguarded: atBest.Gate.Unguarded}
	for _, m := range r.Mutants {
		r.Score.Add(m.Status)
	}
	return nil
}
