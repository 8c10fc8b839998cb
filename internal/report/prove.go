package report

import (
	"strings"

	"github.com/naysay/naysay/internal/plural"
	"github.com/naysay/naysay/prove"
)

// UniverseSize prints any warnings, and the number of states that a proof will check.
func (t *Terminal) UniverseSize(states uint64, warnings []string) {
	t.Warn(warnings...)
	t.line("naysay: the universe has %s", plural.Count(int(states), "state"))
}

// Certificate writes a proof, or why there is none.
func (t *Terminal) Certificate(c *prove.Certificate) {
	for line := range strings.SplitSeq(strings.TrimSuffix(c.String(), "\n"), "\n") {
		switch {
		case strings.HasPrefix(line, "PROVED"):
			t.line("%s", t.paint(green, line))
		case strings.HasPrefix(line, "NOT PROVED"):
			t.line("%s", t.paint(red, line))
		default:
			t.line("%s", line)
		}
	}
}
