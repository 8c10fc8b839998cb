package spoil

import (
	"bytes"
	"encoding/base64"
	"slices"
	"testing"

	"github.com/naysay/naysay/internal/lang/seed"
	"github.com/naysay/naysay/internal/mutant"
)

func literal(name string, value seed.Value) seed.Target {
	s := &seed.Seed{Steps: []seed.Step{{}}}
	return seed.Target{Seed: s, Part: seed.Part{Name: name, Form: seed.Literal, Entry: -1}, Value: value}
}

func TestTheChecksLimitSuggestsTheValueJustPastIt(t *testing.T) {
	var clues Clues
	clues.Add(&mutant.Mutant{File: "age.go", Line: 3, Guard: "age > maxAge"}, "const maxAge = 130\n\nif age > maxAge {\n")
	spoils := Of(literal("age", number("30")), clues)
	if !slices.ContainsFunc(spoils, func(s seed.Spoil) bool {
		return string(s.Value.Data) == "131" && s.What == "too large age" && s.Cost == plain
	}) {
		t.Errorf("131 is not among the first values to try: %+v", spoils)
	}
}

func FuzzEverySpoilOfATextChangesItAndHasAName(f *testing.F) {
	encode := base64.RawURLEncoding.EncodeToString
	for _, s := range []string{
		"", "admin", "1.2.3-beta", `{"a":[1,null]}`, "é\xff", "-----BEGIN KEY-----\nYQ==\n-----END KEY-----\n",
		encode([]byte(`{"alg":"HS256"}`)) + "." + encode([]byte(`{"exp":1}`)) + ".c2ln",
	} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, valid string) {
		spoils := Of(literal("token", text(valid)), Clues{Strings: []string{"."}, Numbers: []int{8}})
		if len(spoils) == 0 {
			t.Fatal("no spoils")
		}
		for _, s := range spoils {
			if len(seed.Words(s.What)) == 0 {
				t.Errorf("%+v has no words for a test's name", s)
			}
			if s.Op == seed.Set && s.Value.Kind == seed.Text && s.Value.Times == 0 && bytes.Equal(s.Value.Data, []byte(valid)) {
				t.Errorf("%q is the valid text", s.What)
			}
		}
	})
}

func TestADescriptionTakesTheRefusalsOwnWords(t *testing.T) {
	for _, c := range []struct{ what, noun, call, message, want string }{
		{"password with an invalid character", "password", "f()", "x509: decryption password incorrect", "incorrect password"},
		{"zero hash", "hash", "f()", "the requested hash function is unavailable", "unavailable hash"},
		{"malformed key", "key", "f()", "the password is incorrect", "malformed key"},
		{"missing start", "start", "f(None)", "start or end required", "neither start nor end"},
		{"unexpected end", "end", "f(a, end=a)", "only start or end allowed", "both start and end"},
		{"missing start", "start", "f(None)", "a date or time is required", "missing start"},
	} {
		v := &seed.Variant{What: c.what, Noun: c.noun, Steps: []seed.Step{{Text: c.call}}}
		if Reword(v, c.message, []string{"start", "end"}); v.What != c.want {
			t.Errorf("%q, refused with %q, became %q, want %q", c.what, c.message, v.What, c.want)
		}
	}
}

func TestAValueIsOfTheWrongTypeOnlyIfItIsRefusedForThat(t *testing.T) {
	v := &seed.Variant{What: "key of the wrong type"}
	for message, want := range map[string]bool{"invalid key type": false, "the key is too short": true, "Invalid character ' '": true} {
		if got := Misnamed(v, &mutant.Mutant{}, message); got != want {
			t.Errorf("refused with %q: misnamed is %t, want %t", message, got, want)
		}
	}
}
