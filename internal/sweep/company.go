package sweep

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/naysay/naysay/internal/trial"
)

// Repeating each kill alone leaves all workers but one idle. In a large sweep
// a kill may repeat beside other trials instead, if nothing points to a
// collision: the suite is green when run against itself, the witness has never
// failed without cause, and both reds look just like one that repeated alone.
const (
	// crowd is the number of mutants that a suite must fire for this to be worth it.
	crowd = 64
	// So many repeats, at the least, must be saved for each run of the whole suite.
	savingFactor = 4
)

// A precedent is the first kill with a given symptom.
type precedent struct {
	settled chan struct{}
	// holds is set if it repeated alone.
	holds bool
}

// sociable reports whether a suite's kills may repeat in company.
func (e *engine) sociable(ctx context.Context, s *suite) (bool, error) {
	s.race.Do(func() {
		if e.Executor.Workers() == 1 || len(s.firing) < crowd || s.overhead*time.Duration(len(s.firing)) < savingFactor*s.elapsed {
			return
		}
		var runs [2]result
		var race errgroup.Group
		for i := range runs {
			race.Go(func() (err error) {
				runs[i], err = e.try(ctx, s, s.controlRequest(nil, false))
				return err
			})
		}
		s.raceErr = race.Wait()
		s.raced = s.raceErr == nil && !runs[0].Red() && !runs[1].Red() && !runs[0].alone && !runs[1].alone
	})
	return s.raced, s.raceErr
}

// repeat runs a selection again, and records the kill if that bears out the
// first red. If it does not, the run that it returns was made alone.
func (e *engine) repeat(ctx context.Context, l *leg, tests selection, first result) (caught bool, second result, err error) {
	sociable := false
	if first.Symptom != "" && !first.Stopped() && l.edit == trial.Woven && l.killed(first) {
		if sociable, err = e.sociable(ctx, l.suite); err != nil {
			return false, second, err
		}
	}
	if !sociable {
		return e.repeatAlone(ctx, l, tests, first)
	}
	stored, known := l.precedents.LoadOrStore(first.Symptom, &precedent{settled: make(chan struct{})})
	p := stored.(*precedent)
	if !known {
		defer close(p.settled)
		caught, second, err = e.repeatAlone(ctx, l, tests, first)
		p.holds = caught && second.Symptom == first.Symptom
		return caught, second, err
	}
	if <-p.settled; p.holds && !l.doubts(first.Witness) {
		if second, err = e.tryMutant(ctx, l, request{selection: tests}); err != nil {
			return false, second, err
		}
		if l.killed(second) && second.Symptom == first.Symptom {
			e.catch(l, tests, second)
			return true, second, nil
		}
		if !second.Red() && tests.equal(first.tests) {
			l.doubt(first.Witness)
		}
	}
	return e.repeatAlone(ctx, l, tests, first)
}
