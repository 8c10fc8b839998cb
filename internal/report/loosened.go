package report

import (
	"fmt"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
)

// Every report of a change starts with what it loosens: no score shows that.

const loosenedTitle = "This change loosens the project's checks"

// Loosened returns a line for each way in which it does.
func Loosened(r *mutant.Result) (lines []string) {
	if r.Scope.Diff == nil {
		return nil
	}
	for _, l := range r.Scope.Diff.Loosened {
		lines = append(lines, safe(strings.ReplaceAll(string(l.Kind), "-", " ")+": "+brief(l.Detail, 500)))
	}
	return lines
}

// mostLoosened is how many of each kind are listed where room is short. The JSON has them all.
const mostLoosened = 20

// someLoosened never lets a long list of one kind hide another kind.
func someLoosened(r *mutant.Result) (lines []string) {
	all, seen := Loosened(r), map[mutant.LooseningKind]int{}
	for i, line := range all {
		kind := r.Scope.Diff.Loosened[i].Kind
		if seen[kind]++; seen[kind] <= mostLoosened {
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
