// Package drift computes what a model-drift board should publish, from its stored runs. It refuses
// nothing: the caller validates the input, and compares the output with the bundle.
package drift

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// A Board is a suite, and its runs on some models.
type Board struct {
	Suite  string
	Tasks  int
	Models []Model
	Series []Series
	// Floor is the minimum reliability for a run to count in the standings. It is nil in version 0.1.
	Floor *float64
}

// A Model is an entry of the board's registry. Its Label may be empty.
type Model struct{ ID, Label string }

// A Series is the runs on one model, oldest first.
type Series struct {
	ID     string
	Points []Point
}

// Mock reports whether the series is the board's control: a mock model that must pass every task.
func (s Series) Mock() bool { return strings.HasPrefix(s.ID, "mock:") }

// A Point is one run.
type Point struct {
	Time                  string
	Accuracy, Reliability float64
	Spread                *float64
	// Graded is 0 if the run does not say.
	Graded float64
	// HasFails is set if the run says which tasks failed.
	HasFails bool
	Fails    []string
}

func (p Point) day() string {
	runes := []rune(p.Time)
	return string(runes[:min(len(runes), len("2006-01-02"))])
}

// Coherent reports whether the accuracy is the share of graded tasks that did not fail, to three places.
func (p Point) Coherent(tasks int) bool {
	failed := len(slices.Compact(slices.Sorted(slices.Values(p.Fails))))
	return math.Abs(1-float64(failed)/cmp.Or(p.Graded, float64(tasks))-p.Accuracy) < 1e-3
}

func (b *Board) qualifies(p Point) bool { return b.Floor == nil || p.Reliability >= *b.Floor }
