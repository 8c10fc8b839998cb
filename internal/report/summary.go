package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/plural"
)

// maxListed is how many exclusions or skipped tests the terminal names. The JSON has them all.
const maxListed = 10

func (t *Terminal) summary(r *mutant.Result) {
	t.invariants(r)
	t.rows("change", changeRows(r, firstFew)...)
	if len(r.Mutants) > 0 {
		t.rows("mutants", counts(r.Mutants))
	}
	t.rows("detectors", detectorRows(r)...)
	t.rows("left out", r.Scope.LeftOut...)
	t.rows("no forks", r.Timing.Cold...)
	var controls []string
	for _, control := range r.Controls {
		controls = append(controls, control.Name+": "+control.Detail)
	}
	t.rows("controls", controls...)
	var exclusions []string
	for _, e := range r.Exclusions {
		exclusions = append(exclusions, fmt.Sprintf("%s by %s: %s", plural.Count(len(e.Mutants), "site"), e.Source, e.Reason))
	}
	t.rows("excluded", firstFew(exclusions)...)
	var skipped []string
	if r.Tests != nil {
		skipped = firstFew(r.Tests.SkippedNames)
	}
	t.rows("skipped", append(skipped, notRun(r.Scope)...)...)
	t.Sandbox(r.Sandbox)
	t.rows("lock", lockRows(r.Scope, firstFew)...)
	t.rows("subject", subject(r))
	if issued := r.Receipt; issued != nil {
		t.rows("receipt", issued.Path+", signed by "+cmp.Or(issued.Key, "nobody"))
	}
	t.gate(r)
	if gaps := reported(r); len(gaps) > 0 {
		t.line("\n%s", t.paint(faint, "`naysay show "+showArguments(gaps[0])+"` runs one mutant alone, with its diff."))
		t.line("%s", t.paint(faint, "`naysay fix` writes tests for the gaps."))
	}
	if t.heldBack {
		t.line("%s", t.paint(faint, "--all prints every check."))
	}
}

// gate prints the score, and whatever else decides the exit code.
func (t *Terminal) gate(r *mutant.Result) {
	for _, floor := range r.Gate.Floors {
		t.line("%-9s %s: %s", t.paint(faint, "floor    "), floor.Path, t.judged(floor.Score, floor.MinScore, floor.Passed))
	}
	t.rows("not seen", unreadRows(r.Scope, firstFew)...)
	t.score(r)
	if n := len(r.Gate.Unguarded); n > 0 {
		t.line("%s %s", t.paint(bold, "gate     "), t.paint(red, "failed whatever the score, for "+plural.Count(n, "invariant")+" that no test guards"))
	}
}

// unreadRows says which frameworks' guards the score leaves out.
func unreadRows(scope mutant.Scope, some shortener) (rows []string) {
	for _, u := range scope.Unread {
		rows = append(rows, fmt.Sprintf("naysay cannot read the guards of %s, so the score may leave out some in %s", u.Framework, strings.Join(some(u.Files), ", ")))
	}
	return rows
}

func notRun(scope mutant.Scope) (skipped []string) {
	if scope.Quick {
		skipped = append(skipped, "by --quick, the whole-suite runs that confirm survivors")
	}
	if scope.Skip != "" {
		skipped = append(skipped, "by request, the tests that match "+scope.Skip)
	}
	if scope.OwnTests {
		skipped = append(skipped, "by own_tests, the tests of the Go packages outside the patterns")
	}
	return skipped
}

// showArguments returns the arguments for `naysay show`. A shell or SQL mutant needs its file as well,
// since those files are swept only when named.
func showArguments(m *mutant.Mutant) string {
	switch {
	case m.Language != "shell" && m.Language != "sql":
		return m.ID
	case strings.ContainsAny(m.File, " \t\"'`$&;|<>()[]{}*?#\\"):
		return m.ID + " '" + strings.ReplaceAll(m.File, "'", `'\''`) + "'"
	}
	return m.ID + " " + m.File
}

// partial ends the report of a sweep that was stopped. It prints no totals, since they would amount to a
// score.
func (t *Terminal) partial(r *mutant.Result) {
	if countIf(r.Mutants, func(m *mutant.Mutant) bool { return m.Status != "" && m.Status != mutant.Excluded }) > 0 {
		left := countIf(r.Mutants, func(m *mutant.Mutant) bool { return m.Status == "" })
		t.line("Stopped with %s still to judge, and before the closing controls.", plural.Count(left, "mutant"))
	}
}

func (t *Terminal) score(r *mutant.Result) {
	label, floor := t.paint(bold, "score    "), r.Gate.MinScore
	switch gated := r.Gate.Ratchet; {
	case r.Shard != nil && r.Gate.Passed:
		t.line("%s %s", label, shardOutcome(r))
	case r.Shard != nil:
		t.line("%s %s", label, t.paint(red, shardOutcome(r)))
	case r.Score.Scored == 0:
		t.line("%s %s%s", label, t.paint(green, "0/0: this change has nothing to mutate"), notCounted(r))
	case gated == nil:
		t.line("%s %s%s", label, t.judged(*r.Score, floor, r.Score.Reaches(floor)), notCounted(r))
	default:
		t.line("%s %s%s", label, fraction(*r.Score), notCounted(r))
		rest := t.paint(green, "no other mutant")
		if gated.Scored > 0 {
			rest = t.judged(*gated, floor, gated.Reaches(floor))
		}
		t.line("%s the lock knows %d as uncaught, which leaves %s", t.paint(bold, "ratchet  "), r.Score.Scored-gated.Scored, rest)
	}
}

func (t *Terminal) invariants(r *mutant.Result) {
	for _, invariant := range r.Invariants {
		state := t.paint(green, "guarded")
		if !invariant.Guarded {
			state = t.paint(red, "NOT guarded")
		}
		witnesses := "no witness"
		if len(invariant.Witnesses) > 0 {
			witnesses = "witnessed by " + strings.Join(invariant.Witnesses, ", ")
		}
		t.line("%s %s: %s; %s, %s", t.paint(faint, "invariant"), invariant.Name, state, plural.Count(len(invariant.Mutants), "mutant"), witnesses)
	}
}

// detectorRows says what each detector caught. It is empty for a single detector, except under
// --each-detector.
func detectorRows(r *mutant.Result) (rows []string) {
	for _, d := range r.Detectors {
		switch {
		case d.CaughtAlone != nil:
			rows = append(rows, fmt.Sprintf("%s: caught %d in its turn, and %d of %d alone", d.Name, d.Caught, *d.CaughtAlone, r.Score.Scored))
		case len(r.Detectors) > 1:
			rows = append(rows, fmt.Sprintf("%s: caught %d in its turn", d.Name, d.Caught))
		}
		var unused []string
		for _, fixture := range d.Fixtures {
			if !fixture.Flips {
				unused = append(unused, fixture.Path)
			}
		}
		if len(unused) > 0 {
			rows = append(rows, fmt.Sprintf("  no mutant flips %d of its %s: %s", len(unused), plural.Count(len(d.Fixtures), "fixture"), strings.Join(firstFew(unused), ", ")))
		}
	}
	return rows
}

func changeRows(r *mutant.Result, some shortener) []string {
	diff := r.Scope.Diff
	if diff == nil {
		return nil
	}
	rows := []string{fmt.Sprintf("%s changed since %.12s, the merge base with %s", plural.Count(diff.Files, "file"), diff.Base, diff.Ref)}
	if len(diff.Outside) > 0 {
		rows = append(rows, "changed, but left out of this sweep: "+strings.Join(some(diff.Outside), ", "))
	}
	if diff.Rechecked > 0 {
		lost := countIf(r.Mutants, func(m *mutant.Mutant) bool { return m.Lost != nil })
		rows = append(rows, fmt.Sprintf("tests or their data changed: of the %s that they caught elsewhere, %d no longer caught", plural.Count(diff.Rechecked, "mutant"), lost))
	}
	return rows
}

func countIf(mutants []*mutant.Mutant, counts func(*mutant.Mutant) bool) (n int) {
	for _, m := range mutants {
		if counts(m) {
			n++
		}
	}
	return n
}

// A shortener chooses how much of a list to show: firstFew for a terminal, and slices.Clone for the page.
type shortener func([]string) []string

func firstFew(rows []string) []string {
	if len(rows) <= maxListed {
		return rows[:len(rows):len(rows)]
	}
	return append(rows[:maxListed:maxListed], fmt.Sprintf("and %d more", len(rows)-maxListed))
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

func lockRows(scope mutant.Scope, some shortener) []string {
	if scope.Lock == nil {
		return nil
	}
	rows := []string{fmt.Sprintf("compared %d of the %s", scope.Lock.Compared, plural.Count(scope.Lock.Pinned, "pinned site"))}
	if scope.Unpinned {
		rows[0] += "; --unpinned overrode the lock"
	}
	if len(scope.Lock.Lacks) > 0 {
		rows = append(rows, "it is older than "+plural.Count(len(scope.Lock.Lacks), "operator")+", whose gaps --ratchet allows until the next `naysay pin --uncaught`")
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
	return fmt.Sprintf("%s, %s/%s; %s", strings.TrimSuffix(tree+", "+r.Subject.Toolchain, ", "), r.Scope.OS, r.Scope.Arch, work(r))
}

func work(r *mutant.Result) string {
	text := plural.Count(r.Timing.Runs, "test run")
	if n := len(r.Timing.Shards); n > 0 {
		text += " over " + plural.Count(n, "shard")
	}
	if r.Timing.Cached > 0 {
		text = plural.Count(r.Timing.Cached, "cached verdict") + " and " + text
	}
	return fmt.Sprintf("%s in %.1fs", text, r.Timing.Seconds)
}

// fraction rounds down, so that only a full score reads as 100%.
func fraction(score mutant.Score) string {
	return fmt.Sprintf("%d/%d caught (%.1f%%)", score.Caught, score.Scored, float64(1000*score.Caught/score.Scored)/10)
}

func (t *Terminal) judged(score mutant.Score, floor float64, passed bool) painted {
	if score.Scored == 0 {
		return t.paint(faint, "no mutant of this sweep is there")
	}
	text := fraction(score)
	if passed {
		return t.paint(green, fmt.Sprintf("%s, which meets the minimum of %s", text, mutant.Percent(floor)))
	}
	return t.paint(red, fmt.Sprintf("%s, below the minimum of %s", text, mutant.Percent(floor)))
}
