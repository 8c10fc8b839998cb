package git

import "testing"

func TestAnOriginsNameHoldsNoPassword(t *testing.T) {
	for origin, want := range map[string]string{
		"":                                      "",
		"https://example.com/owner/name.git/":   "owner/name",
		"https://user:se/cret@example.com/name": "name",
		"https://user:secret@example.com":       "",
		"git@example.com:group/owner/name.git":  "owner/name",
		"/srv/git/name":                         "git/name",
		"owner/name":                            "owner/name",
	} {
		if got := (&WorkTree{Origin: origin}).Name(); got != want {
			t.Errorf("%q: %q, want %q", origin, got, want)
		}
	}
}
