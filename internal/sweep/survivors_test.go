package sweep_test

import (
	"slices"
	"testing"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sweep"
)

// withSurvivors returns a subject with some tests, and enough survivors (mutants 2 to 7) for them to be grouped.
func withSurvivors(tests ...test) *subject {
	return oneSuite(8, append(tests, fires(2, 3, 4), fires(5, 6, 7), slow)...)
}

func firstCaught() []mutant.Status {
	return append([]mutant.Status{caught}, slices.Repeat([]mutant.Status{survived}, 7)...)
}

var failsOnBadState = does(func(p *process) { p.failIf(p.state["bad"]) })

func TestGroupsHideNoKill(t *testing.T) {
	undoes := when(1, func(p *process) { clear(p.state) })
	for name, s := range map[string]*subject{
		"one of a group leaves bad state": withSurvivors(when(0, sets("bad")), fires(1), failsOnBadState),
		"another is the check that would find it": withSurvivors(when(0, sets("bad")), fires(1),
			does(func(p *process) { p.failIf(p.state["bad"] && !p.fire(1)) })),
		"another keeps it from firing": withSurvivors(when(1, sets("skip")),
			does(func(p *process) { p.state["bad"] = !p.state["skip"] && p.fire(0) }), failsOnBadState),
		"another keeps it from firing where it matters": withSurvivors(fires(0), when(1, sets("skip")),
			does(func(p *process) { p.state["bad"] = !p.state["skip"] && p.fire(0) }), failsOnBadState),
		"another in its function undoes it": withSurvivors(does(func(p *process) {
			when(0, sets("bad")).body(p)
			undoes.body(p)
		}), failsOnBadState).with(func(s *subject) { s.function = map[int]string{0: "f", 1: "f"} }),
	} {
		t.Run(name, func(t *testing.T) {
			s.sweep(t, settings{}).want(t, firstCaught()...)
			if s.count(isGroup) == 0 {
				t.Error("no group was run")
			}
		})
	}
}

// The probes cannot show that one mutant undid the effect of another in a different function. NoGroups
// exists for that case.
func TestNoGroupsFindsMutantsThatCancel(t *testing.T) {
	s := withSurvivors(when(0, sets("bad")), when(1, func(p *process) { clear(p.state) }), failsOnBadState)
	s.sweep(t, settings{Options: sweep.Options{NoGroups: true}}).want(t, firstCaught()...)
	if n := s.count(isGroup); n > 0 {
		t.Errorf("%d groups were run", n)
	}
}

func TestARedGroupIsNoKill(t *testing.T) {
	s := withSurvivors(when(0, sets("a")), when(1, sets("b")), does(func(p *process) { p.failIf(p.state["a"] && p.state["b"]) }))
	s.sweep(t, settings{}).want(t, slices.Repeat([]mutant.Status{survived}, 8)...)
}

func TestAGroupWhoseMembersAllFireInNewTestsIsSplit(t *testing.T) {
	all := fires(0, 1, 2, 3, 4, 5)
	s := oneSuite(6, all, slow, does(func(p *process) {
		if p.edited {
			all.body(p)
		}
	}))
	s.sweep(t, settings{}).want(t, slices.Repeat([]mutant.Status{survived}, 6)...)
}
