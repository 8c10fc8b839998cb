package sweep

import (
	"context"
	"maps"
	"slices"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// corruptTries is the most sites at which to corrupt a file. One is not enough, since the tests may
// read only part of it.
const corruptTries = 3

// controlUnprobed shows that the tests depend on each file whose survivors have no probe. It corrupts
// the file, and something must go red. Otherwise "survived" might only mean that the tests never saw
// the edit.
func (e *engine) controlUnprobed(ctx context.Context) error {
	const name = "file-matters"
	toCheck := map[string][]int{}
	for _, c := range e.candidates {
		// For MustRun mutants, kills need this too: a test that searches a schema's text could catch
		// them all without ever loading it into a database.
		status := e.mutants[c.index].Status
		needsCheck := status == mutant.Survived || status == mutant.Caught && e.build.MustRun[c.index] != ""
		if c.unprobed && needsCheck && !slices.Contains(toCheck[c.File], c.index) {
			toCheck[c.File] = append(toCheck[c.File], c.index)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(toCheck)) {
		noticed, sites := false, toCheck[file]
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
	if len(toCheck) > 0 {
		e.passed(name, "each file whose mutants have no probe was corrupted, and that was noticed")
	}
	return nil
}

// noticesCorruption reports whether the build or any suite fails when a mutant's file is corrupted.
func (e *engine) noticesCorruption(ctx context.Context, m int) (bool, error) {
	if complaint, err := e.stage.Viable(ctx, m, trial.Corrupt); err != nil || complaint != "" {
		return true, err
	}
	for _, c := range e.byMutant[m] {
		for _, search := range c.searches {
			run, err := e.try(ctx, search.suite, request{Trial: trial.Trial{Mutants: []int{m}, Edit: trial.Corrupt, FailFast: true}, exclusive: true})
			if err != nil || run.Red() {
				return true, err
			}
		}
	}
	return false, nil
}
