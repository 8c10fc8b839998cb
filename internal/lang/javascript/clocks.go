package javascript

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
)

func (s *subject) clockSuites(ctx context.Context, stage *lang.Stage) (all []trial.Suite, err error) {
	p := s.newPart(stage)
	if err := p.buildWoven(ctx, &sweep.Build{}); err != nil {
		return nil, err
	}
	runners, err := p.runners(ctx)
	for _, r := range runners {
		if r.Opaque {
			return nil, mutant.Invalidf(mutant.NoTests, "the tests in %s run as a command, so naysay cannot tell which of them a clock would fail", fspath.Relative(s.Dir, r.dir)).
				WithHint("if they are node:test's, Vitest's, Jest's or Mocha's, name that as runner under [javascript] in %s", config.FileName)
		}
		if r.isServed() && len(r.Files) > 0 {
			r.Whole = "each run has a clock of its own"
		}
		for _, t := range r.suites() {
			all = append(all, clockSuite{t.(*suite)})
		}
	}
	return all, err
}

// A clockSuite runs a suite for `naysay clocks`: unwoven, and with the clock set ahead.
type clockSuite struct{ *suite }

func (t clockSuite) Run(ctx context.Context, tr trial.Trial) (*trial.Outcome, error) {
	defer t.concurrency.take()()
	plain := trial.Trial{Edit: trial.Plain, Cold: true, Workspace: tr.Workspace, Limits: tr.Limits}
	// An offset of 0 also loads clock.cjs, so a failure that the script itself causes is not blamed on the
	// date.
	run := t.stage.NewRun(plain)
	journal, seen := filepath.Join(tr.Home, "journal"), filepath.Join(tr.Home, "seen")
	err := cmp.Or(t.usePrivateModules(plain), t.Prepare(run), os.RemoveAll(journal), os.RemoveAll(seen),
		os.WriteFile(filepath.Join(tr.Home, "ahead"), []byte(strconv.Itoa(int(tr.Ahead.Seconds()))), 0o600))
	if err != nil {
		return nil, err
	}
	run.Env = append(run.Env, preload(run.Env, t.script(tr.Home, "clock")))
	o, output := t.requestFor(run), &proc.Capture{Keep: lang.WitnessKept}
	o.Journal, o.Without, o.Edited = journal, append(o.Without, tr.Without...), []string{}
	ended, report, err := t.execute(ctx, run, o, output, true)
	if err != nil {
		return nil, err
	}
	return report.ClockOutcome(ended, output.String(), seen), nil
}
