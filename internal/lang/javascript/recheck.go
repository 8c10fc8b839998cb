package javascript

import (
	"context"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// runRechecked runs a trial. A reused worker process may hold state from earlier trials, so its result is
// kept only if isTrustworthy agrees. Otherwise the trial is repeated in a new process.
func (t *suite) runRechecked(ctx context.Context, tr trial.Trial) (*trial.Outcome, error) {
	outcome, report, err := t.runOnce(ctx, tr, false)
	if err == nil && tr.PerTestResults && outcome.Witness == nil && t.Traits().Forks && !tr.Cold && isMostlyLoading(outcome) {
		// This baseline's times set the limits and the choice of tests, so measure it again now that the worker
		// has loaded.
		if err = tr.Reset(); err == nil {
			outcome, report, err = t.runOnce(ctx, tr, false)
		}
	}
	if err != nil || !report.reused {
		return outcome, err
	}
	sound, err := t.isTrustworthy(ctx, tr, outcome, report)
	if sound || err != nil {
		return outcome, err
	}
	if err := tr.Reset(); err != nil {
		return nil, err
	}
	again, _, err := t.runOnce(ctx, tr, true)
	if err == nil && (again.Witness == nil) != (outcome.Witness == nil) {
		t.disagreements.Add(1)
	}
	return again, err
}

// isTrustworthy checks a reused process's result. A green run must have fired its mutant. After a red run,
// the same tests must pass in the same process with no mutant on.
func (t *suite) isTrustworthy(ctx context.Context, tr trial.Trial, outcome *trial.Outcome, report *journal) (bool, error) {
	switch w := outcome.Witness; {
	case w == nil:
		// A pass is suspect only if a whole test file ran with one woven mutant on, and that mutant never
		// fired. If only selected tests ran, the sweep goes on to run the whole file.
		return tr.Edit != trial.Woven || tr.Tests != nil || len(tr.Mutants) != 1 || outcome.Hits[tr.Mutants[0]] > 0, nil
	case w.Kind == mutant.Hang || w.Kind == mutant.Memory, tr.Edit == trial.WovenCrash, len(tr.Mutants) > 1:
		// After a hang or a crash the process is gone, so the sweep's repeat gets a new one. And a red with
		// several mutants on decides no verdict.
		return true, nil
	case len(tr.Mutants) == 0:
		return false, nil
	}
	if _, verified := t.verified.LoadOrStore(tr.Mutants[0], true); verified || report.workerDone || report.closeServer {
		return verified, nil
	}
	control := tr
	temp, err := tr.NewFolder()
	if err != nil {
		return false, err
	}
	defer t.Scratch.Remove(temp)
	control.Mutants, control.TempDir = nil, temp
	if len(report.Tests) > 0 && outcome.Witness.Test != "" {
		control.Tests = nil
		for _, test := range report.Tests {
			control.Tests = append(control.Tests, test.Name)
		}
	}
	if err := tr.Restore(); err != nil {
		return false, err
	}
	green, after, err := t.runOnce(ctx, control, false)
	return err == nil && after.reused && green.Witness == nil, err
}
