package sweep_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sweep"
)

func TestVerdicts(t *testing.T) {
	type statuses = []mutant.Status
	for name, c := range map[string]struct {
		subject *subject
		want    statuses
	}{
		"one of each": {
			oneSuite(3, catches(0), fires(1), slow), statuses{caught, survived, unfired}},
		"only another suite notices": {
			&subject{mutants: 1, suites: []*suite{{tests: []test{fires(0)}}, {tests: []test{catches(0), slow}}}}, statuses{caught}},
		"only a slow test notices": {
			oneSuite(1, fires(0), test{time.Second, catches(0).body}, slow), statuses{caught}},
		"fires before any test": {
			oneSuite(1, does(func(p *process) { p.failIf(p.state["bad"]) }), slow).with(func(s *subject) {
				s.suites[0].start = when(0, sets("bad")).body
			}), statuses{caught}},
		"a hit that no test owns": {
			oneSuite(1, slow, does(func(p *process) {
				p.failIf(p.fire(0))
				delete(p.test.Hits, 0)
			})), statuses{caught}},
		"fires only after another test": {
			oneSuite(1, does(sets("ready")), does(func(p *process) { p.failIf(p.state["ready"] && p.fire(0)) }), slow), statuses{caught}},
		"a test that fails by itself is no witness": {
			oneSuite(2, fires(), does(sets("ready")), fires(), does(func(p *process) {
				p.fire(0)
				p.failIf(p.fire(1) || !p.state["ready"])
			}), slow), statuses{survived, caught}},
		"a test that needs two others": {
			oneSuite(1, does(sets("a")), does(sets("b")), does(func(p *process) {
				p.fire(0)
				p.failIf(!p.state["a"] || !p.state["b"])
			}), slow), statuses{survived}},
		"a test that needs another tidied up after": {
			oneSuite(1, does(func(p *process) {
				p.fire(0)
				p.state["dirty"] = true
			}), does(func(p *process) { clear(p.state) }), does(func(p *process) {
				p.fire(0)
				p.failIf(p.state["dirty"])
			}), slow), statuses{survived}},
		"a later test trips over what a survivor left": {
			oneSuite(1, when(0, sets("bad")), slow, does(func(p *process) { p.failIf(p.state["bad"]) })), statuses{caught}},
		"hangs": {
			oneSuite(1, when(0, spends(forever)), slow), statuses{timeout}},
		"eats memory": {
			oneSuite(1, when(0, func(p *process) { p.allocate(3 << 30) }), slow), statuses{timeout}},
		"slow but passing": {
			oneSuite(1, when(0, spends(4*time.Second)), slow), statuses{survived}},
		"slow, and stopped before it could tidy up": {
			oneSuite(1, does(func(p *process) {
				on := p.fire(0)
				if p.failIf(p.leaveFile()); on {
					p.spend(2 * time.Second)
				}
				if !p.failed {
					p.removeFile()
				}
			})), statuses{survived}},
		"a file left by one step does not fail the next": {
			oneSuite(1, when(0, func(p *process) { p.failIf(p.leaveFile()) }), slow), statuses{survived}},
		"a file left by a kill stops its repeat before the mutant fires": {
			oneSuite(1, does(func(p *process) { p.failIf(p.fileIsLeft()) }), when(0, func(p *process) {
				p.leaveFile()
				p.failIf(true)
			})), statuses{caught}},
		"the second baseline found a warm cache": {
			oneSuite(1, does(func(p *process) {
				if !p.leaveFile() {
					p.spend(time.Minute)
				}
				p.fire(0)
			})), statuses{survived}},
		"red every other time": {
			oneSuite(1, when(0, failsInTurn("x.")), slow), statuses{flaky}},
		"red every other time, by a count in the temporary folder": {
			oneSuite(1, when(0, func(p *process) {
				if again := p.leaveFile(); again {
					p.removeFile()
				} else {
					p.failIf(true)
				}
			})), statuses{flaky}},
		"a flaky mutant is not caught by a short run of luck": {
			oneSuite(1, when(0, failsInTurn("x.xxx.")), slow), statuses{flaky}},
		"flaky in a cheap test, caught by a slow one": {
			oneSuite(1, when(0, failsInTurn("x.")), test{time.Second, catches(0).body}), statuses{caught}},
		"flaky in one suite, caught by another": {
			&subject{mutants: 1, suites: []*suite{{tests: []test{when(0, failsInTurn("x."))}}, {tests: []test{{time.Second, catches(0).body}}}}}, statuses{caught}},
		"without probes": {
			oneSuite(4, catches(0), fires(1), slow).with(func(s *subject) { s.unwoven, s.unviable = []int{0, 1, 2}, []int{3} }),
			statuses{caught, survived, survived, mutant.Unviable}},
		"the weave fails a test before it gets to the site": {
			oneSuite(4, catches(0), fires(1), does(func(p *process) {
				p.failIf(!p.Edit.IsPlain())
				p.failIf(p.fire(2))
			})), statuses{caught, survived, caught, unfired}},
		"the weave crashes a long suite at once": {
			oneSuite(2, does(func(p *process) {
				if !p.Edit.IsPlain() {
					p.die(mutant.Crash)
				}
			}), test{cost: time.Minute}, catches(0)), statuses{caught, survived}},
		"excluded": {
			oneSuite(2, catches(0, 1)).with(func(s *subject) { s.excluded = []int{0} }), statuses{mutant.Excluded, caught}},
	} {
		t.Run(name, func(t *testing.T) { c.subject.sweep(t, settings{Workers: 1}).want(t, c.want...) })
	}
}

func TestSuiteThatDiffersInAMirrorRunsInPlace(t *testing.T) {
	work := func(p *process) {
		p.spend(time.Minute)
		p.fire(1)
		p.failIf(p.fire(0))
	}
	for name, inMirror := range map[string]func(*process){
		"fails":     func(p *process) { p.failIf(true) },
		"does less": func(*process) {},
		"skips": func(p *process) {
			work(p)
			p.test.Skipped = true
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := oneSuite(2, fires(0, 1), does(func(p *process) {
				if p.Mirror != "" {
					inMirror(p)
				} else {
					work(p)
				}
			})).sweep(t, settings{Workers: 2}).want(t, caught, survived)
			if !slices.Equal(r.InPlace, []string{"pkg0"}) {
				t.Errorf("in place: %v", r.InPlace)
			}
		})
	}
}

func TestCollisionsAreNotKills(t *testing.T) {
	for name, onCollision := range map[string]func(*process){
		"a fixed port":              func(p *process) { p.failIf(true) },
		"a lock that is waited for": spends(forever),
		"a test that gives way":     func(p *process) { p.test.Skipped = true },
	} {
		t.Run(name, func(t *testing.T) {
			s := oneSuite(3, does(func(p *process) {
				p.fire(0)
				p.fire(1)
				if p.ranBesideAnother() {
					onCollision(p)
				}
				p.failIf(!p.test.Skipped && p.fire(2))
			}))
			s.together = 3
			s.sweep(t, settings{Workers: 3}).want(t, survived, survived, caught)
		})
	}
}

func TestUsersLimitsReplaceOurs(t *testing.T) {
	s := oneSuite(2, when(0, spends(2*time.Second)), when(1, func(p *process) { p.allocate(1 << 30) }))
	s.sweep(t, settings{}).want(t, survived, survived)
	s.sweep(t, settings{Options: sweep.Options{Timeout: time.Second, MaxMemory: 1 << 20}}).want(t, timeout, timeout)
}

func TestUnfiredSaysWhenItIsUnsure(t *testing.T) {
	r := oneSuite(2, does(func(p *process) { _ = p.Record && p.fire(0) }), slow).sweep(t, settings{}).want(t, unfired, unfired)
	if sometimes, never := r.mutants[0].Reason, r.mutants[1].Reason; !strings.Contains(sometimes, "never in a trial") || never != "" {
		t.Errorf("reasons: %q and %q", sometimes, never)
	}
}

func TestVerdictsCarryTheirEvidence(t *testing.T) {
	masked := does(func(p *process) { p.failIf(p.fire(0) && p.fire(1)) })
	r := oneSuite(3, append(slices.Repeat([]test{masked}, 201), catches(2), slow)...).sweep(t, settings{}).want(t, survived, unfired, caught)
	if m := r.mutants[0]; m.MaskedBy == nil || m.MaskedBy.ID != "m1" || m.FiredByCount != 201 || len(m.FiredBy) != 200 || m.FiredBy[0] != "Test0" {
		t.Errorf("survivor: %+v", m.Verdict)
	}
	if w := r.mutants[2].Witness; w.Test != "Test201" || w.Suite != "pkg0" || w.Kind != mutant.Assertion {
		t.Errorf("witness: %+v", w)
	}
}
