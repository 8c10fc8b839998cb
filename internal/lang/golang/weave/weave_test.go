package weave

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/naysay/naysay/internal/lang/patch"
)

func wrap(start, end int) Patch {
	return Patch{Start: start, End: end, Before: "(" + ID, After: ID + ")"}
}

func swap(start, end int, text string) Patch {
	return Patch{Start: start, End: end, Before: text, Swap: true}
}

func numbered(patches ...Patch) []Mutant {
	var mutants []Mutant
	for i, p := range patches {
		mutants = append(mutants, Mutant{Number: i, Patches: []Patch{p}})
	}
	return mutants
}

func TestApplyWhatIsCompatible(t *testing.T) {
	for want, patches := range map[string][]Patch{
		"(1(0a0)bc1)d":     {wrap(0, 1), wrap(0, 3)},
		"(0(1abcd1)0)":     {wrap(0, 4), wrap(0, 4)},
		"(1ab1)(22)(0c0)d": {wrap(2, 3), wrap(0, 2), wrap(2, 2)},
		"a(1X1)Y":          {swap(1, 3, "X"), wrap(1, 3), swap(3, 4, "Y")},
		"aYXd":             {swap(1, 3, "X"), swap(1, 1, "Y")},
		"(0ab0)cd":         {wrap(0, 2), wrap(1, 3), swap(1, 4, "X")},
		"Xd":               {swap(0, 3, "X"), swap(0, 3, "Y"), wrap(1, 2), wrap(1, 1)},
	} {
		if got := apply([]byte("abcd"), patch.Compatible(numbered(patches...))); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAMutantIsWovenWholeOrNotAtAll(t *testing.T) {
	mutants := []Mutant{{Number: 0, Patches: []Patch{swap(0, 2, "X")}}, {Number: 1, Patches: []Patch{swap(2, 4, "Y"), wrap(1, 2)}}, {Number: 2, Patches: []Patch{wrap(2, 3)}}}
	if got := apply([]byte("abcd"), patch.Compatible(mutants)); string(got) != "X(2c2)d" {
		t.Errorf("got %s", got)
	}
}

// Each letter of the source occurs once, so it can be followed into the weave.
func TestWeaveKeepsLinesAndNestsPatches(t *testing.T) {
	const source = "ab\ncd\n\nefg\nh"
	tokens := regexp.MustCompile(`\(\d|\d\)|<\d>|[a-z]`)
	line := func(text string, at int) int { return strings.Count(text[:at], "\n") }
	anyPatch := rapid.Custom(func(t *rapid.T) Patch {
		start := rapid.IntRange(0, len(source)).Draw(t, "start")
		end := rapid.IntRange(start, len(source)).Draw(t, "end")
		return rapid.SampledFrom([]Patch{wrap(start, end), swap(start, end, "<"+ID+">")}).Draw(t, "kind")
	})
	rapid.Check(t, func(t *rapid.T) {
		patches := rapid.SliceOfN(anyPatch, 1, 10).Draw(t, "patches")
		kept := patch.Compatible(numbered(patches...))
		woven := string(apply([]byte(source), kept))
		if line(woven, len(woven)) != line(source, len(source)) || kept[0].Number != 0 {
			t.Fatalf("wove %v as %q", kept, woven)
		}
		var open []int
		around := map[byte][]int{}
		for _, at := range tokens.FindAllStringIndex(woven, -1) {
			switch text := woven[at[0]:at[1]]; {
			case text[0] == '(':
				open = append(open, int(text[1]-'0'))
			case len(text) == 2:
				if len(open) == 0 || open[len(open)-1] != int(text[0]-'0') {
					t.Fatalf("%s closes %v in %q", text, open, woven)
				}
				open = open[:len(open)-1]
			case len(text) == 1:
				around[text[0]] = slices.Sorted(slices.Values(open))
				if line(woven, at[0]) != line(source, strings.Index(source, text)) {
					t.Fatalf("%s changed lines in %q", text, woven)
				}
			}
		}
		for i, letter := range []byte(source) {
			var want []int
			swapped := letter == '\n'
			for _, m := range kept {
				if p := m.Patches[0]; p.Start <= i && i < p.End {
					want, swapped = append(want, m.Number), swapped || p.Swap
				}
			}
			if got, there := around[letter]; there == swapped || there && !slices.Equal(got, want) {
				t.Fatalf("%q should lie in %v, in %q", letter, want, woven)
			}
		}
	})
}

func TestASwapOverLinesDoesNotEndItsStatement(t *testing.T) {
	for text, want := range map[string]string{
		"g(x[0])":      "g(x[\n0])",
		`x == "("`:     "x ==\n \"(\"",
		"if x { i++ }": "if x {\n i++ }",
		"x; y()":       "x; y(\n)",
		"x;":           "x;\n",
		"true":         "true\n",
	} {
		if got := apply([]byte("a &&\nb"), numbered(swap(0, 6, text))); string(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSubject(t *testing.T) {
	const source = "package p // import \"p\"\nvar x = y // no line break"
	at := strings.Index(source, "y //")
	got := Subject([]byte(source), len("package p"), "m/woven", []Mutant{{Number: 7, Patches: []Patch{
		{Start: at, End: at + 1, Before: Fire + " || " + Open("Force") + "true, z) || " + Open("Swallow"), After: ")"},
	}}})
	want := fmt.Sprintf(`package p; import %s "m/woven" // import "p"
var x = %[1]s.Fire(7) || %[1]s.Force(7, true, z) || %[1]s.Swallow(7, y) // no line break
var _ = %[1]s.Loaded()
`, Runtime)
	if string(got) != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
