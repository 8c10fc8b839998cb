package python

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/naysay/naysay/internal/clocks"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
)

func (s *subject) Readings(ctx context.Context) (readings []clocks.Reading, err error) {
	_, err = s.Find(ctx, nil)
	for _, path := range s.inScope {
		f := s.files[path]
		lines := lang.LinesOf(f.Bytes)
		for _, found := range f.Readings {
			r := clocks.Reading{File: fspath.Relative(s.Dir, path), Function: found.Function, Call: found.Call}
			r.Line, r.Col = lines.Position(found.Start)
			readings = append(readings, r)
		}
	}
	return readings, err
}

func (s *subject) ClockSuites(_ context.Context, stage *lang.Stage) (all []trial.Suite, err error) {
	if len(s.inScope) == 0 {
		return nil, nil
	}
	suites, err := s.Part(stage).(*part).suites()
	if err != nil {
		return nil, err
	}
	for _, t := range suites {
		all = append(all, clockSuite{t.(*suite)})
	}
	return all, nil
}

// clockFolder, while it exists, sets the clock of every process in a mirror's shadow.
func clockFolder(home string) string { return filepath.Join(home, "clock") }

// A clockSuite is a suite with no probes.
type clockSuite struct{ *suite }

func (t clockSuite) Run(ctx context.Context, tr trial.Trial) (*trial.Outcome, error) {
	run := t.stage.NewRun(trial.Trial{Cold: true, Workspace: tr.Workspace, Limits: tr.Limits})
	folder := clockFolder(tr.Home)
	defer t.Scratch.Remove(folder)
	// The real clock goes through the same code, so that it alone cannot be to blame.
	err := errors.Join(t.Prepare(run), t.Scratch.WriteFile(filepath.Join(folder, "ahead"), []byte(strconv.Itoa(int(tr.Ahead.Seconds()))), 0o644))
	if err != nil {
		return nil, err
	}
	o, output := t.orderFor(run), &proc.Capture{Keep: lang.WitnessKept}
	o.Switch, o.Watch, o.Without = "", false, append(o.Without, tr.Without...)
	ended, err := t.runCold(ctx, run, o, output)
	if err != nil {
		return nil, err
	}
	said := readJournal(o.Journal)
	outcome := &trial.Outcome{Passed: said.passed, Skipped: said.skipped, Elapsed: ended.Elapsed}
	outcome.Clocks = trial.ReadClocks(filepath.Join(folder, "seen"))
	if ended.Stopped == proc.NotStopped && (ended.Code == 0 || ended.Code == noneCollected) {
		return outcome, nil
	}
	for _, f := range said.failures {
		if !slices.ContainsFunc(outcome.Failures, func(other trial.Failure) bool { return other.Test == f.test }) {
			outcome.Failures = append(outcome.Failures, trial.Failure{Test: f.test, Output: f.text})
		}
	}
	// The project's own settings may stop at the first failure.
	if outcome.CutShort = true; said.running != "" || len(outcome.Failures) == 0 {
		outcome.Failures = append(outcome.Failures, trial.Failure{Test: said.running, Output: output.String() + "\n" + ended.State})
	} else {
		outcome.CutShort = len(said.tests) > 0 && said.tests[len(said.tests)-1].Name == said.failures[len(said.failures)-1].test
	}
	return outcome, nil
}
