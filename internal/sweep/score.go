package sweep

import (
	"slices"

	"github.com/naysay/naysay/internal/mutant"
)

// A Floor is a least score for the files that Covers accepts.
type Floor struct {
	Path     string
	MinScore float64
	Covers   func(file string) bool
}

// Score scores a finished sweep and judges it. A mutant without a verdict, or
// nothing to score, gives no score at all. Known mutants count against the
// score, but not against the gate.
func Score(mutants []*mutant.Mutant, minScore float64, floors []Floor) (*mutant.Score, *mutant.Gate, error) {
	score := &mutant.Score{}
	for _, m := range mutants {
		if !slices.Contains(mutant.Statuses, m.Status) {
			return nil, nil, mutant.Invalidf(mutant.ToolFailed, "%s: the mutant %s got no verdict", m.Place(), m.ID)
		}
		score.Add(m.Status)
	}
	if score.Scored == 0 {
		return nil, nil, mutant.Invalidf(mutant.NoMutants, "all %d mutants are excluded or unviable, so nothing is left to score", len(mutants))
	}
	judged := gated(mutants, func(string) bool { return true })
	gate := &mutant.Gate{MinScore: minScore, Passed: judged.Reaches(minScore)}
	if judged != *score {
		gate.Ratchet = &judged
	}
	for _, floor := range floors {
		part := gated(mutants, floor.Covers)
		gate.Floors = append(gate.Floors, mutant.Floor{Path: floor.Path, MinScore: floor.MinScore, Score: part, Passed: part.Reaches(floor.MinScore)})
		gate.Passed = gate.Passed && part.Reaches(floor.MinScore)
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
