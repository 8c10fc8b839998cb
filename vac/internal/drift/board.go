// Package drift derives what a model-drift board publishes from its stored runs.
// It judges nothing: its input has been checked, and its output is to be compared.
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
	// Floor is the least reliability of a run that the standings count. Version 0.1 has none.
	Floor *float64
}

// A Model is an entry of the board's registry. Its Label may be empty.
type Model struct{ ID, Label string }

// A Series is the runs on one model, oldest first.
type Series struct {
	ID     string
	Points []Point
}

// Mock reports whether the series is the board's own control.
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
