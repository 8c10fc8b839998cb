package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/mutant"
)

// ranked has twelve checks whose risk rises with their line, the last with two mutants, and three errors passed on.
func ranked() *mutant.Result {
	r := &mutant.Result{Valid: true, Score: &mutant.Score{Scored: 16}, Gate: &mutant.Gate{MinScore: 1}}
	add := func(operator string, line, check, risk int) {
		r.Mutants = append(r.Mutants, &mutant.Mutant{
			ID: fmt.Sprint("id", line), File: "a.go", Line: line, Col: 1, Start: line, End: line, CheckLine: check, Operator: operator, Function: "Load",
			Risk: risk, RiskReasons: []string{"a reason"}, Verdict: mutant.Verdict{Status: mutant.Unfired},
		})
	}
	for line := 1; line <= 12; line++ {
		add("refusal.return", line, line, 7*line)
	}
	add("refusal.fallthrough", 13, 12, 50)
	for line := 20; line < 23; line++ {
		add(mutant.PassOperator, line, line, 5)
	}
	return r
}

func TestTheTerminalShowsTheTenWorstChecks(t *testing.T) {
	text := plain(func(t *Terminal) { t.Sweep(ranked(), false) })
	want := `(?s)^a.go:12:1 .*risk 84: a reason\n +also a.go:13:1 .*a.go:3:1 .*\nAnd 2 more checks, with a risk of 14 or less\n.*a.go:20:1 .*and in Load at 21, 22\n.*show id12.*--all prints`
	if !regexp.MustCompile(want).MatchString(text) || strings.Contains(text, "a.go:2:1") {
		t.Error(text)
	}
	if text := plain(func(t *Terminal) { t.Sweep(ranked(), true) }); !strings.Contains(text, "a.go:1:1") || strings.Contains(text, "--all") {
		t.Error(text)
	}
}

func TestEveryFormatHasTheWorstFirst(t *testing.T) {
	for name, want := range map[string]string{
		"markdown": `(?s)a.go:12.*a.go:11.*a.go:20`,
		"github":   `^::notice .*\n::error file=a.go,line=12,.*\n::error file=a.go,line=11,`,
		"sarif":    `(?s)"level": "error".*"rank": 84.*"level": "warning".*"rank": 63.*"level": "note".*"rank": 28`,
	} {
		format, _ := FormatNamed(name)
		if text, err := format.Write(&Document{Sweep: ranked()}); err != nil || !regexp.MustCompile(want).Match(text) {
			t.Errorf("%s: %v\n%s", name, err, text)
		}
	}
}

func TestAGapThatIsNewerThanTheLockIsReported(t *testing.T) {
	r := ranked()
	r.Scope.Lock, r.Scope.Unread = &mutant.Lock{Lacks: []string{"refusal.fallthrough"}}, []mutant.Unread{{Framework: "tornado", Files: []string{"a.py"}}}
	for _, m := range r.Mutants {
		m.Known = true
	}
	text := plain(func(t *Terminal) { t.Sweep(r, false) })
	if want := `(?s)^a.go:13:1 .*it is older than 1 operator.*cannot read the guards of tornado, so the score may leave out some in a.py\nscore`; !regexp.MustCompile(want).MatchString(text) || strings.Contains(text, "a.go:12:1") {
		t.Error(text)
	}
}
