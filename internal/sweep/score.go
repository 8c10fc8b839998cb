package sweep

import (
	"cmp"
	"path"
	"slices"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/mutant"
)

// A Gate is the minimum that a score must reach, overall and in parts of the project.
type Gate struct {
	MinScore float64
	// Floors need only their Path and MinScore. Their paths are relative to the config's folder.
	// FromRoot is the path from that folder to the one that the mutants' paths are relative to.
	Floors   []mutant.Floor
	FromRoot string
}

// Score scores a finished sweep and checks it against the gate. It returns an error if a mutant has no
// verdict, or if there is nothing to score. Known mutants, which the ratchet lets pass, count against
// the score but not against the gate. Any other declared mutant that is not caught fails the gate,
// whatever the minimum.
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

// gated returns the score that the gate judges for some files. It leaves out known mutants.
func gated(mutants []*mutant.Mutant, covers func(file string) bool) (score mutant.Score) {
	for _, m := range mutants {
		if !m.Known && covers(m.File) {
			score.Add(m.Status)
		}
	}
	return score
}

// Sum fills in a finished sweep's score, gate and invariants. declared has the ids of the mutants that
// the config declares, in its order.
func Sum(r *mutant.Result, g Gate, declared []string) (err error) {
	r.Invariants = invariants(r.Mutants, declared)
	if r.Scope.Diff != nil && !slices.ContainsFunc(r.Mutants, func(m *mutant.Mutant) bool { return m.Status != mutant.Excluded }) {
		r.Score, r.Gate = &mutant.Score{}, &mutant.Gate{Passed: true, MinScore: g.MinScore}
		return nil
	}
	r.Score, r.Gate, err = Score(r.Mutants, g)
	return err
}

// invariants groups the declared mutants by the invariant that they break. One is guarded if all its mutants are caught.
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
