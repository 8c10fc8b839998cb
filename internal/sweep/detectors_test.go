package sweep_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
)

func testsThenCorpus() *subject {
	return &subject{mutants: 5, suites: []*suite{
		{detector: "unit", tests: []test{catches(0), fires(1, 2), slow}},
		// Cheaper than the tests, and still second. Test1 catches nothing that Test0 does not catch first.
		{detector: "corpus", traits: trial.Traits{Fixtures: true}, tests: []test{catches(0, 1), catches(1), fires(2, 3)}},
	}}
}

func (r *swept) credits() (names []string) {
	for _, m := range r.mutants {
		if m.Status.For() {
			names = append(names, m.Witness.Detector)
		}
	}
	return names
}

func TestTheFirstDetectorToGoRedGetsTheCredit(t *testing.T) {
	for _, each := range []bool{false, true} {
		r := testsThenCorpus().sweep(t, settings{Workers: 2, Options: sweep.Options{EachDetector: each}})
		if r.err != nil || !slices.Equal(r.statuses(), []mutant.Status{caught, caught, survived, survived, unfired}) || !slices.Equal(r.credits(), []string{"unit", "corpus"}) {
			t.Fatalf("%v: %v, credited to %v", r.err, r.statuses(), r.credits())
		}
		if r.mutants[2].FiredByCount != 2 || r.share != 1 {
			t.Errorf("a survivor of both was fired by %d tests, and progress ended at %v", r.mutants[2].FiredByCount, r.share)
		}
		unit, corpus := r.Detectors[0], r.Detectors[1]
		if !each {
			if unit.CaughtAlone != nil || corpus.Fixtures != nil {
				t.Errorf("reported what was not measured: %+v", r.Detectors)
			}
			continue
		}
		if got := fmt.Sprint(*unit.CaughtAlone, *corpus.CaughtAlone, unit.Fixtures, corpus.Fixtures); got != "1 2 [] [{Test0 true} {Test1 true} {Test2 false}]" {
			t.Errorf("alone: %s", got)
		}
	}
}

func TestAKillThatNeedsTheWholeSuiteStillComesFirst(t *testing.T) {
	s := &subject{mutants: 1, suites: []*suite{
		{detector: "unit", tests: []test{when(0, sets("spoilt")), slow, does(func(p *process) { p.failIf(p.state["spoilt"]) })}},
		{detector: "corpus", tests: []test{catches(0)}},
	}}
	if r := s.sweep(t, settings{}); r.err != nil || !slices.Equal(r.credits(), []string{"unit"}) {
		t.Errorf("%v: credited to %v", r.err, r.credits())
	}
}

func TestEachDetectorMustPassTheControlsItself(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*subject)
		reason mutant.Reason
		detail string
	}{
		"drops its exit status": {func(s *subject) { s.suites[1].dropsExitStatus = true }, mutant.ControlFailed, "corpus stayed green"},
		"unloaded":              {func(s *subject) { s.suites[1].unloaded, s.whole = true, true }, mutant.CodeNotLoaded, `"corpus" ran, but loaded none`},
		"empty":                 {func(s *subject) { s.suites[0].tests = nil }, mutant.NoTests, "no test passed"},
	} {
		r := testsThenCorpus().with(c.change).sweep(t, settings{})
		if invalid, ok := errors.AsType[*mutant.Invalid](r.err); !ok || invalid.Reason != c.reason || !strings.Contains(invalid.Detail, c.detail) {
			t.Errorf("%s: %v", name, r.err)
		}
	}
}

func TestAMirroredSuiteNeverRunsInPlace(t *testing.T) {
	s := oneSuite(1, catches(0))
	s.suites[0].traits = trial.Traits{Mirrored: true, Forks: true}
	r := s.sweep(t, settings{Options: sweep.Options{Cold: true}})
	if r.err != nil || !slices.Equal(r.Cold, []string{"pkg0: the tests behave differently in a fork"}) || r.InPlace != nil || r.Forked {
		t.Fatalf("%v: %+v", r.err, r.Report)
	}
	for _, tr := range s.trials {
		if tr.Mirror == "" || tr.Home == "" || !tr.Cold {
			t.Errorf("ran %+v", tr)
		}
	}
}
