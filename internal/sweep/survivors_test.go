package sweep_test

import (
	"slices"
	"testing"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sweep"
)

// crowd is a subject with enough survivors, from 2 on, for them to be grouped.
func crowd(tests ...test) *subject {
	return oneSuite(8, append(tests, fires(2, 3, 4), fires(5, 6, 7), dear)...)
}

func firstCaught() []mutant.Status {
	return append([]mutant.Status{caught}, slices.Repeat([]mutant.Status{survived}, 7)...)
}

var trips = does(func(p *process) { p.failIf(p.state["bad"]) })

func TestGroupsHideNoKill(t *testing.T) {
	undoes := when(1, func(p *process) { clear(p.state) })
	for name, s := range map[string]*subject{
		"one of a group leaves bad state": crowd(when(0, sets("bad")), fires(1), trips),
		"another is the check that would find it": crowd(when(0, sets("bad")), fires(1),
			does(func(p *process) { p.failIf(p.state["bad"] && !p.fire(1)) })),
		"another keeps it from firing": crowd(when(1, sets("skip")),
			does(func(p *process) { p.state["bad"] = !p.state["skip"] && p.fire(0) }), trips),
		"another keeps it from firing where it matters": crowd(fires(0), when(1, sets("skip")),
			does(func(p *process) { p.state["bad"] = !p.state["skip"] && p.fire(0) }), trips),
		"another in its function undoes it": crowd(does(func(p *process) {
			when(0, sets("bad")).body(p)
			undoes.body(p)
		}), trips).with(func(s *subject) { s.function = map[int]string{0: "f", 1: "f"} }),
	} {
		t.Run(name, func(t *testing.T) {
			s.sweep(t, settings{}).want(t, firstCaught()...)
			if s.count(isGroup) == 0 {
				t.Error("no group was run")
			}
		})
	}
}

// No probe can see one mutant undo another's work elsewhere. That is what NoGroups is for.
func TestNoGroupsFindsMutantsThatCancel(t *testing.T) {
	s := crowd(when(0, sets("bad")), when(1, func(p *process) { clear(p.state) }), trips)
	s.sweep(t, settings{Options: sweep.Options{NoGroups: true}}).want(t, firstCaught()...)
	if n := s.count(isGroup); n > 0 {
		t.Errorf("%d groups were run", n)
	}
}

func TestRedGroupConvictsNobody(t *testing.T) {
	s := crowd(when(0, sets("a")), when(1, sets("b")), does(func(p *process) { p.failIf(p.state["a"] && p.state["b"]) }))
	s.sweep(t, settings{}).want(t, slices.Repeat([]mutant.Status{survived}, 8)...)
}

func TestGroupWhoseMembersAllStraySplits(t *testing.T) {
	all := fires(0, 1, 2, 3, 4, 5)
	s := oneSuite(6, all, dear, does(func(p *process) {
		if p.edited {
			all.body(p)
		}
	}))
	s.sweep(t, settings{}).want(t, slices.Repeat([]mutant.Status{survived}, 6)...)
}
