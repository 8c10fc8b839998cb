package population

import (
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/mutant"
)

func TestWhatALineCovers(t *testing.T) {
	// Each line ends with what a comment on it covers.
	const source = `if a { // A B
	fail(A) // A
	return errorf(B, // B
		more) // B
} //
if c { return C } // C
if d { fail(D) // D
	return E // E
} //
return walk(func() error { // F
	if g { // G
		return G // G
	} //
	return each(func() error { // H
		setUp() // H
	}) // H
}) // F`
	site := func(id, from, to string, guardLine int) *mutant.Mutant {
		start := strings.Index(source, from)
		end := start + strings.Index(source[start:], to) + len(to)
		return &mutant.Mutant{
			ID: id, Operator: "refusal.return", Start: start, End: end, Original: source[start:end],
			Line: 1 + strings.Count(source[:start], "\n"), GuardLine: guardLine,
		}
	}
	mutants := []*mutant.Mutant{
		site("A", "fail(A", ")", 1), site("B", "return errorf", "more)", 1), site("C", "return C", "C", 6),
		site("D", "fail(D", ")", 7), site("E", "return E", "E", 7),
		site("F", "return walk", "\n})", 0), site("G", "return G", "G", 11), site("H", "return each", "})", 0),
	}
	for i, line := range strings.Split(source, "\n") {
		_, want, _ := strings.Cut(line, "// ")
		if i+1 == 13 {
			want = "F" // within the callback, but at none of its checks
		}
		trailing := comment{Ignore: mutant.Ignore{Line: i + 1}}.claim(mutants)
		above := comment{Ignore: mutant.Ignore{Line: i, OwnLine: true}}.claim(mutants)
		if ids(trailing.mutants) != want || ids(above.mutants) != want || (trailing.mismatch != "") != (want == "") {
			t.Errorf("%q: a trailing comment covers %q, and one above %q", line, ids(trailing.mutants), ids(above.mutants))
		}
	}
}

func TestAnIgnoreNeedsAReason(t *testing.T) {
	for _, text := range []string{"", " \t\r", ":", " //", " --", ": -", "[refusal]", "[refusal]: "} {
		p := subject(t.TempDir())
		p.Ignores = []mutant.Ignore{{File: "sub/b.go", Line: 5, Col: 20}, {File: "a.go", Line: 8, Col: 14, Text: text}}
		_, err := p.Exclude(nil)
		wantMistake(t, err, "a.go:8:14: naysay:ignore needs a reason\nsub/b.go:5:20: naysay:ignore needs a reason", "say why")
	}
}
