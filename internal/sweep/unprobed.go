package sweep

import (
	"context"
	"maps"
	"slices"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// corruptTries is the number of a file's sites at which to corrupt it. Part of a file may go unread.
const corruptTries = 3

// controlUnprobed does for survivors without a probe what a probe would: it
// shows that their file is part of what was tested.
func (e *engine) controlUnprobed(ctx context.Context) error {
	const name = "file-matters"
	doubted := map[string][]int{}
	for _, c := range e.candidates {
		// A search of a schema's text can catch all of its mutants, with no database in sight.
		status := e.mutants[c.index].Status
		doubtful := status == mutant.Survived || status == mutant.Caught && e.build.MustRun[c.index] != ""
		if c.unprobed && doubtful && !slices.Contains(doubted[c.File], c.index) {
			doubted[c.File] = append(doubted[c.File], c.index)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(doubted)) {
		noticed, sites := false, doubted[file]
		for i := 0; i < min(corruptTries, len(sites)) && !noticed; i++ {
			var err error
			if noticed, err = e.noticesCorruption(ctx, sites[i*len(sites)/min(corruptTries, len(sites))]); err != nil {
				return err
			}
		}
		if !noticed {
			return e.failed(name, mutant.Invalidf(mutant.ControlFailed, "nothing went red when %s was corrupted, so its mutants prove nothing%s", file, e.build.MustRun[sites[0]]).
				WithHint("no test depends on that file's content, or it is read by an absolute path, which naysay cannot redirect"))
		}
	}
	if len(doubted) > 0 {
		e.passed(name, "each file whose mutants have no probe was corrupted, and that was noticed")
	}
	return nil
}

func (e *engine) noticesCorruption(ctx context.Context, m int) (bool, error) {
	if complaint, err := e.stage.Viable(ctx, m, trial.Corrupt); err != nil || complaint != "" {
		return true, err
	}
	for _, c := range e.trails[m].candidates {
		for _, l := range c.legs {
			run, err := e.try(ctx, l.suite, request{Trial: trial.Trial{Mutants: []int{m}, Edit: trial.Corrupt, FailFast: true}, alone: true})
			if err != nil || run.Red() {
				return true, err
			}
		}
	}
	return false, nil
}
