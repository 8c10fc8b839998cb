package proc

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"
)

func TestCaptureKeepsHeadAndTail(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keep := rapid.IntRange(0, 8).Draw(t, "keep")
		c, all := Capture{Keep: keep}, ""
		for _, chunk := range rapid.SliceOf(rapid.StringMatching(`[a-z]{0,20}`)).Draw(t, "chunks") {
			if n, err := c.Write([]byte(chunk)); n != len(chunk) || err != nil {
				t.Fatalf("Write(%q) = %d, %v", chunk, n, err)
			}
			all += chunk
			want := all
			if missing := len(all) - 2*keep; missing > 0 {
				want = fmt.Sprintf("%s\n[%d bytes left out]\n%s", all[:keep], missing, all[len(all)-keep:])
			}
			if got := c.String(); got != want {
				t.Fatalf("got %q, want %q", got, want)
			}
			if held := len(c.head) + len(c.tail); held > 5*(keep+margin) {
				t.Fatalf("holds %d bytes", held)
			}
		}
	})
}

func TestClipGivesValidUTF8(t *testing.T) {
	for text, want := range map[string]string{
		"ééé":   "ééé",
		"ééééé": "é\uFFFD\n[4 bytes left out]\n\uFFFDé",
		"a\xff": "a\uFFFD",
	} {
		if got := Clip(text, 3); got != want {
			t.Errorf("Clip(%q) = %q, want %q", text, got, want)
		}
	}
}
