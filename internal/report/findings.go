package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
)

// Sweep prints the uncaught mutants, and then the summary. For an invalid run it prints the verdicts
// reached so far, and no score.
func (t *Terminal) Sweep(r *mutant.Result) {
	t.loosened(r)
	var passedOn, crashes, unviable, blocked []*mutant.Mutant
	for _, m := range r.Mutants {
		if len(m.Blocked) > 0 && (m.Status.For() || m.Known) {
			blocked = append(blocked, m)
		}
		switch {
		case m.Status == mutant.Caught && m.Witness.Kind == mutant.Crash && m.IsRefusal() && m.Operator != mutant.PassOperator:
			crashes = append(crashes, m)
		case m.Status == mutant.Unviable:
			unviable = append(unviable, m)
		}
	}
	file := ""
	for _, gap := range gaps(uncaught(r)) {
		if first := gap[0]; first.Operator == mutant.PassOperator && first.Lost == nil && len(first.Blocked) == 0 && len(gap) == 1 {
			passedOn = append(passedOn, first)
			continue
		}
		if gap[0].File != file {
			file = gap[0].File
			t.line("%s", t.paint(bold, file))
		}
		t.finding(gap[0])
		for _, m := range gap[1:] {
			t.line("    also %s  %s  %s  %s", m.Place(), t.status(m.Status), t.paint(faint, m.Operator+"  "+m.ID), edit(m, 70))
			for _, line := range explainBlocked(m) {
				t.line("      %s", line)
			}
		}
		t.line("")
	}
	t.shortForm("Errors passed on, which no test would miss", passedOn, func(m *mutant.Mutant) string {
		if m.MaskedBy != nil {
			return brief(m.Original, 40) + "  (" + maskedBy(m) + ")"
		}
		return brief(m.Original, 60)
	})
	t.shortForm("Caught, but the witness merely crashed", crashes, func(m *mutant.Mutant) string { return describeWitness(m.Witness) })
	t.shortForm("Blocked by the sandbox", blocked, func(m *mutant.Mutant) string { return listBlocked(m.Blocked) })
	t.shortForm("Left out of the score because they do not build", unviable, func(m *mutant.Mutant) string { return brief(m.Reason, 100) })
	if r.Valid {
		t.summary(r)
	} else {
		t.partial(r)
		t.Sandbox(r.Sandbox)
	}
}

// gaps groups uncaught mutants by the check that they belong to. Each group starts with its most
// informative mutant: a lost one, else the refusal, else one that fired.
func gaps(uncaught []*mutant.Mutant) [][]*mutant.Mutant {
	type check struct {
		file string
		line int
		id   string
	}
	var all [][]*mutant.Mutant
	index := map[check]int{}
	for _, m := range uncaught {
		key := check{file: m.File, line: m.CheckLine}
		if m.CheckLine == 0 {
			key.id = m.ID
		}
		if _, seen := index[key]; !seen {
			index[key], all = len(all), append(all, nil)
		}
		all[index[key]] = append(all[index[key]], m)
	}
	rank := func(m *mutant.Mutant) int {
		return slices.Index([]bool{m.Lost != nil, m.IsRefusal(), m.Status != mutant.Unfired, true}, true)
	}
	for _, gap := range all {
		slices.SortStableFunc(gap, func(a, b *mutant.Mutant) int { return rank(a) - rank(b) })
	}
	return all
}

// edit describes a mutant on one line. For a refusal it shows only the code that is removed.
func edit(m *mutant.Mutant, width int) string {
	if m.IsRefusal() {
		return brief(m.Original, width)
	}
	return brief(m.Original, width/2) + "  →  " + brief(m.Replacement, width/2)
}

func (t *Terminal) status(status mutant.Status) painted {
	style, text := faint, fmt.Sprintf("%-8s", status)
	switch {
	case status.For():
		style = green
	case status == mutant.Survived:
		style = red
	case status.Against():
		style = yellow
	}
	return t.paint(style, text)
}

const codeWidth = 110

func (t *Terminal) finding(m *mutant.Mutant) {
	t.line("  %s  %s  %s", m.Place(), t.status(m.Status), t.paint(faint, m.Operator+"  "+m.ID))
	indent := ""
	if m.Invariant != "" {
		t.line("    breaks the invariant: %s", m.Invariant)
	}
	if m.Guard != "" && m.IsRefusal() {
		t.line("      %s", t.paint(faint, brief(m.Guard, codeWidth)))
		indent = "    "
	}
	t.line("      %s%s", indent, edit(m, codeWidth))
	t.explain("    ", m)
}

// explain says what a verdict means, and what to do about it.
func (t *Terminal) explain(indent string, m *mutant.Mutant) {
	say := func(text string) { t.line("%s%s", indent, text) }
	if m.Lost != nil {
		say("caught before this change, when " + describeWitness(m.Lost))
	}
	switch m.Status {
	case mutant.Unfired:
		if m.IsRefusal() {
			say("no test makes this check fail: add one that does")
		} else {
			say("in no test would this edit make a difference: add one in which it does")
		}
	case mutant.Survived:
		switch {
		case m.Operator == "refusal.errexit" || m.Operator == "refusal.pipefail":
			say("make a command of the script fail, and assert that the script does")
		case !m.IsRefusal():
			say(firedBy(m) + ": assert what this edit changes")
		case m.MaskedBy != nil:
			say(firedBy(m) + ": " + maskedBy(m))
			say("assert the reason, or use an input that breaks only this rule")
		default:
			say(firedBy(m) + ": assert that the input is refused, and why")
		}
	case mutant.Flaky:
		say(describeWitness(m.Witness) + ", but not every time: make that test repeatable")
	case mutant.Caught, mutant.Timeout:
		say(describeWitness(m.Witness))
	}
	if m.Reason != "" {
		say(brief(m.Reason, 400))
	}
	for _, line := range explainBlocked(m) {
		say(line)
	}
}

func maskedBy(m *mutant.Mutant) string {
	return fmt.Sprintf("masked by %s:%d:%d", m.MaskedBy.File, m.MaskedBy.Line, m.MaskedBy.Col)
}

const testsNamed = 3

func firedBy(m *mutant.Mutant) string {
	switch m.FiredByCount {
	case 0:
		return "the tests passed"
	case 1:
		return m.FiredBy[0] + " fired it and did not notice"
	}
	names := strings.Join(m.FiredBy[:min(testsNamed, len(m.FiredBy))], ", ")
	if more := m.FiredByCount - testsNamed; more > 0 {
		names += fmt.Sprintf(" and %d more", more)
	}
	return names + " fired it and none noticed"
}

var failures = map[mutant.Failure]string{
	mutant.Assertion: "an assertion failed", mutant.Crash: "the code crashed", mutant.Hang: "it hung", mutant.Memory: "it ran out of memory",
}

func describeWitness(w *mutant.Witness) string {
	if w.Suite == w.Detector && w.Kind == mutant.Assertion {
		// The detector is the user's own command, so "an assertion failed" might not be true.
		return strings.TrimSuffix(w.Detector+" went red on "+w.Test, " on ")
	}
	if w.Test == "" {
		return failures[w.Kind] + " in " + w.Suite
	}
	return failures[w.Kind] + " in " + w.Test
}

func (t *Terminal) shortForm(title string, mutants []*mutant.Mutant, note func(*mutant.Mutant) string) {
	if len(mutants) == 0 {
		return
	}
	t.line("%s", t.paint(bold, title))
	width := placeWidth(mutants)
	for _, m := range mutants {
		t.line("  %-*s  %s  %s  %s", width, m.Place(), t.status(m.Status), t.paint(faint, m.ID), note(m))
	}
	t.line("")
}

func placeWidth(mutants []*mutant.Mutant) (width int) {
	for _, m := range mutants {
		width = max(width, len(m.Place()))
	}
	return width
}
