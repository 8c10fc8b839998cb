package sweep

import (
	"context"
	"time"

	"github.com/naysay/naysay/internal/trial"
)

// Parallel confirmation. A kill is normally confirmed by an exclusive trial, which leaves all other
// workers idle. In a large sweep the repeat may be a shared trial, if nothing suggests a collision:
// two copies of the suite pass side by side, the witness has never failed without cause, and both reds
// have the same symptom as an earlier kill that did repeat alone.
const (
	// parallelThreshold is how many mutants a suite must fire before parallel confirmation is considered.
	parallelThreshold = 64
	// The repeats, at one process start each, must also add up to this many runs of the whole suite.
	// Otherwise the check for safety costs more than it saves.
	savingFactor = 4
)

// A precedent is the first kill with a given symptom. Later kills with that symptom wait until done is closed.
type precedent struct {
	done chan struct{}
	// confirmed is set if it repeated in an exclusive trial, with the same symptom.
	confirmed bool
}

// safeInParallel reports whether a suite's kills may be confirmed by shared trials. The first call
// runs two copies of the suite at once. Both must be green, and must really have overlapped with
// another trial.
func (e *engine) safeInParallel(ctx context.Context, s *suite) (bool, error) {
	return s.parallelCheck.do(nil, func() (bool, error) {
		if e.Executor.Workers() == 1 || len(s.firing) < parallelThreshold || s.overhead*time.Duration(len(s.firing)) < savingFactor*s.elapsed {
			return false, nil
		}
		var runs [2]result
		err := forAll(ctx, []int{0, 1}, func(ctx context.Context, i int) (err error) {
			runs[i], err = e.try(ctx, s, s.controlRequest(nil, false))
			return err
		})
		return err == nil && !runs[0].Red() && !runs[1].Red() && !runs[0].alone && !runs[1].alone, err
	})
}

// repeat runs a selection again, and records the kill if the result confirms the first red. If it does
// not, the second run that is returned was an exclusive one.
func (e *engine) repeat(ctx context.Context, search *suiteSearch, tests selection, first result) (caught bool, second result, err error) {
	parallel := false
	if first.Symptom != "" && !first.Stopped() && search.edit == trial.Woven && search.killed(first) {
		if parallel, err = e.safeInParallel(ctx, search.suite); err != nil {
			return false, second, err
		}
	}
	if !parallel {
		return e.repeatAlone(ctx, search, tests, first)
	}
	stored, known := search.precedents.LoadOrStore(first.Symptom, &precedent{done: make(chan struct{})})
	p := stored.(*precedent)
	if !known {
		defer close(p.done)
		caught, second, err = e.repeatAlone(ctx, search, tests, first)
		p.confirmed = caught && second.Symptom == first.Symptom
		return caught, second, err
	}
	if <-p.done; p.confirmed && !search.isUnreliable(first.Witness) {
		if second, err = e.tryMutant(ctx, search, request{selection: tests}); err != nil {
			return false, second, err
		}
		if search.killed(second) && second.Symptom == first.Symptom {
			e.recordKill(search, tests, second)
			return true, second, nil
		}
		if !second.Red() && tests.equal(first.tests) {
			search.markUnrepeated(first.Witness)
		}
	}
	return e.repeatAlone(ctx, search, tests, first)
}
