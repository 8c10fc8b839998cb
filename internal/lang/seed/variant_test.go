package seed

import (
	"slices"
	"strings"
	"testing"
)

func texts(steps []Step) (all []string) {
	for _, step := range steps {
		all = append(all, step.Text)
	}
	return all
}

func TestAVariantKeepsOnlyTheStepsThatItNeeds(t *testing.T) {
	s := &Seed{Steps: []Step{
		{Text: `load("key.pem")`, Defines: []string{"key"}},
		{Text: `Sign(key, "hello")`, Defines: []string{"sig"}},
		{Text: `Verify(key, "hello", sig)`},
	}}
	at := strings.Index(s.Steps[2].Text, "sig")
	v := Target{Seed: s, Step: 2, Part: Part{Start: at, End: at + len("sig")}}.Variant(Spoil{}, Edit{Text: "nil"})
	if want := []string{`load("key.pem")`, `Verify(key, "hello", nil)`}; !slices.Equal(texts(v.Steps), want) {
		t.Errorf("the steps are %q, want %q", texts(v.Steps), want)
	}
	if want := []string{`Verify(key, "hello", nil)`}; !slices.Equal(texts(v.Own), want) {
		t.Errorf("after the seed's set-up, %q would run, want %q", texts(v.Own), want)
	}
}

func TestAChangeToTheSetUpRepeatsWhatFollowsFromIt(t *testing.T) {
	s := &Seed{Steps: []Step{
		{Text: `load("key.pem")`, Defines: []string{"key"}},
		{Text: `Sign(key, "hello")`, Defines: []string{"sig"}},
		{Text: `Verify(key, "hello", sig)`},
	}}
	at := strings.Index(s.Steps[1].Text, `"hello"`)
	v := Target{Seed: s, Step: 1, Part: Part{Start: at, End: at + len(`"hello"`)}}.Variant(Spoil{}, Edit{Text: `""`})
	if want := []string{`Sign(key, "")`, `Verify(key, "hello", sig)`}; !slices.Equal(texts(v.Own), want) {
		t.Errorf("after the seed's set-up, %q would run, want %q", texts(v.Own), want)
	}
}

func TestASpoiledValueIsNotCalledValid(t *testing.T) {
	s := &Seed{Steps: []Step{{Text: `"1234"`, Assigns: true, Defines: []string{"valid"}}, {Text: `Scan(valid)`}}}
	v := Target{Seed: s, Part: Part{End: len(`"1234"`)}}.Variant(Spoil{}, Edit{Text: `"123"`})
	if want := []string{`"123"`, `Scan(invalid)`}; !slices.Equal(texts(v.Own), want) || v.Own[0].Defines[0] != "invalid" {
		t.Errorf("the steps are %+v, want %q", v.Own, want)
	}
}

func TestEntriesComeAndGoWithTheirCommas(t *testing.T) {
	for _, c := range []struct{ without, with string }{
		{"f()", "f(b=2)"},
		{"f(a)", "f(a, b=2)"},
		{"f(\n    a,\n)", "f(\n    a,\n    b=2,\n)"},
	} {
		if got := WithEntry(c.without, "b=2"); got != c.with {
			t.Errorf("%q with an entry is %q, want %q", c.without, got, c.with)
		}
		at := strings.Index(c.with, "b=2")
		if got := withoutEntry(c.with, at, at+len("b=2")); got != c.without {
			t.Errorf("%q without its entry is %q, want %q", c.with, got, c.without)
		}
	}
}

func TestNamesSkipsStringsFieldsAndKeywordArguments(t *testing.T) {
	got := Names(`decode(token.strip(), "key", leeway=grace, aud=f"{host}/api") # note`)
	if want := []string{"decode", "token", "grace", "host"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWords(t *testing.T) {
	for text, want := range map[string]string{"ParseECKey": "Parse EC Key", "test_decode_v2": "test decode v2", "HS256": "HS256", "": ""} {
		if got := strings.Join(Words(text), " "); got != want {
			t.Errorf("Words(%q) = %q, want %q", text, got, want)
		}
	}
}
