package sweep_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
)

func TestRefusals(t *testing.T) {
	turns := func(pattern string) *subject { return oneSuite(1, catches(0), does(failsInTurn(pattern))) }
	// The baseline makes two woven runs, which fail here, and then the plain ones.
	weaveSensitive := func(plainRuns string) *subject { return turns("xx" + plainRuns) }
	changed := func(change func(*suite), tests ...test) *subject {
		return oneSuite(1, tests...).with(func(s *subject) { change(s.suites[0]) })
	}
	dropsExitStatus := func(s *suite) { s.dropsExitStatus = true }
	for name, c := range map[string]struct {
		subject         *subject
		reason          mutant.Reason
		control, detail string
	}{
		"build fails":    {&subject{mutants: 1, buildErr: mutant.Invalidf(mutant.BuildFailed, "no")}, mutant.BuildFailed, "", "no"},
		"no suites":      {&subject{mutants: 1}, mutant.NoTests, "", "no test reaches"},
		"no tests":       {oneSuite(1), mutant.NoTests, "baseline", "green, but no test passed"},
		"all skipped":    {oneSuite(1, does(func(p *process) { p.test.Skipped = true })), mutant.NoTests, "baseline", "1 skipped, such as pkg0: Test0"},
		"red":            {turns("x"), mutant.BaselineRed, "baseline", "Test1 (in pkg0) fails with no mutant; fix it, or leave it out with --skip '^Test1$'"},
		"red at start":   {changed(func(s *suite) { s.start = func(p *process) { p.die(mutant.Crash) } }), mutant.BaselineRed, "baseline", "pkg0 crashes with no mutant"},
		"red at first":   {turns("x....."), mutant.BaselineFlaky, "baseline", "Test1 (in pkg0) fails in some runs"},
		"red only once":  {turns(".x...."), mutant.BaselineFlaky, "baseline", "Test1"},
		"red by turns":   {turns(".x"), mutant.BaselineFlaky, "baseline", "Test1"},
		"red from then":  {turns(".xxxxx"), mutant.BaselineFlaky, "baseline", "Test1"},
		"plain, flaky":   {weaveSensitive(".x"), mutant.BaselineFlaky, "baseline", "Test1"},
		"plain, once":    {weaveSensitive(".x" + strings.Repeat(".", 50)), mutant.BaselineFlaky, "baseline", "Test1"},
		"plain, in turn": {weaveSensitive("..x......"), mutant.BaselineFlaky, "baseline", "Test1"},
		"of several red suites, the first is named": {
			&subject{mutants: 1, suites: []*suite{{tests: []test{slow}}, turns("x").suites[0], turns("x").suites[0]}}, mutant.BaselineRed, "baseline", "(in pkg1)"},

		"a red suite does not hide another's error": {
			&subject{mutants: 1, suites: []*suite{turns("x").suites[0], {tests: []test{catches(0)}, detached: true}}}, mutant.CodeNotLoaded, "baseline", "pkg1 passed without reading"},
		"switch not read": {changed(func(s *suite) { s.detached = true }, catches(0)), mutant.CodeNotLoaded, "baseline", "without reading naysay's switch"},
		"switch not read in a trial": {
			oneSuite(1, when(0, func(p *process) { p.out.Attached = false })), mutant.CodeNotLoaded, "", "without reading naysay's switch"},
		"dead probes":                        {changed(func(s *suite) { s.unloaded = true }, catches(0)), mutant.CodeNotLoaded, "code-loaded", "none loaded any of the code"},
		"drops its exit status":              {changed(dropsExitStatus, catches(0)), mutant.ControlFailed, "can-go-red", "stayed green"},
		"drops its exit status, with a hang": {changed(dropsExitStatus, when(0, spends(forever))), mutant.ControlFailed, "can-go-red", "stayed green"},
		"a file that nothing reads": {
			oneSuite(1, slow).with(func(s *subject) { s.unwoven, s.unread = []int{0}, true }), mutant.ControlFailed, "file-matters", "a.go was corrupted"},
		"a file that nothing reads, and probes cut short": {
			oneSuite(1, does(func(p *process) {
				if p.Edit == trial.Woven {
					p.die(mutant.Crash)
				}
			})).with(func(s *subject) { s.unread = true }), mutant.ControlFailed, "file-matters", "a.go was corrupted"},
		"every plain build is red": {
			oneSuite(1, does(func(p *process) { p.failIf(p.Edit == trial.Plain) })).with(func(s *subject) { s.unwoven = []int{0} }),
			mutant.ControlFailed, "still-green", "Test0 (in pkg0) passed in the baseline, but now fails"},
		"a checksum": {
			oneSuite(1, does(func(p *process) { p.failIf(p.Edit.IsPlain() && len(p.Mutants) > 0) })).with(unwoven),
			mutant.ControlFailed, "comment-passes", "Test0 (in pkg0) goes red when only a comment or dead code is added to a.go"},
		"other code was loaded": {
			oneSuite(1, catches(0)).with(func(s *subject) {
				s.amend = func(b *sweep.Build) {
					b.LoadChecks = []func() error{func() error { return mutant.Invalidf(mutant.CodeNotLoaded, "an installed copy") }}
				}
			}), mutant.CodeNotLoaded, "code-loaded", "an installed copy"},
		"a declared mutant does not build": {
			oneSuite(2, catches(1)).with(func(s *subject) { s.unviable, s.declared = []int{0}, []int{0} }), mutant.DeclaredMismatch, "", "does not build"},
		"nothing viable": {oneSuite(1, slow).with(func(s *subject) { s.unviable = []int{0} }), mutant.NoMutants, "", "excluded or unviable"},
	} {
		t.Run(name, func(t *testing.T) {
			c.subject.sweep(t, settings{Workers: 2}).wantRefusal(t, c.reason, c.control, c.detail)
		})
	}
}

func TestMutantThatSpoilsSharedState(t *testing.T) {
	// The mutant deletes a row in a database, say, that outlives the process.
	var gone atomic.Bool
	destroys := does(func(p *process) {
		for m := range 4 {
			gone.CompareAndSwap(false, p.fire(m))
		}
		p.failIf(gone.Load())
	})
	needs := does(func(p *process) { p.failIf(gone.Load()) })
	for name, s := range map[string]*subject{
		"found by the still-green control": oneSuite(4, destroys),
		"found among the trials":           oneSuite(4, needs, destroys),
		"found in a selection":             oneSuite(4, destroys, slow),
	} {
		t.Run(name, func(t *testing.T) {
			gone.Store(false)
			s.sweep(t, settings{Workers: 4}).wantRefusal(t, mutant.ControlFailed, "still-green", "passed in the baseline, but now fails")
		})
	}
}

func TestSpoiledStateThatTheWholeSuiteWouldMend(t *testing.T) {
	gone := false
	s := oneSuite(3, does(func(*process) { gone = false }), does(func(p *process) {
		p.failIf(p.fire(0)) // makes this test's control run before the damage is done
		gone = p.fire(1) || gone
		p.fire(2)
		p.failIf(gone)
	}), slow)
	// A tiny budget puts each mutant in a batch of its own.
	s.sweep(t, settings{Options: sweep.Options{Budget: 8}}).wantRefusal(t, mutant.ControlFailed, "still-green", "Test1")
}

func TestWitnessesThatDoNotGoTogetherAreNoFailure(t *testing.T) {
	s := oneSuite(2, does(func(p *process) {
		p.failIf(p.fire(0))
		p.state["dirty"] = true
	}), does(func(p *process) { clear(p.state) }), does(func(p *process) { p.failIf(p.fire(1) || p.state["dirty"]) }), slow)
	s.sweep(t, settings{}).want(t, caught, caught)
}

func TestInterruptionAtAnyRun(t *testing.T) {
	subject := func() *subject { return withSurvivors(catches(0), when(1, spends(forever))) }
	for _, workers := range []int{1, 3} {
		// However trials interleave, there are at least this many.
		for stop := range int32(16) {
			ctx, cancel := context.WithCancelCause(t.Context())
			var runs atomic.Int32
			s := subject()
			s.suites[0].start = func(p *process) {
				if runs.Add(1) > stop {
					cancel(mutant.Invalidf(mutant.Interrupted, "stopped"))
					p.die(mutant.Crash)
				}
			}
			r := s.sweepUntil(ctx, t, settings{Workers: workers})
			cancel(nil)
			r.wantRefusal(t, mutant.Interrupted, "", "stopped")
			for m, got := range r.statuses()[2:] {
				if got != "" && got != survived {
					t.Errorf("stopped at run %d, survivor %d is %s", stop, m+2, got)
				}
			}
		}
	}
}

// unwoven makes the first mutant one that needs a plain edit.
func unwoven(s *subject) {
	s.unwoven = []int{0}
}

// afterAKill returns a test body that catches the first mutant. Once it has, it calls then in every
// run without that mutant.
func afterAKill(then func(*process)) func(*process) {
	killed := false
	return func(p *process) {
		if p.fire(0) {
			killed = true
			p.failIf(true)
		} else if killed {
			then(p)
		}
	}
}

func TestAWitnessThatNowHangsIsNotWaitedForEightTimes(t *testing.T) {
	hangs := 0
	r := oneSuite(1, does(afterAKill(func(p *process) {
		hangs++
		p.spend(forever)
	}))).sweep(t, settings{})
	if r.wantRefusal(t, mutant.ControlFailed, "still-green", "but now runs out of time"); hangs != 4 {
		t.Errorf("waited for %d hangs, want 4", hangs)
	}
}
