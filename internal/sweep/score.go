package sweep

import (
	"cmp"
	"path"
	"slices"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/mutant"
)

// A Gate is what a score is held to.
type Gate struct {
	MinScore float64
	// Floors need only their paths and minimums. Those paths start at the config's
	// folder, and FromRoot leads from there to where the mutants' do.
	Floors   []mutant.Floor
	FromRoot string
}

// Score scores a finished sweep and judges it. A mutant without a verdict, or
// nothing to score, gives no score at all. Known mutants count against the
// score, but not against the gate. Any other declared mutant that is not caught
// fails the gate, whatever its minimum.
func Score(mutants []*mutant.Mutant, g Gate) (*mutant.Score, *mutant.Gate, error) {
	score := &mutant.Score{}
	for _, m := range mutants {
		if !slices.Contains(mutant.Statuses, m.Status) {
			return nil, nil, mutant.Invalidf(mutant.ToolFailed, "%s: the mutant %s got no verdict", m.Place(), m.ID).
				WithHint("this is a fault in naysay; please report it, with the mutant's source")
		}
		score.Add(m.Status)
	}
	if score.Scored == 0 {
		return nil, nil, mutant.Invalidf(mutant.NoMutants, "all %d mutants are excluded or unviable, so nothing is left to score", len(mutants)).
			WithHint("take out an exclusion, or widen the patterns or --ops")
	}
	judged := gated(mutants, func(string) bool { return true })
	gate := &mutant.Gate{MinScore: g.MinScore, Passed: judged.Reaches(g.MinScore)}
	if judged != *score {
		gate.Ratchet = &judged
	}
	for _, floor := range g.Floors {
		floor.Score = gated(mutants, func(file string) bool { return config.Floor{Path: floor.Path}.Covers(path.Join(g.FromRoot, file)) })
		floor.Passed = floor.Score.Reaches(floor.MinScore)
		gate.Floors, gate.Passed = append(gate.Floors, floor), gate.Passed && floor.Passed
	}
	for _, m := range mutants {
		if m.Operator == mutant.DeclaredOperator && m.Status.Against() && !m.Known && !slices.Contains(gate.Unguarded, m.Invariant) {
			gate.Unguarded, gate.Passed = append(gate.Unguarded, m.Invariant), false
		}
	}
	return score, gate, nil
}

func gated(mutants []*mutant.Mutant, covers func(file string) bool) (score mutant.Score) {
	for _, m := range mutants {
		if !m.Known && covers(m.File) {
			score.Add(m.Status)
		}
	}
	return score
}

// Sum gives a finished sweep its score, its gate and its invariants. declared has the ids of those mutants, in the config's order.
func Sum(r *mutant.Result, g Gate, declared []string) (err error) {
	r.Invariants = invariants(r.Mutants, declared)
	if r.Scope.Diff != nil && !slices.ContainsFunc(r.Mutants, func(m *mutant.Mutant) bool { return m.Status != mutant.Excluded }) {
		r.Score, r.Gate = &mutant.Score{}, &mutant.Gate{Passed: true, MinScore: g.MinScore}
		return nil
	}
	r.Score, r.Gate, err = Score(r.Mutants, g)
	return err
}

func invariants(mutants []*mutant.Mutant, declared []string) (all []mutant.Invariant) {
	byID := map[string]*mutant.Mutant{}
	for _, m := range mutants {
		byID[m.ID] = m
	}
	for _, id := range declared {
		m := byID[id]
		if m == nil {
			continue
		}
		i := slices.IndexFunc(all, func(invariant mutant.Invariant) bool { return invariant.Name == m.Invariant })
		if i < 0 {
			i, all = len(all), append(all, mutant.Invariant{Name: m.Invariant, Guarded: true, Witnesses: []string{}})
		}
		invariant := &all[i]
		invariant.Mutants, invariant.Guarded = append(invariant.Mutants, m.ID), invariant.Guarded && m.Status.For()
		if m.Status.For() {
			if name := cmp.Or(m.Witness.Test, m.Witness.Suite); !slices.Contains(invariant.Witnesses, name) {
				invariant.Witnesses = append(invariant.Witnesses, name)
			}
		}
	}
	return all
}
