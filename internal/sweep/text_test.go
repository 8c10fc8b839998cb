package sweep_test

import (
	"slices"
	"testing"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// searchesText is a test that looks for the source text of some sites, and runs none of them.
func searchesText(mutants ...int) test {
	return does(func(p *process) {
		p.failIf(p.Edit == trial.Plain && slices.ContainsFunc(mutants, func(m int) bool { return slices.Contains(p.Mutants, m) }))
	})
}

func reading(s *subject) { s.suites[0].reads = true }

func isPlain(tr trial.Trial) bool { return tr.Edit == trial.Plain }

func TestATestThatReadsTheSourceCatchesPlainEdits(t *testing.T) {
	s := oneSuite(5, fires(0, 1), catches(4), searchesText(1, 3)).with(reading)
	r := s.sweep(t, settings{Workers: 2}).want(t, survived, caught, unfired, caught, caught)
	if got := r.mutants[3].Witness.Test; got != "Test2" {
		t.Errorf("the witness is %s, want Test2", got)
	}
}

func TestATextCheckThatFailsOnTheWeaveCatchesInAPlainMirror(t *testing.T) {
	exact := does(func(p *process) {
		p.failIf(p.Mirror != "" && (!p.Edit.IsPlain() || p.Edit == trial.Plain && slices.Contains(p.Mutants, 1)))
	})
	oneSuite(3, catches(0), exact).with(reading).sweep(t, settings{}).want(t, caught, caught, unfired)
}

func TestUncaughtMutantsShareOnePlainRun(t *testing.T) {
	for reads, want := range map[bool]int{true: 1, false: 0} {
		s := oneSuite(4, fires(0, 1), catches(3))
		s.suites[0].reads = reads
		s.sweep(t, settings{Workers: 2}).want(t, survived, survived, unfired, caught)
		if got := s.count(isPlain); got != want {
			t.Errorf("a suite that may read (%v) had %d plain runs, want %d", reads, got, want)
		}
	}
}

func TestPlainEditsThatFailOnlyTogetherAreNotCaught(t *testing.T) {
	both := does(func(p *process) {
		first, second := p.fire(0), p.fire(1)
		p.failIf(first && second)
	})
	oneSuite(2, both).with(reading).sweep(t, settings{}).want(t, survived, survived)
}

func TestAPlainEditThatDoesNotBuildKeepsItsWovenVerdict(t *testing.T) {
	s := oneSuite(3, fires(0), searchesText(2)).with(reading)
	s.suites[0].refuses = func(tr trial.Trial) error {
		if isPlain(tr) && slices.Contains(tr.Mutants, 0) {
			return mutant.Invalidf(mutant.BuildFailed, "the build step fails")
		}
		return nil
	}
	s.sweep(t, settings{}).want(t, survived, unfired, caught)
}
