package report

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/naysay/naysay/internal/mutant"
)

// Show writes one mutant as a diff of source, then its verdict and its tests' output.
func (t *Terminal) Show(m *mutant.Mutant, source []byte, output string) {
	t.line("%s  %s", m.Place(), t.paint(faint, m.Operator+"  "+m.ID))
	for line := range strings.Lines(udiff.Unified("a/"+m.File, "b/"+m.File, string(source), string(m.Apply(source)))) {
		switch line = strings.TrimRight(line, "\r\n"); {
		case strings.HasPrefix(line, "-"):
			t.line("%s", t.paint(red, line))
		case strings.HasPrefix(line, "+"):
			t.line("%s", t.paint(green, line))
		default:
			t.line("%s", line)
		}
	}
	if m.Status == "" {
		return
	}
	t.line("\n%s", t.paint(bold, string(m.Status)))
	t.explain("  ", m)
	if output != "" {
		t.line("")
		t.quote(output)
	}
}
