package report

import (
	"strings"

	"github.com/naysay/naysay/internal/mutant"
)

// List writes one line for each mutant.
func (t *Terminal) List(r *mutant.Result) {
	width := placeWidth(r.Mutants)
	for _, m := range r.Mutants {
		var note painted
		if m.Status == mutant.Excluded {
			note = t.paint(faint, "  (excluded: "+m.Reason+")")
		}
		t.line("%-*s  %s  %-16s  %s%s", width, m.Place(), t.paint(faint, m.ID), m.Operator, brief(m.Original, 80), note)
	}
}

// Total says how many mutants there are, after a word on what was done with them.
func (t *Terminal) Total(done string, r *mutant.Result) {
	t.line("%s %s in %s, %d of them excluded", done, count(len(r.Mutants), "mutant"), count(len(r.Files), "file"), len(r.Mutants)-unjudged(r.Mutants))
}

// Operators writes each operator's help.
func (t *Terminal) Operators(operators []mutant.Operator) {
	for _, op := range operators {
		t.line("%s", t.paint(bold, op.Name))
		for line := range strings.SplitSeq(op.Doc, "\n") {
			t.line("    %s", line)
		}
	}
}
