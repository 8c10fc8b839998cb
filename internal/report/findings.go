package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/plural"
	"github.com/naysay/naysay/internal/risk"
)

// worstShown is how many checks, and how many lines of each shorter list, the terminal shows unless asked for all.
const worstShown = 10

// Sweep prints the worst of the checks that have an uncaught mutant, or all of them, and then the summary. For
// an invalid run it prints the verdicts reached so far, and no score.
func (t *Terminal) Sweep(r *mutant.Result, all bool) {
	t.loosened(r)
	t.most, t.heldBack = worstShown, false
	if all {
		t.most = len(r.Mutants)
	}
	var checks [][]*mutant.Mutant
	var passedOn []*mutant.Mutant
	for _, check := range mutant.Checks(reported(r)) {
		if m := check[0]; len(check) == 1 && isPassedOn(m) && m.Lost == nil && len(m.Blocked) == 0 {
			passedOn = append(passedOn, m)
		} else {
			checks = append(checks, check)
		}
	}
	t.checks(checks)
	t.passedOn(passedOn)
	t.shortForm("Caught, but the witness merely crashed", r, func(m *mutant.Mutant) string {
		if m.Status == mutant.Caught && m.Witness.Kind == mutant.Crash && m.IsRefusal() && m.Operator != mutant.PassOperator {
			return describeWitness(m.Witness)
		}
		return ""
	})
	t.shortForm("Blocked by the sandbox", r, func(m *mutant.Mutant) string {
		return map[bool]string{true: listBlocked(m.Blocked)}[m.Status.For() || m.Known]
	})
	t.shortForm("Left out of the score because they do not build", r, func(m *mutant.Mutant) string {
		return map[bool]string{true: brief(m.Reason, 100)}[m.Status == mutant.Unviable]
	})
	if r.Valid {
		t.summary(r)
	} else {
		t.partial(r)
		t.Sandbox(r.Sandbox)
	}
}

// isPassedOn reports whether a mutant only passes on another check's error, and is not of high risk all the same.
func isPassedOn(m *mutant.Mutant) bool {
	return m.Operator == mutant.PassOperator && m.Risk < risk.High
}

func (t *Terminal) checks(checks [][]*mutant.Mutant) {
	for _, check := range checks[:min(len(checks), t.most)] {
		t.check(check)
	}
	if rest := checks[min(len(checks), t.most):]; len(rest) > 0 {
		t.heldBack = true
		t.line("%s\n", t.paint(bold, fmt.Sprintf("And %s, with a risk of %d or less", plural.Count(len(rest), "more check"), rest[0][0].Risk)))
	}
}

func (t *Terminal) check(check []*mutant.Mutant) {
	t.finding(check[0], "")
	for _, m := range check[1:] {
		t.line("    also %s  %s  %s  %s", m.Place(), t.status(m.Status), t.paint(faint, m.Operator+"  "+m.ID), edit(m, 70))
		for _, line := range explainBlocked(m) {
			t.line("      %s", line)
		}
	}
	t.line("")
}

// passedOn prints a line for each function that has some of these mutants.
func (t *Terminal) passedOn(mutants []*mutant.Mutant) {
	var functions [][]*mutant.Mutant
	index := map[[2]string]int{}
	for _, m := range mutants {
		key := [2]string{m.File, m.Function}
		if _, seen := index[key]; !seen {
			index[key], functions = len(functions), append(functions, nil)
		}
		functions[index[key]] = append(functions[index[key]], m)
	}
	var firsts []*mutant.Mutant
	for _, function := range functions {
		firsts = append(firsts, function[0])
	}
	t.lines("Errors passed on, which no test would miss", "function", firsts, func(m *mutant.Mutant) string {
		note, others := brief(m.Original, 40), functions[index[[2]string{m.File, m.Function}]][1:]
		if m.MaskedBy != nil {
			note += "  (" + maskedBy(m) + ")"
		}
		if len(others) == 0 {
			return note
		}
		var lines []string
		for _, other := range slices.SortedFunc(slices.Values(others), mutant.Compare) {
			lines = append(lines, strconv.Itoa(other.Line))
		}
		return fmt.Sprintf("%s; and in %s at %s", note, cmp.Or(m.Function, "this file"), strings.Join(firstFew(lines), ", "))
	})
}

// shortForm prints a line for each mutant for which note gives one.
func (t *Terminal) shortForm(title string, r *mutant.Result, note func(*mutant.Mutant) string) {
	t.lines(title, "mutant", slices.DeleteFunc(mutant.WorstFirst(r.Mutants), func(m *mutant.Mutant) bool { return note(m) == "" }), note)
}

func (t *Terminal) lines(title, noun string, mutants []*mutant.Mutant, note func(*mutant.Mutant) string) {
	if len(mutants) == 0 {
		return
	}
	t.line("%s", t.paint(bold, title))
	shown := mutants[:min(len(mutants), t.most)]
	width := placeWidth(shown)
	for _, m := range shown {
		t.line("  %-*s  %s  %s  %s", width, m.Place(), t.status(m.Status), t.paint(faint, m.ID), note(m))
	}
	if rest := len(mutants) - len(shown); rest > 0 {
		t.heldBack = true
		t.line("  and %s", plural.Count(rest, "more "+noun))
	}
	t.line("")
}

// edit describes a mutant on one line. For a refusal that is simply removed, it shows only that code.
func edit(m *mutant.Mutant, width int) string {
	if m.IsRefusal() && m.Operator != "refusal.sanitiser" {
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

// finding prints a mutant. evidence, if set, describes an input that shows what it breaks.
func (t *Terminal) finding(m *mutant.Mutant, evidence string) {
	t.line("  %s  %s  %s", m.Place(), t.status(m.Status), t.paint(faint, m.Operator+"  "+m.ID))
	indent := ""
	if m.Invariant != "" {
		// An edit that no test and no input tells from the original may be equivalent to it.
		t.line("    %s the invariant: %s", map[bool]string{true: "breaks", false: "is meant to break"}[evidence != "" || m.Status.For()], m.Invariant)
	}
	if evidence != "" {
		t.line("    %s", evidence)
	}
	if m.Guard != "" && m.IsRefusal() {
		t.line("      %s", t.paint(faint, brief(m.Guard, codeWidth)))
		indent = "    "
	}
	t.line("      %s%s", indent, edit(m, codeWidth))
	t.explain("    ", m)
	if why := whyItMatters(m); why != "" && m.Status.Against() {
		t.line("    %s", t.paint(faint, why))
	}
}

func placeWidth(mutants []*mutant.Mutant) (width int) {
	for _, m := range mutants {
		width = max(width, len(m.Place()))
	}
	return width
}
