package report

import (
	"strings"

	"github.com/naysay/naysay/internal/mutant"
)

// Problem writes an error and its next step.
func (t *Terminal) Problem(message, hint string) {
	first, rest, _ := strings.Cut(message, "\n")
	t.line("%s %s", t.paint(red, "naysay:"), first)
	for line := range strings.Lines(rest) {
		t.line("  %s", strings.TrimRight(line, "\n"))
	}
	t.hint(hint)
}

// Invalid prints why a run is invalid. outcome is what it failed to give, such as "score".
func (t *Terminal) Invalid(outcome string, invalid *mutant.Invalid) {
	t.Problem("no "+outcome+" ("+string(invalid.Reason)+"): "+invalid.Detail, "")
	t.quote(invalid.Output)
	t.hint(invalid.Hint)
}

func (t *Terminal) hint(hint string) {
	if hint == "" {
		return
	}
	// Any further lines are to be copied, so they are printed as they are.
	lines := strings.Split(hint, "\n")
	t.line("%s %s", t.paint(bold, "hint:"), lines[0])
	for _, line := range lines[1:] {
		t.line("%s", line)
	}
}

// Warn writes something that does not stop a command.
func (t *Terminal) Warn(warnings ...string) {
	for _, warning := range warnings {
		t.line("%s %s", t.paint(yellow, "warning:"), warning)
	}
}
