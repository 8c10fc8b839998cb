package python

import (
	"context"
	"errors"
	"path/filepath"
	"strconv"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
)

func (s *subject) clockSuites(_ context.Context, stage *lang.Stage) (all []trial.Suite, err error) {
	suites, err := s.newPart(stage).suites()
	if err != nil {
		return nil, err
	}
	for _, t := range suites {
		all = append(all, clockSuite{t.(*suite)})
	}
	return all, nil
}

// clockFolder returns the folder that _naysay_clock.py reads. While it exists, it sets the clock of each
// Python process in that workspace.
func clockFolder(home string) string { return filepath.Join(home, "clock") }

// A clockSuite runs a suite for `naysay clocks`: unwoven, and with the clock set ahead.
type clockSuite struct{ *suite }

func (t clockSuite) Run(ctx context.Context, tr trial.Trial) (*trial.Outcome, error) {
	run := t.stage.NewRun(trial.Trial{Cold: true, Workspace: tr.Workspace, Limits: tr.Limits})
	folder := clockFolder(tr.Home)
	defer t.Scratch.Remove(folder)
	// An offset of 0 goes through the same code, so a failure that the clock script itself causes is not
	// blamed on the date.
	err := errors.Join(t.Prepare(run), t.Scratch.WriteFile(filepath.Join(folder, "ahead"), []byte(strconv.Itoa(int(tr.Ahead.Seconds()))), 0o644))
	if err != nil {
		return nil, err
	}
	o, output := t.requestFor(run), &proc.Capture{Keep: lang.WitnessKept}
	o.Switch, o.Watch, o.Without = "", false, append(o.Without, tr.Without...)
	ended, err := t.runCold(ctx, run, o, output)
	if err != nil {
		return nil, err
	}
	if ended.Code == noneCollected {
		ended.Code = 0
	}
	report := readJournal(o.Journal)
	outcome := report.ClockOutcome(ended, output.String(), filepath.Join(folder, "seen"))
	// If the last test to run failed, the project's own settings may have stopped the run there, as -x does.
	if tests, failures := report.Tests, report.Failures; len(outcome.Failures) > 0 && !outcome.CutShort && len(tests) > 0 {
		outcome.CutShort = tests[len(tests)-1].Name == failures[len(failures)-1].Test
	}
	return outcome, nil
}
