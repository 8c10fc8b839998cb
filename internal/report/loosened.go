package report

import (
	"fmt"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
)

// Every report of a --diff sweep starts with the ways in which the change weakens the project's checks,
// since the score does not show those.

const loosenedTitle = "This change loosens the project's checks"

// Loosened returns one line for each way in which the change weakens the project's checks.
func Loosened(r *mutant.Result) (lines []string) {
	if r.Scope.Diff == nil {
		return nil
	}
	for _, l := range r.Scope.Diff.Loosened {
		lines = append(lines, safe(strings.ReplaceAll(string(l.Kind), "-", " ")+": "+brief(l.Detail, 500)))
	}
	return lines
}

// maxLoosened is how many of each kind the short reports list. The JSON has them all.
const maxLoosened = 20

// someLoosened is Loosened with at most maxLoosened lines of each kind, so that many of one kind cannot
// hide another.
func someLoosened(r *mutant.Result) (lines []string) {
	all, seen := Loosened(r), map[mutant.LooseningKind]int{}
	for i, line := range all {
		kind := r.Scope.Diff.Loosened[i].Kind
		if seen[kind]++; seen[kind] <= maxLoosened {
			lines = append(lines, line)
		}
	}
	if len(lines) < len(all) {
		lines = append(lines, fmt.Sprintf("and %d more", len(all)-len(lines)))
	}
	return lines
}

func (t *Terminal) loosened(r *mutant.Result) {
	lines := someLoosened(r)
	if len(lines) == 0 {
		return
	}
	t.line("%s", t.paint(yellow, loosenedTitle))
	for _, line := range lines {
		t.line("  %s", line)
	}
	t.line("")
}
