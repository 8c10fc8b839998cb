package mutant

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// maxOffset is larger than any file that a sweep reads. Offsets are bounded because reports allocate
// memory in proportion to them.
const maxOffset = 1 << 26

// Check validates a result that was read from a file. It returns an error if no sweep could have written
// it.
func (r *Result) Check() error {
	switch {
	case r.Mutants == nil:
		return errors.New(`it has no list of "mutants"`)
	case r.Valid && (r.Score == nil || r.Gate == nil || r.Invalid != nil):
		return errors.New("it is marked valid, but lacks its score or its gate, or gives a reason why it is invalid")
	case !r.Valid && (r.Invalid == nil || r.Score != nil):
		return errors.New("it is marked invalid, but gives no reason, or has a score")
	case r.Valid && !isFraction(r.Gate.MinScore):
		return errors.New("its gate's minimum is not from 0 to 1")
	case r.Valid && slices.ContainsFunc(r.Controls, func(c Control) bool { return !c.Passed }):
		return errors.New("it is marked valid, but a control did not pass")
	case r.Shard != nil && (r.Shard.Index < 1 || r.Shard.Index > r.Shard.Count):
		return fmt.Errorf("there is no shard %d of %d", r.Shard.Index, r.Shard.Count)
	case r.Shard != nil && (!isFraction(r.Shard.MinScore) || r.Valid && r.Shard.MinScore != r.Gate.MinScore):
		return errors.New("its shard's minimum is not from 0 to 1, or is not its gate's")
	}
	var score, gated Score
	seen := map[string]bool{}
	for i, m := range r.Mutants {
		if m == nil || m.ID == "" || seen[m.ID] {
			return fmt.Errorf("/mutants/%d has no id of its own", i)
		}
		if inconsistency := m.inconsistency(r.Valid); inconsistency != "" {
			return fmt.Errorf("/mutants/%d %s", i, inconsistency)
		}
		if m.Known && r.Shard != nil && !r.Shard.Asked.Ratchet {
			return fmt.Errorf("/mutants/%d is marked known, but the shard ran without --ratchet", i)
		}
		if seen[m.ID] = true; !m.Known {
			gated.Add(m.Status)
		}
		score.Add(m.Status)
	}
	switch {
	case !r.Valid:
	case score != *r.Score:
		return fmt.Errorf("its score is %d/%d, but its mutants add up to %d/%d", r.Score.Caught, r.Score.Scored, score.Caught, score.Scored)
	case r.Shard != nil:
	case score.Scored == 0 && r.Scope.Diff == nil:
		return errors.New("it is marked valid, but has scored no mutant")
	default:
		return r.Gate.check(score, gated)
	}
	return nil
}

func isFraction(x float64) bool { return 0 <= x && x <= 1 }

// Minimums decodes the min_score fields of a stored result as pointers. In a Result, a missing one would
// read as 0, which every score reaches.
type Minimums struct {
	Gate  *minimums `json:"gate"`
	Shard *minimums `json:"shard"`
}

type minimums struct {
	MinScore *float64   `json:"min_score"`
	Floors   []minimums `json:"floors"`
}

// Check names the first minimum that is missing or null, or returns nil.
func (m Minimums) Check() error { return cmp.Or(m.Gate.check("/gate"), m.Shard.check("/shard")) }

func (m *minimums) check(pointer string) (err error) {
	if m == nil {
		return nil
	}
	if m.MinScore == nil {
		return fmt.Errorf("%s/min_score is missing or null", pointer)
	}
	for i, floor := range m.Floors {
		err = cmp.Or(err, floor.check(fmt.Sprintf("%s/floors/%d", pointer, i)))
	}
	return err
}

// check verifies that the gate's verdict follows from the scores. score counts all mutants; gated leaves
// out those that the ratchet knows to be uncaught.
func (g *Gate) check(score, gated Score) error {
	for i, floor := range g.Floors {
		switch {
		case floor.Passed != floor.Score.Reaches(floor.MinScore):
			return fmt.Errorf("/gate/floors/%d has a verdict that its score does not give", i)
		case g.Passed && !floor.Passed:
			return fmt.Errorf("its gate is marked passed, but /gate/floors/%d is not", i)
		}
	}
	switch reached := gated.Reaches(g.MinScore); {
	case *cmp.Or(g.Ratchet, &score) != gated:
		return errors.New("its gate's ratchet is not what the mutants that are marked known leave")
	case g.Passed && len(g.Unguarded) > 0:
		return errors.New("its gate is marked passed, but names an invariant that is not guarded")
	case g.Passed && !reached:
		return errors.New("its gate is marked passed, but its mutants do not reach the minimum")
	case !g.Passed && reached && len(g.Unguarded) == 0 && !slices.ContainsFunc(g.Floors, func(floor Floor) bool { return !floor.Passed }):
		return errors.New("its gate is marked failed, but its mutants reach every minimum")
	}
	return nil
}

func (m *Mutant) inconsistency(judged bool) string {
	switch {
	case m.File == "" || m.Line < 1 || m.Col < 1 || m.Start < 0 || m.End < m.Start || m.End > maxOffset || max(m.Line, m.Col) > m.Start+1:
		return "has no place in a file"
	case !slices.Contains(Statuses, m.Status) && (judged || m.Status != ""):
		return "has no known status"
	case m.Witness == nil && (m.Status.For() || m.Status == Flaky):
		return "is " + string(m.Status) + ", but has no witness"
	case judged && m.Known && (!m.Status.Against() || m.Lost != nil):
		return "is marked known, which only an uncaught mutant that was not lost can be"
	case m.FiredByCount > 0 && len(m.FiredBy) == 0:
		return "counts tests that fired it, but names none"
	}
	return ""
}
