package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/fix"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/plural"
)

// Patch prints a patch: byte for byte to a file or a pipe, so that it applies, and made safe on a terminal.
func (t *Terminal) Patch(patch string) {
	if t.interactive {
		t.diff("", patch)
	} else {
		t.write(patch)
	}
}

// Fix prints what was closed and what stays open: the worst of each, or all.
func (t *Terminal) Fix(r *fix.Result, all, hadAgent bool) {
	t.most, t.heldBack = worstShown, false
	if all {
		t.most = len(r.Closed) + len(r.Open)
	}
	if r.Patch != "" {
		t.line("")
	}
	t.gaps("Closed", r.Closed, func(g *fix.Gap) string {
		at := slices.IndexFunc(r.Tests, func(test fix.Test) bool { return slices.Contains(test.Closes, g.ID) })
		return "by " + r.Tests[at].Name
	})
	t.gaps("Still open", r.Open, func(g *fix.Gap) string { return brief(g.Detail, 240) })
	for _, refusal := range r.Refused {
		if refusal.Author == fix.ByAgent {
			t.rows("refused", string(refusal.Reason)+": "+brief(refusal.Detail, 300))
		}
	}
	t.Sandbox(r.Sandbox)
	switch gaps := len(r.Closed) + len(r.Open); {
	case gaps > 0:
		t.rows("closed", fmt.Sprintf("%d of %s, with %s", len(r.Closed), plural.Count(gaps, "gap"), plural.Count(len(r.Tests), "test")))
	case r.Valid:
		t.rows("closed", "nothing, since there is no gap")
	}
	if r.Valid && r.After != nil {
		t.rows("score", scoreChange(r.Before, *r.After)+notCounting(uncounted(r.Uncounted)))
	}
	var next []string
	if r.Written {
		t.rows("written", fixFiles(r.Tests))
	} else if r.Patch != "" {
		next = append(next, "--write adds these tests to the project.")
	}
	if len(r.Open) > 0 && !hadAgent && r.Valid {
		next = append(next, "`naysay fix -- COMMAND` gives the open gaps to a coding agent.")
	}
	if t.heldBack {
		next = append(next, "--all prints every gap.")
	}
	for i, line := range next {
		if i == 0 {
			t.line("")
		}
		t.line("%s", t.paint(faint, line))
	}
}

func scoreChange(before *mutant.Score, after mutant.Score) string {
	text := fmt.Sprintf("%d/%d caught", after.Caught, after.Scored)
	if before != nil && *before != after {
		text += fmt.Sprintf(" with these tests, and %d/%d without", before.Caught, before.Scored)
	}
	return text
}

func fixFiles(tests []fix.Test) string {
	var files []string
	for _, test := range tests {
		files = append(files, cmp.Or(test.File, test.Name))
	}
	return strings.Join(firstFew(slices.Compact(slices.Sorted(slices.Values(files)))), ", ")
}

func (t *Terminal) gaps(title string, gaps []*fix.Gap, note func(*fix.Gap) string) {
	if len(gaps) == 0 {
		return
	}
	t.line("%s", t.paint(bold, title))
	// Those that a reader can act on at once come first.
	shown := slices.Concat(
		slices.DeleteFunc(slices.Clone(gaps), func(g *fix.Gap) bool { return g.WeakTest == nil }),
		slices.DeleteFunc(slices.Clone(gaps), func(g *fix.Gap) bool { return g.WeakTest != nil }))
	for _, g := range shown[:min(len(shown), t.most)] {
		t.line("  %s:%d:%d  %s  %s", g.File, g.Line, g.Col, t.paint(faint, g.ID), note(g))
		if g.Input != nil {
			t.line("    %s", g.Input.Evidence)
		}
		if w := g.WeakTest; w != nil {
			t.line("    %s:%d already makes this check fail, in %s: assert %s", w.File, w.Line, w.Test, w.Assert)
		}
	}
	if rest := len(shown) - t.most; rest > 0 {
		t.heldBack = true
		t.line("  and %d more", rest)
	}
	t.line("")
}
