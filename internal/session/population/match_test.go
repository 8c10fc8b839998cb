package population

import (
	"errors"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/mutant"
)

// families returns a population with the selected operators, for this source:
//
//	3  if age > limit {
//	4      return errTooOld(age + 1)
//	5  }
//	6  total = base +
//	7      extra
func families(t *testing.T, selected string) *Population {
	p := subject(t.TempDir())
	p.Mutants = []*mutant.Mutant{
		{ID: "boundary", Line: 3, Operator: "compare.boundary", Original: "age > limit"},
		{ID: "negate", Line: 3, Operator: "compare.negate", Original: "age > limit"},
		{ID: "force", Line: 3, Operator: "logic.force", Original: "age > limit"},
		{ID: "refusal", Line: 4, Operator: "refusal.return", Original: "return errTooOld(age + 1)", Guard: "age > limit", GuardLine: 3},
		{ID: "inner", Line: 4, Operator: "arith.swap", Original: "age + 1", Guard: "age > limit", GuardLine: 3},
		{ID: "sum", Line: 6, Operator: "arith.swap", Original: "base +\n\textra", Guard: "ready", GuardLine: 1},
	}
	for _, m := range p.Mutants {
		m.File = "a.go"
	}
	var names []string
	for _, name := range p.Operators {
		if selected == "all" || strings.Contains(selected, mutant.Family(name)) {
			names = append(names, name)
		}
	}
	selecting(names...)(p)
	return p
}

func narrowed(fragment, operator string, matches int) []config.Exclude {
	e := exclusion("a.go", fragment, matches)
	e.Operator = operator
	return []config.Exclude{e}
}

func TestWhichFamilyAnExclusionMeans(t *testing.T) {
	for name, test := range map[string]struct {
		selected, fragment, operator string
		matches                      int
		marked                       string
	}{
		"a refusal's text comes first":       {"all", "age + 1", "", 1, "refusal"},
		"then a refusal's guard":             {"all", "age > limit", "", 1, "refusal"},
		"then the others' text":              {"all", "base + extra", "", 1, "sum"},
		"without refusals, what is selected": {"compare", "age > limit", "", 2, "boundary negate"},
		"only unselected refusals: asleep":   {"compare", "errTooOld", "", 7, ""},
		"only unselected others: asleep":     {"refusal", "base +", "", 7, ""},
		"a family":                           {"all", "age > limit", "compare", 2, "boundary negate"},
		"an operator":                        {"all", "age > limit", "compare.negate", 1, "negate"},
		"a family, by its guard":             {"all", "age > limit", "refusal", 1, "refusal"},
		"an unselected family: asleep":       {"refusal", "age > limit", "compare", 7, ""},
	} {
		t.Run(name, func(t *testing.T) {
			p := families(t, test.selected)
			listed, err := p.Exclude(narrowed(test.fragment, test.operator, test.matches))
			if err != nil || p.excluded() != test.marked || (len(listed) == 0) != (test.marked == "") {
				t.Errorf("got %+v, %v, with %q marked; want %q", listed, err, p.excluded(), test.marked)
			}
		})
	}
}

func TestAMismatchHintsAtOperatorWhenThatHelps(t *testing.T) {
	for _, test := range []struct {
		selected, fragment, operator string
		matches                      int
		found, hint                  string
	}{
		{"all", "age > limit", "", 2, "2 sites in a.go, found 1", `operator = "compare" would match 2 sites`},
		{"compare logic", "age > limit", "", 1, "found 3", `operator = "compare.boundary" or "compare.negate" or "logic" would match 1 site`},
		{"all", "age + 1", "", 3, "found 1", "the key operator chooses among the families that have the fragment: arith, refusal"},
		{"all", "base +", "compare", 2, "2 compare sites in a.go, found 0", "the key operator chooses among the families that have the fragment: arith"},
		{"refusal", "age > limit", "", 2, "found 1", ""},
		{"refusal", "gone", "compare", 1, "found 0", ""},
		{"all", "ready", "", 1, "found 0", `operator = "arith" would match 1 site`},
	} {
		_, err := families(t, test.selected).Exclude(narrowed(test.fragment, test.operator, test.matches))
		invalid, ok := errors.AsType[*mutant.Invalid](err)
		if !ok || invalid.Reason != mutant.ExclusionMismatch || !strings.Contains(invalid.Detail, test.found) {
			t.Fatalf("%+v: got %v", test, err)
		}
		if _, hint, _ := strings.Cut(invalid.Hint, "; at naysay.toml:3:1, "); hint != test.hint {
			t.Errorf("%+v: the hint is %q", test, invalid.Hint)
		}
	}
}

func TestAnExclusionNamesARealOperator(t *testing.T) {
	p := families(t, "refusal")
	p.dropFile("a.go") // asleep or not
	_, err := p.Exclude(narrowed("x", "compar", 1))
	wantMistake(t, err, `naysay.toml:3:1: unknown operator "compar"`, `did you mean "compare"?`)
	_, err = p.Exclude(narrowed("x", "declared", 1))
	wantMistake(t, err, "naysay.toml:3:1: a declared mutant cannot be excluded", "[[mutant]]")
}

func ignoring(t *testing.T, line int, text string) (*Population, error) {
	p := families(t, "refusal")
	p.Ignores = []mutant.Ignore{{File: "a.go", Line: line, Col: 9, Text: text}}
	_, err := p.Exclude(nil)
	return p, err
}

func TestAnIgnoreIsResolvedPerFamily(t *testing.T) {
	for _, test := range []struct {
		line         int
		text, marked string
	}{
		{3, "why", "boundary negate force refusal"},
		{4, "why", "refusal inner"},
		{6, "why", "sum"},
		{3, "[compare] why", "boundary negate"},
		{3, "[compare.negate,logic.force]: why", "negate force"},
		{3, "[ refusal, arith ]why", "refusal"},
	} {
		p, err := ignoring(t, test.line, test.text)
		if err != nil || p.excluded() != test.marked || p.find(strings.Fields(test.marked)[0]).Reason != "why" {
			t.Errorf("%+v: got %v, with %q marked", test, err, p.excluded())
		}
	}
}

func TestIgnoresThatAreRefused(t *testing.T) {
	_, err := ignoring(t, 7, "the sum only spans this line")
	wantInvalid(t, err, mutant.ExclusionMismatch, "a.go:7:9: naysay:ignore covers nothing: line 7 has neither a site nor the guard of one")
	_, err = ignoring(t, 6, "[compare,logic] why")
	wantInvalid(t, err, mutant.ExclusionMismatch, "a.go:6:9: naysay:ignore covers nothing: line 6 has no site of compare or logic")
	_, err = ignoring(t, 3, "[compare,logic.forse] why")
	wantMistake(t, err, `a.go:3:9: unknown operator "logic.forse"`, `"logic.force"`)
	for _, text := range []string{"[compare why", "[] why", "[,] why"} {
		_, err = ignoring(t, 3, text)
		wantMistake(t, err, "a.go:3:9: naysay:ignore has a [ without a list of operators", "ignore[compare,logic.force]")
	}
}
