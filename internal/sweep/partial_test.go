package sweep_test

import (
	"slices"
	"testing"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
)

// strictFirst is a slow test that turns on a second check for the tests after it.
var strictFirst = test{cost: time.Second, body: sets("strict")}

// catchesUnlessStrict catches mutants only if strictFirst has not run.
func catchesUnlessStrict(mutants ...int) test {
	return does(func(p *process) {
		for _, m := range mutants {
			p.failIf(p.fire(m) && !p.state["strict"])
		}
	})
}

func from(first, n int) (mutants []int) {
	for i := range n {
		mutants = append(mutants, first+i)
	}
	return mutants
}

func TestAKillThatAnEarlierTestHidesIsTakenBack(t *testing.T) {
	oneSuite(2, strictFirst, catchesUnlessStrict(0), catches(1)).sweep(t, settings{}).want(t, survived, caught)
}

func TestOneFalseKillGetsAllKillsAWholeRun(t *testing.T) {
	s := oneSuite(41, strictFirst, catchesUnlessStrict(from(0, 40)...), catches(40))
	s.sweep(t, settings{Workers: 2}).want(t, append(slices.Repeat([]mutant.Status{survived}, 40), caught)...)
}

func TestWholeRunsForKillsAreBounded(t *testing.T) {
	isWhole := func(tr trial.Trial) bool { return tr.Tests == nil && len(tr.Mutants) == 1 }
	for noGroups, want := range map[bool]int{false: 4, true: 40} {
		s := oneSuite(40, strictFirst, catches(from(0, 40)...))
		s.sweep(t, settings{Options: sweep.Options{NoGroups: noGroups}}).want(t, slices.Repeat([]mutant.Status{caught}, 40)...)
		if got := s.count(isWhole); got != want {
			t.Errorf("with NoGroups %v: %d whole runs, want %d", noGroups, got, want)
		}
	}
}

func TestAHangThatAnEarlierTestPreventsIsNoKill(t *testing.T) {
	hangs := does(func(p *process) {
		if p.fire(0) && !p.state["safe"] {
			p.spend(forever)
		}
	})
	oneSuite(1, does(sets("safe")), hangs, slow).sweep(t, settings{}).want(t, survived)
}
