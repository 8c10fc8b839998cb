// Package patch puts the woven forms of many mutants into one file, in any language.
package patch

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// ID is the placeholder for the mutant's number in a patch's text. Source files do not hold this byte.
const ID = "\x00"

// A Patch is one piece of a mutant's woven form. It puts Before and After around a range, so that other
// mutants can still patch inside it. If Swap is set, it replaces the range with Before instead.
type Patch struct {
	Start, End    int
	Before, After string
	Swap          bool
}

// A Mutant is the patches that weave one mutant in.
type Mutant struct {
	Number  int
	Patches []Patch
}

// An insertion is one end of a patch.
type insertion struct {
	at, skip int
	text     string
	// At one offset, wraps close from the inside out and then open from the outside in.
	phase, span, order int
}

// Apply returns source with the patches made. If two patches wrap the same range, the earlier is the outer.
// keep may be nil. Otherwise it is called to give a swap's text as many line breaks as the range had, so
// that no line moves.
func Apply(source []byte, mutants []Mutant, keep func(text string, breaks int) string) []byte {
	var all []insertion
	for _, m := range mutants {
		number := strings.NewReplacer(ID, strconv.Itoa(m.Number))
		for _, p := range m.Patches {
			span, order, before := p.End-p.Start, len(all), number.Replace(p.Before)
			switch {
			case p.Swap && span == 0:
				all = append(all, insertion{p.Start, 0, before, 1, 0, order})
			case p.Swap:
				if keep != nil {
					before = keep(before, bytes.Count(source[p.Start:p.End], []byte("\n")))
				}
				all = append(all, insertion{p.Start, span, before, 3, 0, order})
			case span == 0:
				all = append(all, insertion{p.Start, 0, before + number.Replace(p.After), 1, 0, order})
			default:
				all = append(all, insertion{p.Start, 0, before, 2, -span, order}, insertion{p.End, 0, number.Replace(p.After), 0, span, -order})
			}
		}
	}
	slices.SortFunc(all, func(a, b insertion) int {
		return cmp.Or(a.at-b.at, a.phase-b.phase, a.span-b.span, a.order-b.order)
	})
	var woven []byte
	done := 0
	for _, in := range all {
		woven = append(append(woven, source[done:in.at]...), in.text...)
		done = in.at + in.skip
	}
	return append(woven, source[done:]...)
}

// Compatible returns the mutants that can be woven together, preferring the
// earlier. Two cannot if one swaps out text that the other patches, or if
// their wraps cross.
func Compatible(mutants []Mutant) []Mutant {
	var kept []Mutant
	var patches []Patch
	for _, m := range mutants {
		if !slices.ContainsFunc(m.Patches, func(p Patch) bool { return slices.ContainsFunc(patches, p.clashes) }) {
			kept, patches = append(kept, m), append(patches, m.Patches...)
		}
	}
	return kept
}

// Fits reports whether a patch can be made together with those of some mutants.
func Fits(p Patch, mutants []Mutant) bool {
	return !slices.ContainsFunc(mutants, func(m Mutant) bool { return slices.ContainsFunc(m.Patches, p.clashes) })
}

func (p Patch) clashes(q Patch) bool {
	if p.End <= q.Start || q.End <= p.Start {
		return false
	}
	return !p.holds(q) && !q.holds(p)
}

func (p Patch) holds(q Patch) bool { return !p.Swap && p.Start <= q.Start && q.End <= p.End }
