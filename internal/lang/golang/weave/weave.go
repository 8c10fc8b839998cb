// Package weave rewrites Go source so that one build holds every mutant, each
// behind the switch. It keeps every line where it was.
package weave

import (
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/patch"
)

// Runtime is the name under which woven files import package woven.
const Runtime = "_naysay0"

// ID stands for the mutant's number in a patch's text.
const ID = patch.ID

// The parts of a woven form. In Go, a patch's text holds no line break.
type (
	Patch  = patch.Patch
	Mutant = patch.Mutant
)

func apply(source []byte, mutants []Mutant) []byte { return patch.Apply(source, mutants, withBreaks) }

// Call returns a call of a function of package woven, for the patch's own mutant.
func Call(function string, args ...string) string {
	return Open(function) + strings.Join(args, ", ") + ")"
}

// Open returns the start of such a call, up to the arguments after the first.
func Open(function string) string { return Runtime + "." + function + "(" + ID + ", " }

// Fire is the condition under which a mutant's edit is made.
const Fire = Runtime + ".Fire(" + ID + ")"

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
