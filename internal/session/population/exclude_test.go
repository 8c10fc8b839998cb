package population

import (
	"reflect"
	"testing"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/mutant"
)

func exclusion(file, fragment string, matches int) config.Exclude {
	return config.Exclude{File: file, Fragment: fragment, Matches: matches, Reason: "why", Place: "naysay.toml:3:1"}
}

func (p *Population) excluded() string {
	return ids(filter(p.Mutants, func(m *mutant.Mutant) bool { return m.Status == mutant.Excluded }))
}

func TestExclusionsThatHold(t *testing.T) {
	for name, test := range map[string]struct {
		exclude config.Exclude
		change  func(*Population)
		marked  string
		listed  []string
	}{
		"only in its own file":                       {exclude: exclusion("a.go", "return", 2), marked: "a2 a3", listed: []string{"a2", "a3"}},
		"white space is normalised":                  {exclude: exclusion("a.go", " old\",\u00a0 \n age", 1), marked: "a2", listed: []string{"a2"}},
		"the guard is the fallback":                  {exclude: exclusion("a.go", "load()", 1), marked: "a3", listed: []string{"a3"}},
		"a comparison does not take a guard's place": {exclude: exclusion("a.go", "age > limit", 1), marked: "a2", listed: []string{"a2"}},
		"unselected refusals count, but are not listed": {
			exclude: exclusion("a.go", "return", 2), change: selecting("refusal.pass"), marked: "a2 a3", listed: []string{"a3"},
		},
		"from another folder": {
			exclude: exclusion("sub/b.go", "ErrEmpty", 1), change: (*Population).moveIntoSub, marked: "b1", listed: []string{"b1"},
		},
		"asleep outside the patterns": {exclude: exclusion("other.go", "x", 1), change: func(p *Population) { p.InScope = is("a.go") }},
		"asleep in a dormant file":    {exclude: exclusion("other.go", "x", 1), change: func(p *Population) { p.Dormant = is("other.go") }},
	} {
		t.Run(name, func(t *testing.T) {
			p := subject(t.TempDir())
			write(t, p.Root, "other.go", "")
			if test.change != nil {
				test.change(p)
			}
			want := []mutant.Exclusion{}
			if test.listed != nil {
				want = append(want, mutant.Exclusion{Source: "naysay.toml:3:1", Reason: "why", Mutants: test.listed})
			}
			got, err := p.Exclude([]config.Exclude{test.exclude})
			if err != nil || !reflect.DeepEqual(got, want) || p.excluded() != test.marked {
				t.Errorf("got %#v, %v, with %q marked; want %+v, with %q", got, err, p.excluded(), want, test.marked)
			}
		})
	}
}

func TestEveryMismatchIsReported(t *testing.T) {
	p := subject(t.TempDir())
	write(t, p.Root, "a_test.go", "")
	write(t, p.Root, "sub/b.go", "")
	p.InScope = is("a_test.go")
	p.Ignores = []mutant.Ignore{{File: "a.go", Line: 6, Col: 9, Text: "why"}}
	got, err := p.Exclude([]config.Exclude{
		exclusion("sub/b.go", "ErrEmpty", 1),
		exclusion("a.go", "return", 1),
		exclusion("sub/b.go", "ErrEmpty", 2),
		exclusion("empty.go", "x", 1),
		exclusion("gone.go", "x", 1),
		exclusion("sub", "x", 1),
		exclusion("a_test.go", "x", 1),
		exclusion("a_test.go/x.go", "x", 1),
	})
	wantInvalid(t, err, mutant.ExclusionMismatch, `naysay.toml:3:1: expected "return" to match 1 site in a.go, found 2
  a.go:4:3: refusal.return: return fmt.Errorf("too old", age)
  a.go:8:3: refusal.pass: return err
naysay.toml:3:1: expected "ErrEmpty" to match 2 sites in sub/b.go, found 1
  sub/b.go:5:2: refusal.return: return ErrEmpty
naysay.toml:3:1: expected "x" to match 1 site in empty.go, found 0
naysay.toml:3:1: expected "x" to match 1 site in gone.go, found 0: the file does not exist
naysay.toml:3:1: expected "x" to match 1 site in sub, found 0: that is a folder, not a file
naysay.toml:3:1: expected "x" to match 1 site in a_test.go, found 0: naysay does not mutate that file
naysay.toml:3:1: expected "x" to match 1 site in a_test.go/x.go, found 0: not a directory
a.go:6:9: naysay:ignore covers nothing: line 6 has neither a site nor the guard of one`)
	if got == nil || len(got) > 0 || p.excluded() != "" {
		t.Errorf("got %#v, with %q marked; want an empty list and no mark", got, p.excluded())
	}
}

func TestOverlappingClaims(t *testing.T) {
	p := subject(t.TempDir())
	p.Ignores = []mutant.Ignore{
		{File: "sub/b.go", Line: 5, Col: 20, Text: ": second"},
		{File: "a.go", Line: 6, Col: 2, OwnLine: true, Text: " // cannot  fail\r"},
	}
	got, err := p.Exclude([]config.Exclude{exclusion("sub/b.go", "ErrEmpty", 1)})
	want := []mutant.Exclusion{
		{Source: "naysay.toml:3:1", Reason: "why", Mutants: []string{"b1"}},
		{Source: "a.go:6:2", Reason: "cannot fail", Mutants: []string{"a3"}},
		{Source: "sub/b.go:5:20", Reason: "second", Mutants: []string{"b1"}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
	if b1, a3 := p.find("b1").Reason, p.find("a3").Reason; b1 != "why" || a3 != "cannot fail" {
		t.Errorf("the reasons are %q and %q", b1, a3)
	}
}
