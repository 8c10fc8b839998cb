package main

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// A mutant is one entry of naysay's JSON. It is declared anew, from the
// documented format, so that a change to that format shows up here.
type mutant struct {
	ID          string `json:"id"`
	File        string `json:"file"`
	Line        int    `json:"line"`
	Col         int    `json:"col"`
	Start       int    `json:"start"`
	End         int    `json:"end"`
	Original    string `json:"original"`
	Replacement string `json:"replacement"`
	Operator    string `json:"operator"`
	Status      string `json:"status"`
}

func (m mutant) String() string {
	return fmt.Sprintf("%s:%d:%d %s %s", m.File, m.Line, m.Col, m.Operator, m.ID)
}

// executed reports whether m's status took a run of the tests.
func (m mutant) executed() bool {
	return slices.Contains([]string{"caught", "timeout", "survived", "flaky"}, m.Status)
}

// key identifies the edit within a scope, whatever naysay calls it.
func (m mutant) key(scope string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %d %d %q", scope, m.File, m.Start, m.End, m.Replacement)))
}

// apply returns the mutated file. An edit that did not happen must never get an answer.
func (m mutant) apply(source tree) ([]byte, error) {
	file, ok := source[m.File]
	if !ok || !file.mode.IsRegular() {
		return nil, fmt.Errorf("%v: the subject has no such file", m)
	}
	if m.Start < 0 || m.End < m.Start || m.End > len(file.data) {
		return nil, fmt.Errorf("%v: bytes %d:%d are not in the file", m, m.Start, m.End)
	}
	if found := string(file.data[m.Start:m.End]); found != m.Original {
		return nil, fmt.Errorf("%v: bytes %d:%d hold %q, not the original %q", m, m.Start, m.End, found, m.Original)
	}
	if m.Replacement == m.Original {
		return nil, fmt.Errorf("%v: the replacement changes nothing", m)
	}
	return slices.Concat(file.data[:m.Start], []byte(m.Replacement), file.data[m.End:]), nil
}

// sample keeps n mutants, in order; zero keeps all. It ranks them by hash
// rather than shuffling, so that a sample, and with it the memo, stays mostly
// the same when an operator is added.
func sample(mutants []mutant, n int, seed uint64) []mutant {
	if n == 0 || n >= len(mutants) {
		return mutants
	}
	ranks, order := make([]string, len(mutants)), make([]int, len(mutants))
	for i, m := range mutants {
		ranks[i], order[i] = m.key(fmt.Sprint(seed)), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return strings.Compare(ranks[a], ranks[b]) })
	slices.Sort(order[:n])
	var chosen []mutant
	for _, i := range order[:n] {
		chosen = append(chosen, mutants[i])
	}
	return chosen
}
