package python

import (
	"context"

	"github.com/naysay/naysay/internal/trial"
)

// Run runs a trial. Until one has passed, it also checks whether the tests need pytest-xdist's workers,
// which naysay turns off if it can.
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

// tryWorkers is called when a baseline failed or skipped tests without xdist's workers. It runs it with
// them, and then without them again. If the run with workers beats both others, all later trials use
// workers.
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
