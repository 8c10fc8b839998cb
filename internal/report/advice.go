package report

import (
	"fmt"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
)

// explain says what a verdict means, and what to do about it.
func (t *Terminal) explain(indent string, m *mutant.Mutant) {
	say := func(text string) { t.line("%s%s", indent, text) }
	if m.Lost != nil {
		say("caught before this change, when " + describeWitness(m.Lost))
	}
	switch todo := byOperator[m.Operator]; m.Status {
	case mutant.Unfired:
		if todo != "" {
			say("in no test does it make a difference: " + todo)
		} else if m.IsRefusal() {
			say("no test makes this check fail: add one that does")
		} else {
			say("in no test would this edit make a difference: add one in which it does")
		}
	case mutant.Survived:
		switch {
		case m.Operator == "refusal.errexit" || m.Operator == "refusal.pipefail":
			say("make a command of the script fail, and assert that the script does")
		case todo != "":
			say(firedBy(m) + ": " + todo)
		case !m.IsRefusal():
			say(firedBy(m) + ": assert what this edit changes")
		case m.MaskedBy != nil:
			say(firedBy(m) + ": " + maskedBy(m))
			if m.MaskedBy.SameError {
				say("both checks give the same error: use an input that breaks only this rule, or give each its own error and assert it")
				say("if no input breaks only this rule, the check is redundant: remove it, or exclude it with that reason")
			} else {
				say("use an input that breaks only this rule or, if the two checks give different errors, assert the reason")
			}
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
	switch {
	case m.FiredByCount == 0:
		return "the tests passed"
	case len(m.FiredBy) == 0:
		return fmt.Sprintf("%d tests fired it and none noticed", m.FiredByCount)
	case m.FiredByCount == 1:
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

// byOperator says what a test must do, for the kinds of guard for which "make the check fail" would not be clear.
var byOperator = map[string]string{
	"refusal.fallthrough": "assert that after this refusal the work is not done, and nothing more is sent",
	"refusal.shortcut":    "test an input that takes this early way out, and that the checks below it would refuse",
	"refusal.attachment":  "call this as someone whom the guard must keep out, and assert that they are refused",
	"refusal.scope":       "give another user a row, and assert that the caller can neither see nor change it",
	"refusal.constraint":  "send a value that breaks only this rule, and assert that it is refused",
	"refusal.sanitiser":   "pass a value that needs cleaning, and assert that the result is safe",
	"refusal.skip":        "include an item that must be left out, and assert that it is",
}

// whyItMatters gives a mutant's risk with its reasons. It is empty if the risk is not known.
func whyItMatters(m *mutant.Mutant) string {
	if m.Risk == 0 {
		return ""
	}
	return fmt.Sprintf("risk %d: %s", m.Risk, brief(strings.Join(m.RiskReasons, "; "), 300))
}
