package sweep_test

import (
	"testing"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// flakyByItself returns two tests. The second fires the mutants, and fails by the pattern whenever the
// first has not run before it.
func flakyByItself(pattern string, mutants ...int) []test {
	fail := failsInTurn(pattern)
	return []test{{cost: slow.cost, body: sets("warm")}, does(func(p *process) {
		for _, m := range mutants {
			p.fire(m)
		}
		if !p.state["warm"] {
			fail(p)
		}
	})}
}

func TestATestThatFailsByChanceCatchesNothing(t *testing.T) {
	// Each pattern lets a trial fail, its control pass and the repeat fail.
	for _, pattern := range []string{"x.x", "x.xx.", "x.xx..x"} {
		r := oneSuite(3, flakyByItself(pattern, 0, 1, 2)...).sweep(t, settings{Workers: 1})
		if r.err != nil || r.score.Caught != 0 || r.score.Scored != 3 {
			t.Errorf("%s: got the score %v and the error %v, want 0 of 3", pattern, r.score, r.err)
		}
	}
}

func TestAnUnreliableTestStillCatchesWhatItAlwaysCatches(t *testing.T) {
	tests := flakyByItself("x.x", 0)
	flakyBody := tests[1].body
	tests[1].body = func(p *process) {
		p.failIf(p.fire(1))
		flakyBody(p)
	}
	r := oneSuite(2, tests...).sweep(t, settings{Workers: 1})
	if r.err != nil || r.mutants[0].Status.For() || r.mutants[1].Status != mutant.Caught {
		t.Errorf("got %s and %s, with the error %v", r.mutants[0].Status, r.mutants[1].Status, r.err)
	}
}

func TestASuiteThatTurnsOutFlakyGetsNoScore(t *testing.T) {
	fail := failsInTurn("..xxx")
	oneSuite(1, does(func(p *process) {
		p.fire(0)
		fail(p)
	})).sweep(t, settings{Workers: 1}).wantRefusal(t, mutant.BaselineFlaky, "still-green", "Test0 (in pkg0) fails in some runs")
}

func TestATimingSensitiveMutantIsTriedAsAPlainEdit(t *testing.T) {
	// Only unwoven code is fast enough to reach the second and third mutants.
	s := oneSuite(4, does(func(p *process) {
		p.fire(0)
		if p.Edit == trial.Plain {
			p.failIf(p.fire(1) || p.fire(2))
		}
	}))
	s.function, s.timingSensitive = map[int]string{0: "f", 1: "f", 2: "f", 3: "f"}, map[int]bool{0: true, 1: true, 3: true}
	r := s.sweep(t, settings{Workers: 2})
	for i, want := range []mutant.Status{survived, caught, unfired, unfired} {
		if r.err != nil || r.mutants[i].Status != want {
			t.Errorf("mutant %d: got %s and the error %v, want %s", i, r.mutants[i].Status, r.err, want)
		}
	}
}
