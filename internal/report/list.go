package report

import (
	"fmt"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/plural"
)

// List writes one line for each mutant, worst first.
func (t *Terminal) List(r *mutant.Result) {
	width := placeWidth(r.Mutants)
	for _, m := range mutant.WorstFirst(r.Mutants) {
		var note painted
		if m.Status == mutant.Excluded {
			note = t.paint(faint, "  (excluded: "+m.Reason+")")
		}
		t.line("%-*s  %s  %-18s  %s%s", width, m.Place(), t.paint(faint, m.ID), m.Operator, edit(m, 80), note)
	}
}

// Total prints how many mutants there are. done is the verb that starts the line, such as "pinned".
func (t *Terminal) Total(done string, r *mutant.Result) {
	text := fmt.Sprintf("%s %s in %s, %d of them excluded", done, plural.Count(len(r.Mutants), "mutant"), plural.Count(len(r.Files), "file"),
		countIf(r.Mutants, func(m *mutant.Mutant) bool { return m.Status == mutant.Excluded }))
	if r.Tests != nil {
		text += fmt.Sprintf(" and %d uncaught", countIf(r.Mutants, func(m *mutant.Mutant) bool { return m.Status.Against() }))
	}
	t.line("%s", text)
}

// Operators writes each operator's help.
func (t *Terminal) Operators(operators []mutant.Operator) {
	for _, op := range operators {
		t.line("%s  %s", t.paint(bold, op.Name), t.paint(faint, op.Language))
		for line := range strings.SplitSeq(op.Doc, "\n") {
			t.line("    %s", line)
		}
	}
}
