package sweep

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
)

// A request is a trial, less what the engine fills in.
type request struct {
	Trial
	selection selection
	// alone keeps every other trial off the machine.
	alone bool
	// hasty gives up early. A hasty run that hangs proves nothing.
	hasty bool
	// inPlace runs in the subject's own folder even if the suite can be mirrored.
	inPlace bool
	// owner names the temporary folder. Runs of one mutant share theirs, as
	// ordinary runs would, but no mutant sees what another left.
	owner    string
	priority int
}

// A result is an outcome, and whether any other trial ran meanwhile.
type result struct {
	*Outcome
	alone bool
}

// try is the one place where suites are run.
func (e *engine) try(ctx context.Context, s *suite, r request) (result, error) {
	room, err := e.rooms.enter(ctx, r.alone, r.priority)
	if err != nil {
		return result{}, err
	}
	outcome, err := e.tryIn(ctx, room, s, r)
	return result{outcome, e.rooms.leave(room)}, err
}

func (e *engine) tryIn(ctx context.Context, room *room, s *suite, r request) (*Outcome, error) {
	trial := r.Trial
	trial.Tests = s.names(r.selection)
	trial.Limits = e.limits(s, r.selection, r.hasty)
	trial.TempDir = e.tempDir(r.owner)
	if err := os.MkdirAll(trial.TempDir, 0o700); err != nil {
		return nil, err
	}
	if !s.inPlace && !r.inPlace {
		if room.mirror == nil {
			room.mirror = s.snapshot.Mirror(room.dir)
		}
		if err := room.mirror.Restore(); err != nil {
			return nil, fmt.Errorf("mirroring the subject: %w", err)
		}
		trial.Mirror = room.mirror.Root
	}
	outcome, err := s.Run(ctx, trial)
	if err != nil {
		return nil, err
	}
	if !outcome.red() && trial.Edit == Woven && !outcome.Attached {
		return nil, mutant.Invalidf(mutant.CodeNotLoaded, "the tests of %s passed without reading naysay's switch", s.Name()).
			WithHint("the test binary has to run on this machine, with its environment and temporary folder").
			WithOutput(outcome.Output)
	}
	return outcome, nil
}

func (e *engine) tempDir(owner string) string { return filepath.Join(e.Dir, "t", owner) }

// A run may take the floor, plus so many times what it took in the baseline.
const (
	hastyFloor, hastyFactor     = 250 * time.Millisecond, 3
	patientFloor, patientFactor = 6 * time.Second, 5
	memoryFloor, memoryFactor   = 2 << 30, 4
)

func (e *engine) limits(s *suite, tests selection, hasty bool) proc.Limits {
	limits := proc.Limits{Time: e.Timeout, Memory: e.MaxMemory}
	if !s.measured {
		return limits
	}
	if limits.Time == 0 {
		limits.Time = patientFloor + patientFactor*s.cost(tests)
	}
	if hasty {
		limits.Time = min(limits.Time, hastyFloor+hastyFactor*s.cost(tests))
	}
	if limits.Memory == 0 {
		limits.Memory = max(memoryFloor, memoryFactor*s.peakMemory)
	}
	return limits
}
