package sweep

import (
	"context"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// A request asks for a trial. The engine fills in the trial's Tests, Limits and Cold.
type request struct {
	trial.Trial
	selection selection
	// exclusive makes the trial run alone.
	exclusive bool
	// shortLimit stops the run early. If it is stopped, that does not prove a hang.
	shortLimit bool
	// endsAfter, if set, has the tests that a run should get through before it fails. Its limits go by those alone.
	endsAfter selection
	// ordinary runs the tests as the user would: in a new process and, unless the suite is Mirrored,
	// in the project's own folder.
	ordinary bool
	// tempName and priority are as in [trial.Request].
	tempName string
	priority int
}

// A result is the outcome of running a selection. alone says that no other trial ran at the same time.
type result struct {
	*trial.Outcome
	alone bool
	tests selection
}

// try is the one place where suites are run.
func (e *engine) try(ctx context.Context, s *suite, r request) (result, error) {
	tr := r.Trial
	tr.Tests, tr.Limits, tr.Cold = s.names(r.selection), e.limits(s, r.selection, r.shortLimit), s.ordinary || r.ordinary
	if r.endsAfter != nil {
		tr.Limits = e.limits(s, r.endsAfter, r.shortLimit)
	}
	mirrored := s.traits.Mirrored || !tr.Cold || s.mirrorsPlain && tr.Edit.IsPlain()
	outcome, alone, err := e.Executor.Run(ctx, s.Suite, trial.Request{Trial: tr, Exclusive: r.exclusive, Priority: r.priority, InPlace: !mirrored, TempName: r.tempName})
	if err != nil {
		return result{}, err
	}
	if !tr.Warm {
		e.blocked.note(s, tr.Mutants, outcome.Blocked)
	}
	if !outcome.Red() && tr.Edit == trial.Woven && !tr.Warm && !outcome.Attached {
		return result{}, mutant.Invalidf(mutant.CodeNotLoaded, "the tests of %s passed without reading naysay's switch", s.Name()).
			WithHint("the test binary has to run on this machine, with its environment and temporary folder").
			WithOutput(outcome.Output)
	}
	return result{outcome, alone, r.selection}, nil
}

// Each limit is derived from a floor and a multiple of what the baseline needed.
const (
	shortFloor, shortFactor = 250 * time.Millisecond, 3
	fullFloor, fullFactor   = 6 * time.Second, 5
	// stuckFloor takes the place of fullFloor for a run that shows the signs of a hang.
	stuckFloor                = 2400 * time.Millisecond
	memoryFloor, memoryFactor = 2 << 30, 4
)

// limits returns the time and memory that a selection may use. During the baseline, only the user's own limits apply.
func (e *engine) limits(s *suite, tests selection, shortLimit bool) trial.Limits {
	limits := trial.Limits{Time: e.Timeout, Memory: e.MaxMemory}
	if !s.measured {
		return limits
	}
	if limits.Time == 0 {
		// The spread is added because the quicker baseline run may have profited from a cache that the
		// slower one filled.
		limits.Time = TimeLimit(s.cost(tests)) + 2*s.spread
		limits.Stuck = stuckFloor + fullFactor*s.cost(tests) + 2*s.spreadOf(tests)
	}
	if shortLimit {
		limits.Time = min(limits.Time, shortFloor+shortFactor*s.cost(tests))
	}
	if limits.Memory == 0 {
		limits.Memory = MemoryLimit(s.peakMemory)
	}
	return limits
}

// MemoryLimit returns the memory that a trial may use, given the most that its suite needed with no mutant.
func MemoryLimit(peak int64) int64 { return max(memoryFloor, memoryFactor*peak) }

// TimeLimit returns how long a trial may take, given how long its tests took with no mutant.
func TimeLimit(usual time.Duration) time.Duration { return fullFloor + fullFactor*usual }
