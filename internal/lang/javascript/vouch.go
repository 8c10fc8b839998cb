package javascript

import (
	"context"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// runVouched takes the answer of a process that has run other trials only if nothing
// points to what they left behind. Otherwise a new process has the last word.
func (t *suite) runVouched(ctx context.Context, tr trial.Trial) (*trial.Outcome, error) {
	outcome, report, err := t.runOnce(ctx, tr, false)
	if err == nil && tr.PerTestResults && outcome.Witness == nil && t.Traits().Forks && !tr.Cold && isMostlyLoading(outcome) {
		// Limits and selections go by this run's times, which must be those of a loaded worker.
		if err = tr.Reset(); err == nil {
			outcome, report, err = t.runOnce(ctx, tr, false)
		}
	}
	if err != nil || !report.reused {
		return outcome, err
	}
	sound, err := t.isSound(ctx, tr, outcome, report)
	if sound || err != nil {
		return outcome, err
	}
	if err := tr.Reset(); err != nil {
		return nil, err
	}
	again, _, err := t.runOnce(ctx, tr, true)
	if err == nil && (again.Witness == nil) != (outcome.Witness == nil) {
		t.misled.Add(1)
	}
	return again, err
}

// isSound reports whether a green run fired its mutant, or the tests of a red one pass straight afterwards with none.
func (t *suite) isSound(ctx context.Context, tr trial.Trial, outcome *trial.Outcome, report *journal) (bool, error) {
	switch w := outcome.Witness; {
	case w == nil:
		// If a selection does not fire it, the whole file is run next.
		return tr.Edit != trial.Woven || tr.Tests != nil || len(tr.Mutants) != 1 || outcome.Hits[tr.Mutants[0]] > 0, nil
	case w.Kind == mutant.Hang || w.Kind == mutant.Memory, tr.Edit == trial.WovenCrash, len(tr.Mutants) > 1:
		// The process is gone, so a repeat will have a new one; and a group's red convicts nobody.
		return true, nil
	case len(tr.Mutants) == 0:
		return false, nil
	}
	if _, vouched := t.vouched.LoadOrStore(tr.Mutants[0], true); vouched || report.spent || report.retire {
		return vouched, nil
	}
	control := tr
	control.Mutants, control.TempDir = nil, t.NewFolder()
	defer t.Scratch.Remove(control.TempDir)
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
