package sweep_test

import (
	"fmt"
	"testing"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
)

var database = mutant.Blocked{Action: mutant.Connect, Target: "127.0.0.1:5432", Allow: "127.0.0.1:5432"}

func (p *process) block(b ...mutant.Blocked) { p.out.Blocked = append(p.out.Blocked, b...) }

func newFile(name string) mutant.Blocked {
	return mutant.Blocked{Action: mutant.Write, Target: "~/cache/" + name, Allow: "~/cache", New: true, Discarded: true}
}

func TestAVerdictListsWhatOnlyItsMutantWasBlockedFrom(t *testing.T) {
	runs := 0
	usual := does(func(p *process) { runs++; p.block(newFile(fmt.Sprint(runs))) })
	r := oneSuite(2, usual, catches(0), when(1, func(p *process) {
		for i := range 9 {
			p.block(mutant.Blocked{Action: mutant.Delete, Target: fmt.Sprint(i), Discarded: true})
		}
		p.block(database)
	})).sweep(t, settings{Workers: 1}).want(t, caught, survived)
	if got := fmt.Sprint(r.mutants[0].Blocked, r.mutants[1].Blocked); got != "[] [connect to 127.0.0.1:5432 (refused) delete 0 (discarded) delete 1 (discarded) delete 2 (discarded) delete 3 (discarded)]" {
		t.Error(got)
	}
}

func TestATestThatFailsOrSkipsAfterARefusalStopsTheSweep(t *testing.T) {
	fails := does(func(p *process) { p.block(database); p.failIf(true) })
	skips := does(func(p *process) { p.block(database); p.test.Skipped = true })
	failsInAMirror := does(func(p *process) { p.block(database); p.failIf(p.PerTestResults && !p.Cold && !p.leaveFile()) })
	for detail, s := range map[string]*subject{
		"Test1 (in pkg0) fails with no mutant; the sandbox did not let it connect to 127.0.0.1:5432": oneSuite(1, catches(0), fails),
		"Test1 (in pkg0) skips itself with no mutant; the sandbox":                                   oneSuite(1, catches(0), skips),
		"Test1 (in pkg0), among others, skips":                                                       oneSuite(1, catches(0), skips, skips),
		"passes in others, with no mutant; the sandbox":                                              oneSuite(1, catches(0), failsInAMirror),
		"a test of pkg0 skips": oneSuite(1, catches(0), does(func(p *process) { p.block(database); p.out.SomeSkipped = true })),
	} {
		s.sweep(t, settings{}).wantRefusal(t, mutant.BaselineBlocked, "baseline", detail)
	}
}

func TestASkipIsNotBlamedOnWhatAnotherTestWasRefused(t *testing.T) {
	oneSuite(1, catches(0), does(func(p *process) { p.block(database) }), does(func(p *process) { p.test.Skipped = true })).sweep(t, settings{}).want(t, caught)
}

func TestADiscardedChangeIsNotBlamedForAFailure(t *testing.T) {
	s := oneSuite(1, does(func(p *process) { p.block(newFile("a")); p.failIf(true) }))
	s.sweep(t, settings{}).wantRefusal(t, mutant.BaselineRed, "baseline", "fails with no mutant")
}

func TestTestsThatMustWriteInTheProjectRunOnlyInMirrors(t *testing.T) {
	s := oneSuite(1, catches(0), does(func(p *process) {
		if p.Mirror == "" {
			p.block(mutant.Blocked{Action: mutant.Write, Target: "out", InProject: true})
			p.test.Skipped = true
		}
	}))
	r := s.sweep(t, settings{}).want(t, caught)
	if n := s.count(func(tr trial.Trial) bool { return tr.Mirror == "" }); n != 1 || r.Tests.Skipped > 0 {
		t.Errorf("%d runs in place, and %d tests skipped", n, r.Tests.Skipped)
	}
}

func TestWithNoSandboxNoMutantRunsInTheProjectsFolder(t *testing.T) {
	off := settings{Options: sweep.Options{NoSandbox: true}}
	s := oneSuite(1, catches(0), does(func(p *process) { p.failIf(p.Mirror != "" && !p.Edit.IsPlain()) }))
	s.sweep(t, off).want(t, caught)
	if n := s.count(func(tr trial.Trial) bool { return tr.Mirror == "" && len(tr.Mutants) > 0 }); n > 0 {
		t.Errorf("%d mutants ran in place", n)
	}
	for _, needsItsFolder := range []func(*process){
		func(p *process) { p.failIf(p.Mirror != "") },
		func(p *process) { p.test.Skipped = p.Mirror != "" },
		func(p *process) { p.failIf(p.Mirror == "" && p.fire(1)) },
	} {
		oneSuite(2, catches(0), does(needsItsFolder)).sweep(t, off).wantRefusal(t, mutant.BaselineRed, "baseline", "behave differently in a copy")
	}
}
