package javascript

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
)

// A suite is one test file, or all of a runner's if they must run together.
type suite struct {
	*runner
	name     string
	files    []string
	together bool

	durations durations
	// verified has the mutants whose red in a reused process has already been rechecked.
	verified sync.Map
	// texts is the set of the paths that the baseline may have read as text.
	texts sync.Map
	// disagreements counts the times that a reused process and a new one gave different results.
	disagreements atomic.Int32
}

// After maxDisagreements, a suite stops reusing worker processes.
const maxDisagreements = 3

func (t *suite) Detector() string   { return t.detector }
func (t *suite) Name() string       { return t.name }
func (t *suite) Reaches(m int) bool { return t.reach(t.stage.Mutants[m]) }

func (t *suite) Traits() trial.Traits {
	if t.Reuses && t.disagreements.Load() >= maxDisagreements {
		return trial.Traits{Mirrored: true, Qualifies: !t.together, Obstacle: "the tests behave differently in a worker that has run others"}
	}
	return trial.Traits{Mirrored: true, Qualifies: !t.together, Forks: t.Reuses && !t.together}
}

// A request tells trial.cjs how to run one trial.
type request struct {
	Journal string
	Files   []string
	// Names has each of the files as --skip knows it.
	Names []string
	// Tests selects tests by name, and is nil for all. Without names tests to leave out, and Skip is a pattern
	// for more.
	Tests, Without []string
	Skip           string
	// Whole is set if all the runner's files run together. Each test's name then starts with its file.
	FailFast, Whole bool
	// Cold asks for the runner's own worker pool, and not naysay's. Fresh asks for a process that has run no
	// tests before.
	Cold, Fresh bool
	// Edited has the files that a server must drop from its cache.
	Edited []string
	Env    map[string]string
}

func (t *suite) requestFor(run *lang.Run) *request {
	o := &request{
		Journal: run.LogPath(), Tests: run.Tests, Without: append([]string{}, run.Without...), Skip: t.Skip, FailFast: run.FailFast, Whole: t.together,
		Cold: run.Cold || t.together || run.Edit.IsPlain() || t.disagreements.Load() >= maxDisagreements, Edited: t.edited(run.Trial), Env: hosted.Variables(t.environ(run)),
	}
	for _, file := range t.files {
		o.Files, o.Names = append(o.Files, run.InMirror(file)), append(o.Names, fspath.Relative(t.Config.Root, file))
	}
	return o
}

// Run runs a trial. If a baseline goes red while another file is running, the files may be interfering. It
// is then repeated alone, and all later runs are serial.
func (t *suite) Run(ctx context.Context, tr trial.Trial) (*trial.Outcome, error) {
	done := t.concurrency.take()
	outcome, err := t.runRechecked(ctx, tr)
	baseline := tr.Record && len(tr.Mutants) == 0
	if overlapped := done(); !overlapped || !baseline || err != nil || outcome.Witness == nil {
		return outcome, err
	}
	t.concurrency.serial.Store(true)
	defer t.concurrency.take()()
	if err := tr.Restore(); err != nil {
		return nil, err
	}
	return t.runRechecked(ctx, tr)
}

func (t *suite) runOnce(ctx context.Context, tr trial.Trial, fresh bool) (*trial.Outcome, *journal, error) {
	run, err := t.stage.Begin(tr, 0)
	if err != nil {
		return nil, nil, err
	}
	defer run.End()
	o, output := t.requestFor(run), &proc.Capture{Keep: lang.Kept}
	o.Fresh, o.Cold = fresh, o.Cold || fresh
	tr.Started(func() string { return readJournal(o.Journal).Unfinished })
	began := time.Now()
	alone := !t.isServed() || t.together || t.editsSettings(tr)
	ended, report, err := t.execute(ctx, run, o, output, alone)
	run.CleanUp(ended)
	if err != nil {
		return nil, nil, err
	}
	if len(tr.Mutants) == 0 && tr.Tests == nil && ended.Code == 0 {
		t.recordDuration(time.Since(began))
	}
	outcome, err := report.Outcome(run, ended, output.String())
	if err != nil {
		return nil, nil, err
	}
	outcome.Attached, outcome.Used = report.attached, t.used(run, !alone)
	t.noteTexts(report.texts, tr.Mirror)
	if t.runner.runner == nodeTest && !report.harness && len(outcome.Loaded) > 0 && ended.Code == 0 {
		outcome.Passed = 1 // to Node, a plain script is one test
	}
	t.judge(outcome, ended, report, run)
	return outcome, report, nil
}

// editsSettings reports whether a plain edit is to a file that a runner reads only as it starts.
func (t *suite) editsSettings(tr trial.Trial) bool {
	if !tr.Edit.IsPlain() || len(tr.Mutants) == 0 {
		return false
	}
	path := t.stage.PathOf(tr.Mutants[0])
	return t.kindOf(path) == tooling || filepath.Ext(path) == ".json" || strings.HasPrefix(filepath.Base(path), ".")
}

// execute runs a request. If alone is set, it starts a new process rather than use a server.
func (t *suite) execute(ctx context.Context, run *lang.Run, o *request, output *proc.Capture, alone bool) (proc.Result, *journal, error) {
	text, _ := json.Marshal(o)
	if err := os.WriteFile(t.requestPath(run.Home), text, 0o600); err != nil {
		return proc.Result{}, nil, err
	}
	command := t.commandFor(run, "once", output)
	switch {
	case t.runner.runner == nodeTest:
		hook := t.script(run.Home, "node-hook")
		command.Args = slices.Concat([]string{t.node.path, "--require", hook}, t.options, o.Files)
		// `node --test` sets NODE_TEST_CONTEXT for each file, and a file may check it. The value "child" keeps
		// the output readable.
		command.Env = append(command.Env, "NAYSAY_NODE_TEST="+filepath.Dir(hook), "NODE_TEST_CONTEXT=child")
	case t.runner.runner == mocha:
		command.Args = slices.Concat([]string{t.node.path}, t.options, []string{t.Program, "--require", t.script(run.Home, "mocha-hook")}, t.Args)
	case !alone:
		return t.ask(ctx, run, o, output)
	case !t.together:
		command.Limits = t.extendLimits(command.Limits, true)
	}
	ended, err := run.Exec(ctx, command)
	return ended, readJournal(o.Journal), err
}
