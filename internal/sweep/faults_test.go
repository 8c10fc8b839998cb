package sweep_test

import (
	"errors"
	"sync/atomic"
	"testing"
)

// subjectsWithEachVerdict returns small subjects that between them reach the main steps of a sweep.
func subjectsWithEachVerdict() map[string]*subject {
	return map[string]*subject{
		"a kill":           oneSuite(1, fires(0), catches(0), slow),
		"a hang":           oneSuite(1, when(0, spends(forever))),
		"flaky":            oneSuite(1, when(0, failsInTurn("x."))),
		"survivors":        oneSuite(5, fires(0, 1, 2, 3, 4), slow),
		"a plain survivor": oneSuite(1, slow).with(unwoven),
	}
}

// If one run or build cannot be started, the sweep ends with that error and no score.
func TestAFaultAtAnyStepIsTheSweepsError(t *testing.T) {
	broken := errors.New("exec format error")
	for name := range subjectsWithEachVerdict() {
		t.Run(name, func(t *testing.T) {
			for n := int32(1); ; n++ {
				var steps atomic.Int32
				s := subjectsWithEachVerdict()[name]
				s.fault = func() error {
					if steps.Add(1) == n {
						return broken
					}
					return nil
				}
				r := s.sweep(t, settings{})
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
