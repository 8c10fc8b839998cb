package weave

import (
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/patch"
)

// Runtime is the name under which woven files import package woven, which holds the switch.
const Runtime = "_naysay0"

// ID stands for the mutant's number in a patch's text.
const ID = patch.ID

// A Mutant's woven form is made of Patches. For Go, a patch's text must hold no line break.
type (
	Patch  = patch.Patch
	Mutant = patch.Mutant
)

func apply(source []byte, mutants []Mutant) []byte { return patch.Apply(source, mutants, withBreaks) }

// Open returns the start of a call of a function in package woven, up to and including the comma
// after its first argument, which is the mutant's number.
func Open(function string) string { return Runtime + "." + function + "(" + ID + ", " }

// Fire is the text of a call that records that the mutant fired, and is true if the mutant is switched
// on.
const Fire = Runtime + ".Fire(" + ID + ")"

// withBreaks puts n line breaks into text, so that a patch which replaces several lines leaves line
// numbers as they were. They go after the last operator, where Go inserts no semicolon, or else at the
// end.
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
