package sweep_test

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
)

func TestCostInRuns(t *testing.T) {
	const baselines, closing = 2, 1
	for name, c := range map[string]struct {
		subject *subject
		want    int
	}{
		"a kill is two runs, and its control is shared": {oneSuite(3, catches(0, 1, 2), slow), baselines + 3*2 + 1 + closing},
		"a cheap suite needs no control":                {oneSuite(3, catches(0, 1, 2)), baselines + 3*2 + closing},
		"unfired mutants are free":                      {oneSuite(50, catches(0)), baselines + 2 + closing},
		"survivors share a whole-suite run":             {withSurvivors(catches(0, 1)), baselines + 2*2 + 1 + 6 + 1 + closing},
		"a build is not a run":                          {oneSuite(2, catches(0)).with(func(s *subject) { s.unviable = []int{1} }), baselines + 2 + closing},
	} {
		t.Run(name, func(t *testing.T) {
			r := c.subject.sweep(t, settings{})
			if r.err != nil || r.runs != c.want || len(c.subject.trials) != c.want {
				t.Errorf("made %d runs and reported %d, want %d; error: %v", len(c.subject.trials), r.runs, c.want, r.err)
			}
		})
	}
}

func TestReport(t *testing.T) {
	s := oneSuite(4, catches(0), fires(1, 2), does(func(p *process) { p.test.Skipped = true }))
	s.unwoven = []int{2}
	var heard []int
	r := s.sweep(t, settings{Options: sweep.Options{OnOutput: func(m int, _ string) {
		s.mu.Lock()
		defer s.mu.Unlock()
		heard = append(heard, m)
	}}}).want(t, caught, survived, survived, unfired)
	slices.Sort(heard)
	slices.Sort(s.released)
	for _, c := range []struct {
		what string
		got  any
		want string
	}{
		{"score", *r.score, "{1 4}"},
		{"tests", *r.Tests, "{2 1 [pkg0: Test2]}"},
		{"controls", r.controls(true), "[baseline code-loaded can-go-red file-matters still-green]"},
		{"detectors", r.Detectors[0].Name, "tests"},
		{"in place", r.InPlace, "[]"},
		{"phases", r.phases, "[build baseline trials controls]"},
		{"progress", []any{r.share, r.judged, r.total}, "[1 3 3]"},
		{"output", heard, "[0 0 1 2]"},
		{"released", s.released, "[0 1 2]"},
	} {
		if got := fmt.Sprint(c.got); got != c.want {
			t.Errorf("%s: got %s, want %s", c.what, got, c.want)
		}
	}
}

func TestForcedCrashStandsInForAKill(t *testing.T) {
	expectsCrash := does(func(p *process) {
		if p.Edit != trial.WovenCrash {
			p.fire(0)
		}
	})
	for name, s := range map[string]*subject{
		"at a site":                   oneSuite(1, fires(0), slow),
		"in a child that should fail": oneSuite(1, expectsCrash),
		"where nothing fires":         oneSuite(1, slow),
	} {
		t.Run(name, func(t *testing.T) {
			r := s.sweep(t, settings{})
			if r.err != nil || !strings.Contains(fmt.Sprint(r.Controls), "a forced crash turned the tests red") {
				t.Errorf("controls: %v, error: %v", r.Controls, r.err)
			}
		})
	}
}

func TestTemporaryFoldersAreRemovedDuringTheSweep(t *testing.T) {
	s := withSurvivors(catches(0, 1))
	s.suites[0].start = func(p *process) {
		if !exists(p.TempDir) {
			t.Errorf("%s is missing", p.TempDir)
		}
	}
	if r := s.sweep(t, settings{}); r.err != nil || s.count(isGroup) == 0 {
		t.Fatalf("%d groups, error: %v", s.count(isGroup), r.err)
	}
	if n := s.count(func(tr trial.Trial) bool { return exists(tr.TempDir) }); n > 0 {
		t.Errorf("%d trials left their folders", n)
	}
}

func TestABudgetMakesVerdictsComeSooner(t *testing.T) {
	s := oneSuite(3, test{time.Second, fires(0, 1, 2).body}, test{cost: time.Minute})
	s.sweep(t, settings{Options: sweep.Options{Budget: time.Second}}).want(t, survived, survived, survived)
	confirmed := slices.IndexFunc(s.trials, func(tr trial.Trial) bool { return len(tr.Mutants) > 0 && tr.Tests == nil })
	second := slices.IndexFunc(s.trials, func(tr trial.Trial) bool { return slices.Contains(tr.Mutants, 1) })
	if confirmed > second {
		t.Errorf("the first survivor was confirmed in run %d, after the second was begun in run %d", confirmed, second)
	}
}

func TestASubjectThatCannotBeMirroredRunsNoMutant(t *testing.T) {
	s := oneSuite(1, catches(0))
	s.root = t.TempDir() + "/missing"
	if r := s.sweep(t, settings{}); !errors.Is(r.err, fs.ErrNotExist) || s.count(func(tr trial.Trial) bool { return len(tr.Mutants) > 0 }) > 0 {
		t.Errorf("got %v, after %d trials", r.err, len(s.trials))
	}
}
