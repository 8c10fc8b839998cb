package sweep_test

import (
	"errors"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
)

// inTurn does the next thing on each call, until none is left.
func inTurn(steps ...func(*process)) func(*process) {
	return func(p *process) {
		if len(steps) > 0 {
			steps[0](p)
			steps = steps[1:]
		}
	}
}

func fail(p *process) { p.failIf(true) }
func pass(*process)   {}

type route struct {
	subject *subject
	options settings
}

// routes take a sweep down each of its paths.
func routes() map[string]route {
	unwoven := func(s *subject) { s.unwoven = []int{0} }
	needs := func(keys ...string) test {
		return does(func(p *process) {
			p.fire(0)
			for _, key := range keys {
				p.failIf(!p.state[key])
			}
		})
	}
	var redOnce, shaken atomic.Bool
	all := map[string]route{
		"each detector": {testsThenCorpus(), settings{Options: sweep.Options{EachDetector: true}}},
	}
	for name, s := range map[string]*subject{
		"a kill":                  oneSuite(1, catches(0), dear),
		"a narrowed kill":         oneSuite(1, fires(0), catches(0), dear),
		"a survivor":              oneSuite(1, fires(0), dear),
		"a hang":                  oneSuite(1, when(0, spends(forever))),
		"a group":                 oneSuite(5, fires(0, 1, 2, 3, 4), dear),
		"a red baseline":          oneSuite(1, does(fail)),
		"red in the weave":        oneSuite(1, catches(0), does(func(p *process) { p.failIf(p.Edit == trial.Woven) })),
		"red in a census":         oneSuite(1, catches(0), does(func(p *process) { p.failIf(p.PerTestResults) })),
		"a plain kill":            oneSuite(1, catches(0)).with(unwoven),
		"a plain survivor":        oneSuite(1, dear).with(unwoven),
		"an unread file":          oneSuite(1, dear).with(unwoven).with(func(s *subject) { s.unread = true }),
		"needs one test":          oneSuite(1, fires(), does(sets("a")), needs("a"), dear),
		"needs two tests":         oneSuite(1, does(sets("a")), does(sets("b")), needs("a", "b"), dear),
		"a red that goes":         oneSuite(1, when(0, inTurn(fail))),
		"a red before it fires":   oneSuite(1, does(func(p *process) { p.failIf(p.littered()) }), when(0, func(p *process) { p.failIf(!p.litter()) })),
		"flaky, then caught":      oneSuite(1, when(0, failsInTurn("x.")), test{time.Second, catches(0).body}),
		"flaky, then plain":       (&subject{mutants: 1, suites: []*suite{{tests: []test{when(0, failsInTurn("x."))}}, {tests: []test{dear, catches(0)}}}}).with(unwoven),
		"a plain build, red once": oneSuite(1, catches(0), does(func(p *process) { p.failIf(p.Edit == trial.Plain && redOnce.CompareAndSwap(false, true)) })).with(unwoven),
		"a group told apart":      oneSuite(5, fires(0, 1, 2, 3, 4), does(func(p *process) { _ = p.edited && p.fire(0) }), dear),
		"a group that all stray": oneSuite(5, fires(0, 1, 2, 3, 4), does(func(p *process) {
			if p.edited {
				fires(0, 1, 2, 3, 4).body(p)
			}
		}), dear),
		"a group that hinders": oneSuite(5, fires(0, 1, 2, 3, 4), does(func(p *process) { _ = len(p.Mutants) > 1 || p.fire(0) }), dear),
		"a red group":          oneSuite(5, fires(0, 1, 2, 3, 4), does(func(p *process) { p.failIf(len(p.Mutants) == 5) }), dear),
		"needs one to tidy up": oneSuite(1, does(func(p *process) {
			p.fire(0)
			p.state["bad"] = true
		}), does(func(p *process) { clear(p.state) }), does(func(p *process) {
			p.fire(0)
			p.failIf(p.state["bad"])
		}), dear),
		"a witness that another mutant shakes": oneSuite(2, does(func(p *process) {
			p.failIf(p.fire(0) || p.fire(1) && shaken.CompareAndSwap(false, true))
		})),
		"a shaky witness":      oneSuite(1, shakyAlone("x.x", 0)...),
		"a shaky control":      oneSuite(1, fires(0), does(inTurn(pass, pass, fail, pass, fail))),
		"red once at the end":  oneSuite(1, does(afterAKill(inTurn(fail)))),
		"red twice at the end": oneSuite(1, does(afterAKill(inTurn(fail, fail)))),
		"a kill taken back": {mutants: 1, suites: []*suite{
			{detector: "unit", tests: []test{fires(0), does(inTurn(pass, pass, fail, fail, fail))}},
			{detector: "corpus", tests: []test{catches(0)}},
		}},
	} {
		all[name] = route{subject: s}
	}
	return all
}

// One run or build that cannot be made ends the sweep, even if all later ones could be.
func TestAFaultAtAnyStepIsTheSweepsError(t *testing.T) {
	broken := errors.New("exec format error")
	for name := range routes() {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for n := int32(1); ; n++ {
				var steps atomic.Int32
				c := routes()[name]
				c.subject.fault = func() error {
					if steps.Add(1) == n {
						return broken
					}
					return nil
				}
				// A root that is missing spares the mirrors.
				c.subject.root = filepath.Join(dir, "missing")
				r := c.subject.sweep(t, c.options)
				if steps.Load() < n {
					return
				}
				if !errors.Is(r.err, broken) || r.score != nil || r.controls(false) != nil {
					t.Fatalf("step %d: got the score %v, the error %v and the failed controls %v", n, r.score, r.err, r.controls(false))
				}
			}
		})
	}
}

func TestSumGivesNoScoreWithoutVerdicts(t *testing.T) {
	r := &mutant.Result{Mutants: []*mutant.Mutant{{ID: "m0"}}}
	if err := sweep.Sum(r, sweep.Gate{}, nil); err == nil || !strings.Contains(err.Error(), "m0 got no verdict") || r.Score != nil {
		t.Errorf("got %v and %v", r.Score, err)
	}
}
