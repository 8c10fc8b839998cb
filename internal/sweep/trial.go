package sweep

import (
	"context"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// A request is a trial, less what the engine fills in.
type request struct {
	trial.Trial
	selection selection
	// alone keeps every other trial off the machine.
	alone bool
	// hasty gives up early. A hasty run that hangs proves nothing.
	hasty bool
	// ordinary takes no short cut: it runs cold and, unless the suite is Mirrored, in the subject's own folder.
	ordinary bool
	// folder names a temporary folder that outlives the run. Without one, the
	// run gets an empty folder of its own.
	folder   string
	priority int
}

// A result is an outcome, and whether any other trial ran meanwhile.
type result struct {
	*trial.Outcome
	alone bool
	tests selection
}

// try is the one place where suites are run.
func (e *engine) try(ctx context.Context, s *suite, r request) (result, error) {
	tr := r.Trial
	tr.Tests, tr.Limits, tr.Cold = s.names(r.selection), e.limits(s, r.selection, r.hasty), s.ordinary || r.ordinary
	mirrored := s.traits.Mirrored || !tr.Cold || s.mirrorsPlain && tr.Edit.IsPlain()
	outcome, alone, err := e.Executor.Run(ctx, s, trial.Request{Trial: tr, Exclusive: r.alone, Priority: r.priority, InPlace: !mirrored, TempName: r.folder})
	if err != nil {
		return result{}, err
	}
	if !outcome.Red() && tr.Edit == trial.Woven && !outcome.Attached {
		return result{}, mutant.Invalidf(mutant.CodeNotLoaded, "the tests of %s passed without reading naysay's switch", s.Name()).
			WithHint("the test binary has to run on this machine, with its environment and temporary folder").
			WithOutput(outcome.Output)
	}
	return result{outcome, alone, r.selection}, nil
}

// A run may take the floor, plus so many times what it took in the baseline.
const (
	hastyFloor, hastyFactor     = 250 * time.Millisecond, 3
	patientFloor, patientFactor = 6 * time.Second, 5
	memoryFloor, memoryFactor   = 2 << 30, 4
)

func (e *engine) limits(s *suite, tests selection, hasty bool) trial.Limits {
	limits := trial.Limits{Time: e.Timeout, Memory: e.MaxMemory}
	if !s.measured {
		return limits
	}
	if limits.Time == 0 {
		// The quicker baseline may have found a cache that the slower one filled.
		limits.Time = patientFloor + patientFactor*s.cost(tests) + 2*s.spread
	}
	if hasty {
		limits.Time = min(limits.Time, hastyFloor+hastyFactor*s.cost(tests))
	}
	if limits.Memory == 0 {
		limits.Memory = max(memoryFloor, memoryFactor*s.peakMemory)
	}
	return limits
}
