package javascript

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
)

// A suite is one test file, or all of a runner's if they must run together.
type suite struct {
	*runner
	name     string
	files    []string
	together bool

	pace pace
	// vouched has the mutants with a red that was shown to be their doing.
	vouched sync.Map
	// texts has, as keys, the user's paths of what the baseline may have read as text.
	texts sync.Map
	// misled counts the times that a kept process gave another answer than a new one.
	misled atomic.Int32
}

// mostMisled is how often a kept worker may mislead before a suite does without.
const mostMisled = 3

func (t *suite) Detector() string   { return t.detector }
func (t *suite) Name() string       { return t.name }
func (t *suite) Reaches(m int) bool { return t.reach(t.stage.Mutants[m]) }

func (t *suite) Traits() trial.Traits {
	if t.Reuses && t.misled.Load() >= mostMisled {
		return trial.Traits{Mirrored: true, Obstacle: "the tests behave differently in a worker that has run others"}
	}
	return trial.Traits{Mirrored: true, Forks: t.Reuses && !t.together}
}

// An order tells the scripts what to do.
type request struct {
	Journal string
	Files   []string
	// Tests is nil for all. Without and Skip take some away.
	Tests, Without []string
	Skip           string
	// Whole puts a test's file in its name.
	FailFast, Whole bool
	// Cold asks for the runner's own kind of worker, and Afresh for no process that has run tests before.
	Cold, Afresh bool
	// Edited has the files that differ from what a kept runner may remember.
	Edited []string
	Env    map[string]string
}

func (t *suite) requestFor(run *lang.Run) *request {
	o := &request{
		Journal: run.LogPath(), Tests: run.Tests, Without: []string{}, Skip: t.Skip, FailFast: run.FailFast, Whole: t.together,
		Cold: run.Cold || t.together || run.Edit.IsPlain() || t.misled.Load() >= mostMisled, Edited: t.edited(run.Trial), Env: hosted.Variables(t.environ(run)),
	}
	for _, file := range t.files {
		o.Files = append(o.Files, run.InMirror(file))
	}
	return o
}

// Run lets files share the machine, unless a baseline shows that they collide.
func (t *suite) Run(ctx context.Context, tr trial.Trial) (*trial.Outcome, error) {
	done := t.turns.take()
	outcome, err := t.runVouched(ctx, tr)
	baseline := tr.Record && len(tr.Mutants) == 0
	if overlapped := done(); !overlapped || !baseline || err != nil || outcome.Witness == nil {
		return outcome, err
	}
	t.turns.serial.Store(true)
	defer t.turns.take()()
	if err := tr.Restore(); err != nil {
		return nil, err
	}
	return t.runVouched(ctx, tr)
}

func (t *suite) runOnce(ctx context.Context, tr trial.Trial, afresh bool) (*trial.Outcome, *journal, error) {
	run, err := t.stage.Begin(tr, 0)
	if err != nil {
		return nil, nil, err
	}
	defer run.End()
	o, output := t.requestFor(run), &proc.Capture{Keep: lang.Kept}
	o.Afresh, o.Cold = afresh, o.Cold || afresh
	began := time.Now()
	ended, report, err := t.carryOut(ctx, run, o, output, t.together || t.editsSettings(tr))
	run.Tidy(ended)
	if err != nil {
		return nil, nil, err
	}
	if len(tr.Mutants) == 0 && tr.Tests == nil && ended.Code == 0 {
		t.note(time.Since(began))
	}
	outcome, err := report.Outcome(run, ended, output.String())
	if err != nil {
		return nil, nil, err
	}
	outcome.Attached = report.attached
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

// carryOut runs an request, with alone in a process that is started for it.
func (t *suite) carryOut(ctx context.Context, run *lang.Run, o *request, output *proc.Capture, alone bool) (proc.Result, *journal, error) {
	text, _ := json.Marshal(o)
	if err := os.WriteFile(t.requestPath(run.Home), text, 0o600); err != nil {
		return proc.Result{}, nil, err
	}
	command := t.commandFor(run, "once", output)
	switch {
	case t.runner.runner == nodeTest:
		hook := t.script(run.Home, "node-hook")
		command.Args = slices.Concat([]string{t.node.path, "--require", hook}, t.options, o.Files)
		// Under `node --test`, a file can tell by that variable that it is run as a test. This value keeps its report readable.
		command.Env = append(command.Env, "NAYSAY_NODE_TEST="+filepath.Dir(hook), "NODE_TEST_CONTEXT=child")
	case !alone:
		return t.ask(ctx, run, o, output)
	case !t.together:
		command.Limits = t.allow(command.Limits, true)
	}
	ended, err := run.Exec(ctx, command)
	return ended, readJournal(o.Journal), err
}

var missingPackage = regexp.MustCompile(`Cannot find (?:module|package) '([^./'][^']*)'`)

// judge gives an outcome its witness, if the run was red.
func (t *suite) judge(outcome *trial.Outcome, ended proc.Result, report *journal, run *lang.Run) {
	_, stopped := lang.Stopped(ended)
	// `node --test` goes by what a file reports, as well as by its status.
	if !stopped && ended.Code == 0 && (t.runner.runner != nodeTest || len(report.Failures) == 0) {
		return
	}
	report.SetWitness(outcome, run, t, ended, func(w *mutant.Witness) {
		if w.Test = cmp.Or(w.Test, report.Unfinished); t.runner.runner != nodeTest {
			outcome.Output += w.Output + "\n"
		}
	})
	w := outcome.Witness
	if missing := missingPackage.FindStringSubmatch(w.Output); missing != nil {
		outcome.Hint = fmt.Sprintf("the package %s is missing: install the project's dependencies, as with `npm ci`", missing[1])
	} else if w.Test == "" && !t.together {
		outcome.Hint = fmt.Sprintf("fix it, or leave the file out with --skip '^%s$'; if it needs a build, name that as build under [javascript]", regexp.QuoteMeta(t.name))
	}
}
