// Package weave rewrites Go source so that one build holds every mutant, each
// behind the switch. It keeps every line where it was.
package weave

import (
	"bytes"
	"cmp"
	"go/scanner"
	"go/token"
	"slices"
	"strconv"
	"strings"
)

// Runtime is the name under which woven files import package woven.
const Runtime = "_naysay0"

// ID stands for the mutant's number in a patch's text. Go source cannot hold this byte.
const ID = "\x00"

// Call returns a call of a function of package woven, for the patch's own mutant.
func Call(function string, args ...string) string {
	return Open(function) + strings.Join(args, ", ") + ")"
}

// Open returns the start of such a call, up to the arguments after the first.
func Open(function string) string { return Runtime + "." + function + "(" + ID + ", " }

// Fire is the condition under which a mutant's edit is made.
const Fire = Runtime + ".Fire(" + ID + ")"

// A Patch is a part of a mutant's woven form. It wraps a range in Before and
// After, which leaves other mutants room inside; or, if Swap is set, it
// replaces the range by Before. Neither text may hold a line break.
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

// apply returns source with the patches made.
func apply(source []byte, mutants []Mutant) []byte {
	var all []insertion
	for _, m := range mutants {
		number := strings.NewReplacer(ID, strconv.Itoa(m.Number))
		for _, p := range m.Patches {
			span, order, before := p.End-p.Start, len(all), number.Replace(p.Before)
			switch {
			case p.Swap && span == 0:
				all = append(all, insertion{p.Start, 0, before, 1, 0, order})
			case p.Swap:
				before = withBreaks(before, bytes.Count(source[p.Start:p.End], []byte("\n")))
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

// withBreaks puts n line breaks into text, at the last place where they do not
// end a statement. If there is none, they follow it.
func withBreaks(text string, n int) string {
	if n == 0 {
		return text
	}
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, []byte(text), nil, 0)
	at := len(text)
	for pos, tok, literal := s.Scan(); tok != token.EOF; pos, tok, literal = s.Scan() {
		closes := slices.Contains([]token.Token{token.RPAREN, token.RBRACK, token.RBRACE, token.INC, token.DEC}, tok)
		if tok.IsOperator() && !closes && literal != "\n" {
			at = file.Offset(pos) + len(tok.String())
		}
	}
	return text[:at] + strings.Repeat("\n", n) + text[at:]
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

func (p Patch) clashes(q Patch) bool {
	if p.End <= q.Start || q.End <= p.Start {
		return false
	}
	return !p.holds(q) && !q.holds(p)
}

func (p Patch) holds(q Patch) bool { return !p.Swap && p.Start <= q.Start && q.End <= p.End }
