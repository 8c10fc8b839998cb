package clocks

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/naysay/naysay/internal/sandbox"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/workspace/workspacetest"
)

// A script is a fake suite. Each letter of runs gives the outcome of one run, and later runs are green:
//
// With "." it is green. With "a" or "b" that test fails, and with "A" test a crashes. With "s" all
// tests skip. With "n" the run reports no clock, and with "r" the real one.
type script struct {
	runs string
	made int
}

func (s *script) Name() string         { return "pkg" }
func (s *script) Traits() trial.Traits { return trial.Traits{} }
func (*script) Detector() string       { return "tests" }
func (*script) Reaches(int) bool       { return true }

func (s *script) Run(_ context.Context, tr trial.Trial) (*trial.Outcome, error) {
	s.made++
	o := &trial.Outcome{Passed: 1, Clocks: []time.Time{time.Now().Add(tr.Ahead)}}
	if s.made > len(s.runs) {
		return o, nil
	}
	switch letter := s.runs[s.made-1 : s.made]; letter {
	case "a", "b", "A":
		o.Failures, o.CutShort = []trial.Failure{{Test: "Test" + strings.ToUpper(letter)}}, letter == "A"
	case "s":
		o.Passed, o.Skipped = 0, []string{"TestA"}
	case "n":
		o.Clocks = nil
	case "r":
		o.Clocks = []time.Time{time.Now()}
	}
	return o, nil
}

func options(t *testing.T) Options {
	template := workspacetest.Template(t, t.TempDir(), sandbox.Options{Off: true})
	return Options{Executor: trial.NewExecutor(template, workspacetest.Folder(template, "x"), 1), Phase: func(string) {}}
}

func findings(all []*Finding) (text string) {
	for _, f := range all {
		text += fmt.Sprint(f.Test, f.Offsets)
	}
	return text
}

func TestFindings(t *testing.T) {
	for runs, want := range map[string]struct{ red, unjudged, inPlace string }{
		"":         {},
		"a.":       {inPlace: "pkg"},
		"..aa.aa.": {red: "TestA[{a year 366} {ten years 3653}]"},
		".AA.bb.":  {red: "TestA[{a day 1}]TestB[{a day 1}]"},
		".AA.bbb":  {red: "TestA[{a day 1}]", unjudged: "TestB[{a day 1}]"},
	} {
		r, err := Run(t.Context(), []trial.Suite{&script{runs: runs}}, options(t))
		if err != nil || findings(r.Red) != want.red || findings(r.Unjudged) != want.unjudged || strings.Join(r.InPlace, "") != want.inPlace {
			t.Errorf("%q: got red %s, unjudged %s, in place %v and %v; want %+v", runs, findings(r.Red), findings(r.Unjudged), r.InPlace, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for runs, want := range map[string]string{
		"aa":      "TestA in pkg fails with the real clock",
		"s":       "no test passed (1 skipped)",
		"..s":     "a year ahead the test run was green, but no test passed",
		".n":      "never said what time they saw",
		".r":      "did not see the clock a day ahead",
		".aab":    "TestB in pkg fails in some runs and passes in others, with the real clock",
		".aa.b..": "TestB in pkg fails in some runs and passes in others, a year ahead",
		".bA.":    "TestB in pkg fails in some runs and passes in others, a day ahead",
	} {
		if r, err := Run(t.Context(), []trial.Suite{&script{runs: runs}}, options(t)); err == nil || !strings.Contains(err.Error(), want) || r.Controls != nil {
			t.Errorf("%q: got %v and the controls %v, want %q", runs, err, r.Controls, want)
		}
	}
	if _, err := Run(t.Context(), nil, options(t)); err == nil || !strings.Contains(err.Error(), "no test reaches") {
		t.Errorf("no suites: got %v", err)
	}
}
