package javascript

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/naysay/naysay/internal/clocks"
	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/sweep"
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

func (s *subject) ClockSuites(ctx context.Context, stage *lang.Stage) (all []trial.Suite, err error) {
	if len(s.inScope) == 0 {
		return nil, nil
	}
	p := s.Part(stage).(*part)
	if err := p.buildWoven(ctx, &sweep.Build{}); err != nil {
		return nil, err
	}
	runners, err := p.runners(ctx)
	for _, r := range runners {
		if r.Opaque {
			return nil, mutant.Invalidf(mutant.NoTests, "the tests in %s run as a command, so naysay cannot tell which of them a clock would fail", fspath.Relative(s.Dir, r.dir)).
				WithHint("if they are node:test's, Vitest's or Jest's, name that as runner under [javascript] in %s", config.FileName)
		}
		if r.runner != nodeTest && len(r.Files) > 0 {
			r.Whole = "each run has a clock of its own"
		}
		for _, t := range r.suites() {
			all = append(all, clockSuite{t.(*suite)})
		}
	}
	return all, err
}

// A clockSuite is a suite with no probes.
type clockSuite struct{ *suite }

func (t clockSuite) Run(ctx context.Context, tr trial.Trial) (*trial.Outcome, error) {
	defer t.turns.take()()
	plain := trial.Trial{Edit: trial.Plain, Cold: true, Workspace: tr.Workspace, Limits: tr.Limits}
	// The real clock goes through the same code, so that it alone cannot be to blame.
	run := t.stage.NewRun(plain)
	journal, seen := filepath.Join(tr.Home, "journal"), filepath.Join(tr.Home, "seen")
	err := cmp.Or(t.linkShadows(plain), t.Prepare(run), os.RemoveAll(journal), os.RemoveAll(seen),
		os.WriteFile(filepath.Join(tr.Home, "ahead"), []byte(strconv.Itoa(int(tr.Ahead.Seconds()))), 0o600))
	if err != nil {
		return nil, err
	}
	run.Env = append(run.Env, preload(run.Env, t.script(tr.Home, "clock")))
	o, output := t.orderFor(run), &proc.Capture{Keep: lang.WitnessKept}
	o.Journal, o.Without, o.Edited = journal, append(o.Without, tr.Without...), []string{}
	ended, said, err := t.carryOut(ctx, run, o, output, true)
	if err != nil {
		return nil, err
	}
	outcome := &trial.Outcome{Passed: said.passed, Skipped: said.skipped, Elapsed: ended.Elapsed, Clocks: trial.ReadClocks(seen)}
	if ended.Stopped == proc.NotStopped && ended.Code == 0 {
		return outcome, nil
	}
	for _, f := range said.failures {
		if !slices.ContainsFunc(outcome.Failures, func(other trial.Failure) bool { return other.Test == f.test }) {
			outcome.Failures = append(outcome.Failures, trial.Failure{Test: f.test, Output: f.text})
		}
	}
	if outcome.CutShort = said.unfinished() != "" || len(outcome.Failures) == 0; outcome.CutShort {
		outcome.Failures = append(outcome.Failures, trial.Failure{Test: said.unfinished(), Output: output.String() + "\n" + ended.State})
	}
	return outcome, nil
}
