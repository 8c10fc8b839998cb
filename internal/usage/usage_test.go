package usage

import (
	"testing"

	"pgregory.net/rapid"
)

func TestSuggest(t *testing.T) {
	known := []string{"timeout", "ops", "tags", "GOOS"}
	for word, want := range map[string]string{
		"timout":  `did you mean "timeout"?`,
		"TIMEOUT": `did you mean "timeout"?`,
		"tgas":    `did you mean "tags"?`,
		"GOSS":    `did you mean "GOOS"?`,
		"colour":  "choose from timeout, ops, tags, GOOS",
		"":        "choose from timeout, ops, tags, GOOS",
	} {
		err := Errorf("unknown key %q", word).Suggest(word, known)
		if err.Hint != want || err.Error() != `unknown key "`+word+`"` {
			t.Errorf("%v: got the hint %q, want %q", err, err.Hint, want)
		}
	}
}

func TestDistanceMatchesItsDefinition(t *testing.T) {
	var slow func(a, b string) int
	slow = func(a, b string) int {
		switch {
		case a == "" || b == "":
			return len(a) + len(b)
		case a[0] == b[0]:
			return slow(a[1:], b[1:])
		}
		return 1 + min(slow(a[1:], b), slow(a, b[1:]), slow(a[1:], b[1:]))
	}
	word := rapid.StringMatching(`[abc]{0,6}`)
	rapid.Check(t, func(t *rapid.T) {
		a, b := word.Draw(t, "a"), word.Draw(t, "b")
		if got, want := distance(a, b), slow(a, b); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	})
}
