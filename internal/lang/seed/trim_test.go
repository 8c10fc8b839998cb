package seed

import (
	"slices"
	"strings"
	"testing"
)

func span(step Step, code string) [2]int {
	at := strings.LastIndex(step.Text, code)
	return [2]int{at, at + len(code)}
}

// spoiled returns the seed with other code in place of some of its last step's.
func spoiled(s *Seed, old, with string) *Variant {
	last := len(s.Steps) - 1
	at := span(s.Steps[last], old)
	return Target{Seed: s, Step: last, Part: Part{Start: at[0], End: at[1]}}.Variant(Spoil{}, Edit{Text: with})
}

func TestATextThatDoesNotMatterLosesItsSetUp(t *testing.T) {
	s := &Seed{Steps: []Step{
		{Text: `"a.long.token"`, Assigns: true, Defines: []string{"token"}},
		{Text: `cut(token)`, Assigns: true, Defines: []string{"message"}},
		{Text: `Sign(message, key)`},
	}}
	trims := s.Trims([]string{"token", "message"})
	v, ok := spoiled(s, "key", "nil").Trimmed(trims)
	if len(trims) != 1 || !ok || !slices.Equal(texts(v.Steps), []string{`"some text"`, "Sign(message, nil)"}) || len(v.Own) != 1 {
		t.Errorf("the trims %+v give %+v", trims, v)
	}
}

func TestEntriesAreLeftOutOnBothSidesOfASpoil(t *testing.T) {
	s := &Seed{Steps: []Step{
		{Text: `"%Y"`, Assigns: true, Defines: []string{"format"}},
		{Text: `isoformat({"a": 1, "b": {"c": 2}, "day": day}, format)`},
	}}
	for _, entry := range []string{`"a": 1`, `"b": {"c": 2}`, `"c": 2`, `"day": day`, "format"} {
		s.Steps[1].Extras = append(s.Steps[1].Extras, span(s.Steps[1], entry))
	}
	trims, v := s.Trims(nil), spoiled(s, "day", "day + 400")
	if _, ok := v.Trimmed(trims[3:4]); ok {
		t.Error("the entry that holds the spoil was left out")
	}
	got, ok := v.Trimmed(slices.Delete(trims, 3, 4))
	if want := []string{`isoformat({"day": day + 400})`}; !ok || !slices.Equal(texts(got.Steps), want) {
		t.Errorf("got %+v, want %q", got, want)
	}
}

func TestAnInputIsNotCalledExpected(t *testing.T) {
	for call, want := range map[string]string{`show(expected, 1)`: `show(value, 0)`, `show(f"{expected}", 1)`: `show(f"{expected}", 0)`} {
		s := &Seed{Steps: []Step{{Text: "today()", Assigns: true, Defines: []string{"expected"}}, {Text: call}}}
		g := &Group{Seed: s, Cases: []Case{{Variant: spoiled(s, "1", "0")}}}
		g.RenameExpected()
		if steps := g.Cases[0].Steps; steps[1].Text != want || !strings.Contains(want, steps[0].Defines[0]) {
			t.Errorf("%s became %+v", call, steps)
		}
	}
}
