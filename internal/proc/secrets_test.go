package proc

import (
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/redact"
)

func TestNoCutLeavesPartOfASecret(t *testing.T) {
	const token = "QQQQQQQQ-ZZZZZZZZ"
	t.Setenv("CUT_TOKEN", token)
	redact.Variables()
	for _, middle := range []int{0, 100, 100_000} {
		for edge := range 40 {
			text := strings.Repeat("a", edge) + token + strings.Repeat("b", middle) + token + strings.Repeat("c", edge)
			if got := Clip(text, 20); strings.ContainsAny(got, "QZ") {
				t.Errorf("got %q", got)
			}
		}
	}
	if got := ClipSource(token, 20); got != token {
		t.Errorf("source: got %q", got)
	}
}
