package trial

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/naysay/naysay/internal/sandbox/policy"
)

// A Footprint is the set of things that a run depended on: the functions that it entered, and the files and
// variables that it read. Each is a number, which only the [Tracer] understands.
type Footprint []uint64

// Add puts a number in the set.
func (f *Footprint) Add(n int) {
	if missing := n/64 + 1 - len(*f); missing > 0 {
		*f = append(*f, make([]uint64, missing)...)
	}
	(*f)[n/64] |= 1 << (n % 64)
}

// Union returns a new set with the numbers of both.
func (f Footprint) Union(other Footprint) Footprint {
	if len(f) < len(other) {
		f, other = other, f
	}
	both := slices.Clone(f)
	for i, word := range other {
		both[i] |= word
	}
	return both
}

// Overlaps reports whether some number is in both sets.
func (f Footprint) Overlaps(other Footprint) bool {
	for i := range min(len(f), len(other)) {
		if f[i]&other[i] != 0 {
			return true
		}
	}
	return false
}

// All yields the numbers, in order.
func (f Footprint) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range f {
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// A Tracer works out a run's footprint. It is called as the run ends, before the worker takes another trial.
type Tracer func(s Suite, tr Trial, reads policy.Reads, used Used) Footprint

// Used is what a suite knows of a run's footprint. The sandbox knows the rest.
type Used struct {
	// Units names the pieces of code that the run depended on (see [lang.Units]).
	Units []string
	// Variables has the environment variables that it may have read. It counts only if KnowsVariables is set.
	Variables      []string
	KnowsVariables bool
	// Served is set if the run relied on a process that was there before. It then depends on whatever that has read.
	Served bool
}
