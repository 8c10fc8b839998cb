package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/plural"
)

// Saved announces the sweep that some saved files have started.
func (t *Terminal) Saved(files []string) {
	const named = 3
	if len(files) > named {
		files = append(files[:named:named], plural.Count(len(files)-named, "more file"))
	}
	if len(files) > 0 {
		t.Heading(time.Now().Format(time.TimeOnly) + "  saved " + strings.Join(files, ", "))
	}
}

// Changes prints the gaps that have opened or closed between two valid sweeps, and the later one's score.
func (t *Terminal) Changes(before, now *mutant.Result, all bool) {
	if t.most, t.heldBack = worstShown, false; all {
		t.most = len(before.Mutants) + len(now.Mutants)
	}
	gaps := map[string]bool{}
	for _, m := range before.Mutants {
		gaps[m.ID] = m.Status.Against()
	}
	var opened, closed []*mutant.Mutant
	for _, m := range mutant.WorstFirst(now.Mutants) {
		switch {
		case m.Status.Against() && !gaps[m.ID]:
			opened = append(opened, m)
		case m.Status.For() && gaps[m.ID]:
			closed = append(closed, m)
		}
		gaps[m.ID] = gaps[m.ID] && !m.Status.Against() && !m.Status.For()
	}
	t.loosened(now)
	t.lines("Closed", "gap", closed, func(m *mutant.Mutant) string { return describeWitness(m.Witness) })
	// Deleting or excluding a check raises the score too, so it must not pass unseen.
	gone := slices.DeleteFunc(mutant.WorstFirst(before.Mutants), func(m *mutant.Mutant) bool { return !gaps[m.ID] })
	t.lines("No longer scored, since the code was changed, removed or excluded", "gap", gone, func(m *mutant.Mutant) string { return edit(m, 70) })
	if len(opened) > 0 {
		t.line("%s", t.paint(bold, "Opened"))
		t.checks(mutant.Checks(opened))
	}
	left := countIf(now.Mutants, func(m *mutant.Mutant) bool { return m.Status.Against() })
	t.rows("gaps", fmt.Sprintf("%d closed, %d opened, %d in all; %s", len(closed), len(opened), left, work(now)))
	t.gate(now)
}
