package mutant

import (
	"cmp"
	"slices"
)

// Worse orders mutants for a reader, the one to look at first in front: those that a change stopped catching,
// then by risk, and last those that the lock knows. Every report uses this one order.
func Worse(a, b *Mutant) int {
	last := func(x, y bool) int { return slices.Index([]bool{!x && y, x == y, true}, true) - 1 }
	return cmp.Or(last(a.Lost == nil, b.Lost == nil), last(a.Known, b.Known), b.Risk-a.Risk, last(a.Status == Unfired, b.Status == Unfired), Compare(a, b))
}

// WorstFirst returns some mutants in that order.
func WorstFirst(mutants []*Mutant) []*Mutant {
	return slices.SortedStableFunc(slices.Values(mutants), Worse)
}

// Checks groups mutants by the check that they belong to. The groups, and the mutants in each, are worst first.
func Checks(mutants []*Mutant) (all [][]*Mutant) {
	type check struct {
		file string
		line int
		id   string
	}
	index := map[check]int{}
	for _, m := range WorstFirst(mutants) {
		key := check{file: m.File, line: m.CheckLine}
		if m.CheckLine == 0 {
			key.id = m.ID
		}
		if _, seen := index[key]; !seen {
			index[key], all = len(all), append(all, nil)
		}
		all[index[key]] = append(all[index[key]], m)
	}
	return all
}
