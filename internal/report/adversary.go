package report

import (
	"fmt"
	"strings"

	"github.com/naysay/naysay/internal/plural"
	"github.com/naysay/naysay/internal/review/adversary"
)

// Edits prints the edits that are about to run, numbered and each with its full diff.
func (t *Terminal) Edits(edits []*adversary.Edit) {
	for i, e := range edits {
		t.line("%s  %s", t.paint(bold, fmt.Sprintf("%d. %s", i+1, e.Mutant.Place())), "is meant to break: "+e.Invariant)
		t.diff("", Diff(e.Mutant, e.Source))
		t.line("")
	}
}

// Adversary prints the outcome of each proposed edit.
func (t *Terminal) Adversary(r *adversary.Result) {
	caught, ran := 0, 0
	for _, e := range r.Edits {
		if e.Refused != "" {
			t.line("  %s  %s  %s", brief(e.File, 100), t.paint(faint, "refused"), e.Refused+": "+brief(e.Reason, 300))
			t.line("      %s  →  %s", brief(e.Find, codeWidth/2), brief(e.Replace, codeWidth/2))
		} else if e.Mutant != nil && e.Mutant.Status != "" {
			t.finding(e.Mutant, e.Evidence)
			for line := range strings.Lines(e.Input) {
				t.line("      %s", t.paint(faint, strings.TrimRight(line, "\n")))
			}
			if e.Mutant.Status.Against() && e.Evidence == "" {
				t.line("    no input was found that shows it to, so it may change nothing that matters")
			}
			if ran++; e.Mutant.Status.For() {
				caught++
			}
		}
	}
	if len(r.Edits) > 0 {
		t.line("")
	}
	t.rows("note", r.Notes...)
	t.Sandbox(r.Sandbox)
	if r.Calls > 0 {
		t.rows("model", fmt.Sprintf("%s saw %s in %s, and proposed %s", r.By, plural.Count(len(r.Shown), "file"), plural.Count(r.Calls, "call"), plural.Count(len(r.Edits), "edit")))
	}
	if r.Saved != "" {
		t.rows("saved", fmt.Sprintf("%s in %s; later sweeps run them with no model", plural.Count(ran, "mutant"), r.Saved))
	}
	if r.Valid {
		t.rows("edits", fmt.Sprintf("%d of the %d that ran were caught", caught, ran))
	}
}
