package report

import (
	"fmt"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
)

// listed is how many exclusions or skipped tests are named. The JSON has them all.
const listed = 10

func (t *Terminal) summary(r *mutant.Result) {
	t.rows("mutants", counts(r.Mutants))
	var controls []string
	for _, control := range r.Controls {
		controls = append(controls, control.Name+": "+control.Detail)
	}
	t.rows("controls", controls...)
	var exclusions []string
	for _, e := range r.Exclusions {
		exclusions = append(exclusions, fmt.Sprintf("%s by %s: %s", count(len(e.Mutants), "site"), e.Source, e.Reason))
	}
	t.rows("excluded", some(exclusions)...)
	skipped := some(r.Tests.SkippedNames)
	if r.Scope.Skip != "" {
		skipped = append(skipped, "by request, the tests that match "+r.Scope.Skip)
	}
	t.rows("skipped", skipped...)
	t.rows("lock", lockRows(r.Scope)...)
	t.rows("subject", subject(r))
	for _, floor := range r.Gate.Floors {
		t.line("%-9s %s: %s", t.paint(faint, "floor    "), floor.Path, t.judged(floor.Score, floor.MinScore, floor.Passed))
	}
	t.line("%s %s", t.paint(bold, "score    "), t.judged(*r.Score, r.Gate.MinScore, r.Score.Reaches(r.Gate.MinScore)))
	for _, m := range r.Mutants {
		if m.Status.Against() {
			t.line("\n%s", t.paint(faint, "`naysay show "+m.ID+"` runs one mutant alone, with its diff."))
			break
		}
	}
}

// partial ends the report of a sweep that was stopped. It adds nothing up: that would be a score.
func (t *Terminal) partial(r *mutant.Result) {
	judged := 0
	for _, m := range r.Mutants {
		if m.Status != "" && m.Status != mutant.Excluded {
			judged++
		}
	}
	if judged > 0 {
		t.line("Stopped with %s still to judge, and before the closing controls.", count(unjudged(r.Mutants), "mutant"))
	}
}

func unjudged(mutants []*mutant.Mutant) (n int) {
	for _, m := range mutants {
		if m.Status == "" {
			n++
		}
	}
	return n
}

func (t *Terminal) rows(label string, rows ...string) {
	for _, row := range rows {
		t.line("%s %s", t.paint(faint, fmt.Sprintf("%-9s", label)), row)
		label = ""
	}
}

func some(rows []string) []string {
	if len(rows) <= listed {
		return rows[:len(rows):len(rows)]
	}
	return append(rows[:listed:listed], fmt.Sprintf("and %d more", len(rows)-listed))
}

func counts(mutants []*mutant.Mutant) string {
	byStatus, crashes := map[mutant.Status]int{}, 0
	for _, m := range mutants {
		byStatus[m.Status]++
		if m.Status == mutant.Caught && m.Witness.Kind == mutant.Crash {
			crashes++
		}
	}
	var parts []string
	for _, status := range mutant.Statuses {
		part := fmt.Sprintf("%d %s", byStatus[status], status)
		if status == mutant.Caught && crashes > 0 {
			part += fmt.Sprintf(" (%d by an assertion, %d by a crash)", byStatus[status]-crashes, crashes)
		}
		if byStatus[status] > 0 {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ", ")
}

func lockRows(scope mutant.Scope) []string {
	if scope.Lock == nil {
		return nil
	}
	rows := []string{fmt.Sprintf("compared %d of the %s", scope.Lock.Compared, count(scope.Lock.Pinned, "pinned site"))}
	if scope.Unpinned {
		rows[0] += "; --unpinned overrode the lock"
	}
	return append(rows, some(scope.Lock.Shrank)...)
}

func subject(r *mutant.Result) string {
	tree := "no commit"
	if commit := r.Subject.Commit; commit != "" {
		tree = "commit " + commit[:min(12, len(commit))]
		if r.Subject.Dirty {
			tree += " with changes"
		}
	}
	return fmt.Sprintf("%s, %s, %s/%s; %s in %.1fs", tree, r.Subject.Toolchain, r.Scope.OS, r.Scope.Arch, count(r.Timing.Runs, "test run"), r.Timing.Seconds)
}

func (t *Terminal) judged(score mutant.Score, floor float64, passed bool) painted {
	if score.Scored == 0 {
		return t.paint(faint, "no mutant of this sweep is there")
	}
	// Rounded down, so that only a full score reads as 100%.
	text := fmt.Sprintf("%d/%d caught (%.1f%%)", score.Caught, score.Scored, float64(1000*score.Caught/score.Scored)/10)
	if passed {
		return t.paint(green, fmt.Sprintf("%s, which meets the minimum of %g", text, floor))
	}
	return t.paint(red, fmt.Sprintf("%s, below the minimum of %g", text, floor))
}
