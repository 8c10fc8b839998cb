package python

import (
	"context"

	"github.com/naysay/naysay/internal/trial"
)

// Run makes a trial. The first also decides whether the tests can do without pytest-xdist's workers.
func (t *suite) Run(ctx context.Context, tr trial.Trial) (*trial.Outcome, error) {
	outcome, report, err := t.runOnce(ctx, tr)
	if err == nil && report.workers && !t.passed.Load() && (outcome.Witness != nil || len(outcome.Skipped) > 0) {
		outcome, err = t.tryWorkers(ctx, tr, outcome)
	}
	if err == nil && outcome.Witness == nil {
		t.passed.Store(true)
	}
	return outcome, err
}

// tryWorkers repeats a baseline that failed or skipped tests in one process, with the workers
// that the settings ask for. If they do better, and not by chance, all trials will have them.
func (t *suite) tryWorkers(ctx context.Context, tr trial.Trial, single *trial.Outcome) (*trial.Outcome, error) {
	again := func(workers bool) (*trial.Outcome, error) {
		t.workers.Store(workers)
		defer t.workers.Store(false)
		if err := tr.Restore(); err != nil {
			return nil, err
		}
		outcome, _, err := t.runOnce(ctx, tr)
		return outcome, err
	}
	distributed, err := again(true)
	if err != nil || !isBetter(distributed, single) {
		return single, err
	}
	if second, err := again(false); err != nil || !isBetter(distributed, second) {
		return single, err
	}
	t.workers.Store(true)
	t.obstacle.Store(new("the tests need pytest-xdist's workers"))
	return distributed, nil
}

func isBetter(a, b *trial.Outcome) bool {
	return a.Witness == nil && (b.Witness != nil || a.Passed > b.Passed)
}
