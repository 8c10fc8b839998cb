package sweep_test

import (
	"slices"
	"testing"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sweep"
)

// judged returns mutants with these statuses, each in a file named after its status. The caught, flaky
// and excluded ones are in the folder "half", whose score is therefore 50%.
func judged(statuses ...mutant.Status) (all []*mutant.Mutant) {
	for _, status := range statuses {
		all = append(all, &mutant.Mutant{File: map[bool]string{true: "half/"}[status == "caught" || status == "flaky" || status == "excluded"] + string(status), Verdict: mutant.Verdict{Status: status}})
	}
	return all
}

func TestScore(t *testing.T) {
	floor := func(min float64, path string) []mutant.Floor {
		return []mutant.Floor{{Path: "sub/" + path, MinScore: min}}
	}
	for name, c := range map[string]struct {
		min    float64
		floors []mutant.Floor
		passed bool
		want   []mutant.Floor
	}{
		"at the gate":    {min: 0.4, passed: true},
		"under the gate": {min: 0.41},
		"at a floor": {0, floor(0.5, "half"), true,
			[]mutant.Floor{{Path: "sub/half", MinScore: 0.5, Score: mutant.Score{Caught: 1, Scored: 2}, Passed: true}}},
		"under a floor": {0, floor(0.1, "unfired"), false,
			[]mutant.Floor{{Path: "sub/unfired", MinScore: 0.1, Score: mutant.Score{Scored: 1}}}},
		"a floor does not excuse the gate": {1, floor(1, "timeout"), false,
			[]mutant.Floor{{Path: "sub/timeout", MinScore: 1, Score: mutant.Score{Caught: 1, Scored: 1}, Passed: true}}},
	} {
		t.Run(name, func(t *testing.T) {
			score, gate, err := sweep.Score(judged(mutant.Statuses...), sweep.Gate{MinScore: c.min, Floors: c.floors, FromRoot: "sub"})
			if err != nil || *score != (mutant.Score{Caught: 2, Scored: 5}) {
				t.Fatalf("got score %v and error %v", score, err)
			}
			if gate.Passed != c.passed || gate.MinScore != c.min || !slices.Equal(gate.Floors, c.want) {
				t.Errorf("got gate %+v", gate)
			}
		})
	}
}

func TestScoreRefuses(t *testing.T) {
	for name, c := range map[string]struct {
		mutants []*mutant.Mutant
		reason  mutant.Reason
		detail  string
	}{
		"no verdict":        {judged(caught, ""), mutant.ToolFailed, "got no verdict"},
		"an unknown status": {judged(caught, "killed"), mutant.ToolFailed, "got no verdict"},
		"nothing to score":  {judged(mutant.Excluded, mutant.Unviable), mutant.NoMutants, "all 2 mutants"},
		"no mutants":        {nil, mutant.NoMutants, "nothing is left to score"},
	} {
		t.Run(name, func(t *testing.T) {
			score, gate, err := sweep.Score(c.mutants, sweep.Gate{})
			(&swept{score: score, err: err}).wantRefusal(t, c.reason, "", c.detail)
			if gate != nil {
				t.Errorf("got gate %+v", gate)
			}
		})
	}
}
