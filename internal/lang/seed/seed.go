// Package seed is what `naysay fix` and a language say to each other while they search for an input.
//
// A [Seed] is a call that an existing test makes, cut out together with the statements that it needs. Loops and tables
// are resolved to one row, so it is a short list of steps that can stand in a test of its own:
//
//	key, err := os.ReadFile("testdata/key.pem")
//	sig := decode(t, "3045…")
//	Verify(key, "hello", sig)
//
// Each argument and each element of a literal is a [Part]. A [Spoil] says what to do to one part, in words that
// hold for every language, and a [Variant] is the seed with that done. A language's [Writer] turns seeds and variants into
// probe tests, which report an [Outcome], and in the end into the tests that are kept.
package seed

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
)

// A Writer writes tests in one language. It changes no file: it returns new contents, by absolute path.
type Writer interface {
	// Seeds returns the calls of existing tests that may lead to some mutants.
	Seeds(ctx context.Context, gaps []*mutant.Mutant) ([]*Seed, error)
	// Spoil returns the code for a spoil, or false if the language has no plain way to write it.
	Spoil(t Target, s Spoil) (Edit, bool)
	// Probes adds a probe test for each variant, and sets its Probe. It leaves out those that would not compile.
	Probes(ctx context.Context, variants []*Variant) (map[string][]byte, error)
	// ProbesPerGap is how many variants are worth trying for each gap, given what a probe costs to build.
	ProbesPerGap() int
	// Tests adds the tests of some groups, and sets their Names. A group that cannot be written gets none.
	Tests(groups []*Group) (map[string][]byte, error)
	// Code returns a variant's statements, for a reader.
	Code(v *Variant) string
	// Assertion says in words what a test of a seed should assert.
	Assertion(s *Seed, a Assertion) string
}

// A Seed is one call, with its set-up.
type Seed struct {
	// From, Line and Test say where the call is. File is the test file that gets the tests made from it.
	From string
	Line int
	Test string
	File string
	// Callee is the name of the function, and Receiver that of its type, if that is known.
	Callee, Receiver string
	// Steps end with the call.
	Steps []Step
	// Oddness counts against a seed that makes a poor start for a test, such as one that uses mocks.
	Oddness int
}

// A Step is one statement.
type Step struct {
	// Text is the whole statement or, if Assigns is set, the value that is given to Defines.
	Text    string
	Assigns bool
	// Defines has the variables that it sets, Changes those whose content it alters, and Local those that it sets
	// before it reads them.
	Defines, Changes, Local []string
	// Always is set if the step is needed whatever is used. Opens is set if the later steps lie within it.
	Always, Opens bool
	// Fails is set if the value ends with an error, which must be checked.
	Fails bool
	Parts []Part
	// Extras has the start and the end of each argument or entry that the code may do without.
	Extras [][2]int
	// number is its place in the seed, from 1. It is 0 for a step that a spoil adds.
	number int
}

// A Part is an expression in a step's text.
type Part struct {
	Start, End int
	// Name says what the value is for, as the name of a parameter or a key does.
	Name string
	Form Form
	// Container names the map or the struct that has it as an entry, if that is known.
	Container string
	// Entry is where the part's key starts, if the whole entry may be left out, and otherwise -1.
	Entry int
	// AnyType is set if the language allows a value of another type here.
	AnyType bool
	// Position counts from 1 for an argument that only a run can name.
	Position int
}

// A Form is how a part is written.
type Form string

// The forms. A Call is one that can take more arguments by name.
const (
	Computed Form = "computed"
	Literal  Form = "literal"
	Mapping  Form = "mapping"
	Call     Form = "call"
)

// A Target is a part that is to be spoiled, with the value that it had.
type Target struct {
	Seed *Seed
	Step int
	Part
	Value Value
}

// Code returns the part's text.
func (t Target) Code() string { return t.Seed.Steps[t.Step].Text[t.Start:t.End] }

// A Group is the variants of one seed that are to become tests.
type Group struct {
	Seed *Seed
	// Subject is the function under test, such as "Parser.Parse".
	Subject string
	Cases   []Case
	// Share allows the cases to follow each other, and the valid call, after one set-up.
	Share bool
	// Affirmed is that of the valid call's outcome.
	Affirmed bool
	Names    []string
}

// A Case is a variant with the refusal that it must get.
type Case struct {
	*Variant
	Assertion
}

var mangled = regexp.MustCompile(`^(.*) with (?:an? )?(?:invalid|trailing|wrong|leading) [\w ]*(?:character|letter|text)$`)

// Rule says what kind of input a variant has, in words for the name of a test.
func (v *Variant) Rule() string { return mangled.ReplaceAllString(v.What, "malformed $1") }

// Rule says what the code does about some cases, in words for the name of their test.
func Rule(cases []Case) string {
	var nouns []string
	for _, c := range cases {
		if !slices.Contains(nouns, c.Noun) {
			nouns = append(nouns, c.Noun)
		}
	}
	switch either, neither := strings.CutPrefix(cases[0].What, "neither "); {
	case len(cases) == 1 && neither:
		return "requires " + strings.Replace(either, " nor ", " or ", 1)
	case len(cases) == 1:
		return "rejects " + cases[0].Rule()
	case len(nouns) > 2 || slices.Contains(nouns, "input"):
		return "rejects invalid input"
	}
	return "rejects invalid " + strings.Join(nouns, " or ")
}

// An Assertion says which refusal is expected: one with a label, a message that holds Fragment, or both.
type Assertion struct {
	Label    Label
	Fragment string
	// Shared, if set, is a label of the project's that the refusal has too, but that does not tell it from others.
	Shared Label
}
