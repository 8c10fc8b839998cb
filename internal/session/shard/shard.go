// Package shard divides a sweep among machines, and joins their results into the one that a single run would give.
package shard

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sweep"
)

// Share deals out mutants in their order, like cards, and returns one shard's and the rest.
// So each gets its part of every file, and neighbours cost much the same.
func Share(all []*mutant.Mutant, s *mutant.Shard) (own, others []*mutant.Mutant) {
	// Excluded ones cost nothing, so they are dealt last.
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

// Population returns the digest of some mutants, less any that a change has lost, since only trials find those.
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

// Sum gives a shard the score of its own mutants. Its gate fails only if
// the whole sweep's must, though every mutant of the others were caught.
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
