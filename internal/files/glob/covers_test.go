package glob

import "testing"

func TestCovers(t *testing.T) {
	const name = "corpus/[1]/README.md"
	for pattern, want := range map[string]bool{
		"corpus/*": true, "./corpus": true, "**/*.{md,rst}": true, "corpus/[1]": true, ".": true,
		"corpus/*.md": false, "corp": false, "Corpus/*": false,
	} {
		if got := Covers(pattern, name); got != want {
			t.Errorf("Covers(%q, %q) = %v", pattern, name, got)
		}
	}
}
