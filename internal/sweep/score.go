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
// nothing to score, gives no score at all.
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
	gate := &mutant.Gate{MinScore: minScore, Passed: score.Reaches(minScore)}
	for _, floor := range floors {
		judged := mutant.Floor{Path: floor.Path, MinScore: floor.MinScore}
		for _, m := range mutants {
			if floor.Covers(m.File) {
				judged.Score.Add(m.Status)
			}
		}
		judged.Passed = judged.Score.Reaches(floor.MinScore)
		gate.Passed = gate.Passed && judged.Passed
		gate.Floors = append(gate.Floors, judged)
	}
	return score, gate, nil
}
