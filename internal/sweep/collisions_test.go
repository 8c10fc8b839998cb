package sweep_test

import (
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/mutant"
)

func upTo(n int) (all []int) {
	for i := range n {
		all = append(all, i)
	}
	return all
}

// A collision must never count as a kill.
func TestCollisionsInALargeSweep(t *testing.T) {
	testtree.Long(t)
	const mutants, killed = 120, 80
	for name, collides := range map[string]func(*process) bool{
		"never":                       func(*process) bool { return false },
		"always":                      func(p *process) bool { return p.ranBesideAnother() },
		"but not with no mutant on":   func(p *process) bool { return len(p.Mutants) > 0 && p.ranBesideAnother() },
		"only where a survivor is on": func(p *process) bool { return len(p.Mutants) == 1 && p.Mutants[0] >= killed && p.ranBesideAnother() },
	} {
		t.Run(name, func(t *testing.T) {
			s := oneSuite(mutants, does(func(p *process) {
				for _, m := range upTo(mutants) {
					if p.fire(m) && m < killed {
						p.failWith("line 10")
					}
				}
				if collides(p) {
					p.failWith("line 20")
				}
			}))
			s.together = 4
			r := s.sweep(t, settings{Workers: 4})
			if r.err != nil {
				t.Fatal(r.err)
			}
			for i, m := range r.mutants {
				if want := map[bool]mutant.Status{true: caught, false: survived}[i < killed]; m.Status != want {
					t.Errorf("mutant %d: got %s, want %s", i, m.Status, want)
				}
			}
		})
	}
}
