package sweep

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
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
	room, err := e.rooms.enter(ctx, r.alone, r.priority)
	if err != nil {
		return result{}, err
	}
	outcome, err := e.tryIn(ctx, room, s, r)
	return result{outcome, e.rooms.leave(room), r.selection}, err
}

func (e *engine) tryIn(ctx context.Context, room *room, s *suite, r request) (*trial.Outcome, error) {
	tr := r.Trial
	tr.Tests = s.names(r.selection)
	tr.Limits = e.limits(s, r.selection, r.hasty)
	if r.folder == "" {
		r.folder = "r" + strconv.Itoa(room.entry)
		defer e.discard(r.folder)
	}
	tr.TempDir = e.tempDir(r.folder)
	if err := e.Dir.MkdirAll(tr.TempDir); err != nil {
		return nil, err
	}
	if tr.Cold = s.ordinary || r.ordinary; s.traits.Mirrored || !tr.Cold || s.mirrorsPlain && tr.Edit.IsPlain() {
		snapshot, err := e.snapshot(tr.Edit)
		if err != nil {
			return nil, err
		}
		mirror, err := room.mirror(snapshot)
		if err != nil {
			return nil, fmt.Errorf("mirroring the subject: %w", err)
		}
		tr.Mirror, tr.Home, tr.Restore = mirror.Root, mirror.Home, mirror.Restore
	}
	e.runs.Add(1)
	outcome, err := s.Run(ctx, tr)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx) // a run that was cut short is red, through no fault of its mutant
	}
	if err != nil {
		return nil, err
	}
	if !outcome.Red() && tr.Edit == trial.Woven && !outcome.Attached {
		return nil, mutant.Invalidf(mutant.CodeNotLoaded, "the tests of %s passed without reading naysay's switch", s.Name()).
			WithHint("the test binary has to run on this machine, with its environment and temporary folder").
			WithOutput(outcome.Output)
	}
	return outcome, nil
}

func (e *engine) tempDir(folder string) string { return filepath.Join(string(e.Dir), folder) }

// discard removes a temporary folder. Whatever stays goes with the sweep's own.
func (e *engine) discard(folder string) { _ = e.Dir.Remove(e.tempDir(folder)) }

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
