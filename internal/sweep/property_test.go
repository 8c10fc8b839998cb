package sweep_test

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/naysay/naysay/internal/checks/testtree"
)

func TestVerdictsEqualTheOrdinaryRun(t *testing.T) {
	testtree.Long(t)
	root := t.TempDir()
	rapid.Check(t, func(rt *rapid.T) {
		s := drawSubject(rt)
		s.root = root
		for _, workers := range []int{1, 2, 5} {
			r := s.sweep(t, settings{Workers: workers})
			if r.err != nil {
				rt.Fatalf("%d workers: %v", workers, r.err)
			}
			for m, got := range r.statuses() {
				if got == timeout {
					got = caught
				}
				if want := s.ordinaryVerdict(m); got != want {
					rt.Fatalf("%d workers: mutant %d is %s, want %s", workers, m, got, want)
				}
			}
		}
	})
}

func drawSubject(t *rapid.T) *subject {
	s := &subject{mutants: rapid.IntRange(6, 14).Draw(t, "mutants")}
	special := rapid.SliceOfN(rapid.IntRange(1, s.mutants-1), 0, 2) // so that one is left to score
	s.unwoven, s.unviable = special.Draw(t, "unwoven"), special.Draw(t, "unviable")
	// Suites that collide with each other would make the baseline flaky.
	suites := rapid.IntRange(1, 2).Draw(t, "suites")
	for range suites {
		suite := &suite{}
		for range rapid.IntRange(1, 6).Draw(t, "features") {
			suite.tests = append(suite.tests, drawFeature(t, s, len(suite.tests), suites == 1)...)
		}
		if rapid.IntRange(0, 3).Draw(t, "slow") > 0 {
			suite.tests = append(suite.tests, slow)
		}
		s.suites = append(s.suites, suite)
	}
	return s
}

// drawFeature returns a few tests that show one way in which a suite can behave.
func drawFeature(t *rapid.T, s *subject, id int, mayCollide bool) []test {
	anyMutant := rapid.IntRange(0, s.mutants-1)
	m, other, key := anyMutant.Draw(t, "m"), anyMutant.Draw(t, "other"), fmt.Sprint(id)
	features := [][]test{
		{fires(m, other)},
		{fires(m), fires(rapid.SliceOfN(anyMutant, 8, 16).Draw(t, "many")...)},
		{catches(m)},
		{when(m, sets(key)), does(func(p *process) { p.failIf(p.state[key]) })},
		{when(m, sets(key)), fires(other), does(func(p *process) { p.failIf(p.state[key] && (m == other || !p.fire(other))) })},
		{does(sets(key)), does(func(p *process) { p.failIf(p.state[key] && p.fire(m)) })},
		{does(sets(key)), does(func(p *process) {
			p.fire(m)
			p.failIf(p.fire(other) || !p.state[key])
		})},
		{does(sets(key)), does(func(p *process) { p.failIf(p.fire(m) && !p.state[key]) })},
		{when(m, spends(forever))},
		{when(m, spends(900*time.Millisecond))},
		{when(m, func(p *process) { p.allocate(1 << 40) })},
		{does(func(p *process) { p.failIf(p.Mirror != "") })},
		// Only a probe can show that a test does less in a mirror.
		{does(func(p *process) { p.failIf((p.Mirror == "" || !s.woven(m)) && p.fire(m)) })},
		{does(func(p *process) {
			p.fire(m)
			p.failIf(mayCollide && p.ranBesideAnother())
		})},
	}
	tests := features[rapid.IntRange(0, len(features)-1).Draw(t, "feature")]
	for i := range tests {
		tests[i].cost = rapid.SampledFrom([]time.Duration{time.Millisecond, 20 * time.Millisecond, 300 * time.Millisecond}).Draw(t, "cost")
	}
	return tests
}
