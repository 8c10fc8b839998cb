package python

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
)

// A suite is one run of pytest, unittest or manage.py test.
type suite struct {
	*part
	detector, runner, name string
	dir                    string
	args                   []string
	reach                  func(*mutant.Mutant) bool

	// warm has a *server for each mirror's home.
	warm sync.Map
	// obstacle says why trials cannot be forks, once that is known.
	obstacle atomic.Pointer[string]
	// startup is how long it takes to load the tests, in nanoseconds.
	startup atomic.Int64
	// workers is set once the tests are found to need pytest-xdist's workers, and passed once they have been green.
	workers, passed atomic.Bool
	// texts is the set of the baseline journals' texts: the base names of files that the tests read.
	texts sync.Map
	// These are for the cache.
	loading   atomic.Pointer[loading]
	variables variableSet
}

func (t *suite) Detector() string   { return t.detector }
func (t *suite) Name() string       { return t.name }
func (t *suite) Reaches(m int) bool { return t.reach(t.stage.Mutants[m]) }
func (t *suite) Traits() trial.Traits {
	if obstacle := t.obstacle.Load(); obstacle != nil {
		return trial.Traits{Mirrored: true, Obstacle: *obstacle}
	}
	return trial.Traits{Mirrored: true, Forks: true}
}

// MayRead implements [sweep.TextReader], from what the baseline was seen to open.
func (t *suite) MayRead(m int) bool {
	_, named := t.texts.Load(filepath.Base(t.stage.PathOf(m)))
	return named || t.mayReadText(anyFile) && t.Reaches(m)
}

func (t *suite) mayReadText(path string) bool {
	_, named := t.texts.Load(filepath.Base(path))
	_, unknown := t.texts.Load(anyFile)
	return named || unknown
}

// A request tells _naysay_trial.py how to run one trial.
type request struct {
	// Journal is the file to report in, Switch is the result of switchAt, and Log is the path of the hit log.
	Journal, Switch, Log string
	// Tests selects tests by name, and is nil for all. Without names tests to leave out, and Skip is a pattern
	// for more.
	Tests, Without   []string
	Skip             string
	FailFast, Record bool
	// ShortFailures replaces pytest's slow failure report with a short one. Watch asks which files were
	// imported and read.
	ShortFailures, Watch bool
	// WatchVariables asks which environment variables are read.
	WatchVariables bool
	// Workers leaves pytest-xdist on. Such a run cannot say which test fires what.
	Workers bool
	// Serve asks for a server. Env has the variables that a fork must change.
	Serve bool
	Env   map[string]string
}

func (t *suite) requestFor(run *lang.Run) *request {
	return &request{
		Journal: filepath.Join(run.Home, "journal"), Switch: t.switchAt(run.Home), Log: run.LogPath(),
		Tests: run.Tests, Without: append([]string{}, run.Without...), Skip: t.Skip, FailFast: run.FailFast, Record: run.Record, ShortFailures: len(run.Mutants) > 0,
		Watch: run.Cold && run.Tests == nil && len(run.Mutants) == 0, WatchVariables: t.units != nil, Workers: t.workers.Load(), Env: hosted.Variables(run.Env),
	}
}

// write deletes the previous trial's journal, saves the request, and returns its path.
func (o *request) write() (string, error) {
	_ = os.Remove(o.Journal) // there may be none
	text, _ := json.Marshal(o)
	path := filepath.Join(filepath.Dir(o.Journal), "request")
	return path, os.WriteFile(path, text, 0o600)
}

// command returns the command that starts the runner as the user would, with naysay's script loaded.
func (t *suite) command(run *lang.Run, o *request, output *proc.Capture) (proc.Command, error) {
	bin := filepath.Join(t.venvIn(run.Home), "bin")
	args := []string{filepath.Join(bin, "python"), "-m", "_naysay_" + t.runner}
	if t.runner == pytest {
		args = append(args[:2], pytest, "-p", "_naysay_pytest", "-q", "--color=no", "-o", "cache_dir="+filepath.Join(run.Home, "cache"))
	}
	run.Path = slices.Insert(run.Path, 0, bin)
	path, err := o.write()
	return proc.Command{
		Args: slices.Concat(args, t.args), Dir: run.InMirror(t.dir), Env: append(run.Environ(), "NAYSAY_REQUEST="+path),
		Output: output, Limits: run.Limits,
	}, err
}

func (t *suite) runOnce(ctx context.Context, tr trial.Trial) (*trial.Outcome, *journal, error) {
	warm, err := t.serverFor(ctx, tr)
	if err != nil {
		return nil, nil, err
	}
	run, err := t.stage.Begin(tr, 0)
	if err != nil {
		return nil, nil, err
	}
	defer run.End()
	o, output := t.requestFor(run), &proc.Capture{Keep: lang.Kept}
	tr.Started(func() string { return readJournal(o.Journal).Unfinished })
	var ended proc.Result
	if warm != nil {
		ended, err = warm.fork(ctx, o, output, tr.Limits)
	} else {
		ended, err = t.runCold(ctx, run, o, output)
	}
	run.CleanUp(ended)
	if errors.Is(err, proc.ErrServerGone) && ctx.Err() == nil {
		// The mutant may have killed the server. Repeat this trial in a new process; the next one starts a new
		// server.
		t.warm.Delete(tr.Home)
		run.End()
		if err := tr.Restore(); err != nil {
			return nil, nil, err
		}
		tr.Cold = true
		return t.runOnce(ctx, tr)
	}
	if err != nil {
		return nil, nil, err
	}
	report := readJournal(o.Journal)
	outcome, err := report.Outcome(run, ended, output.String())
	if err != nil {
		return nil, nil, err
	}
	if warm != nil {
		warm.addLoading(outcome)
	}
	if err = t.judge(outcome, ended, report, run); err == nil && o.Watch {
		for _, text := range report.texts {
			t.texts.Store(text, true)
		}
		if err = t.checkLoaded(report, tr); !outcome.Red() {
			t.defineLoading(report.modules, tr)
		}
	}
	outcome.Used = t.used(run, report, warm)
	return outcome, report, err
}

func (t *suite) runCold(ctx context.Context, run *lang.Run, o *request, output *proc.Capture) (proc.Result, error) {
	command, err := t.command(run, o, output)
	if err != nil {
		return proc.Result{}, err
	}
	// The limits were measured on forks, so add time for starting up.
	for _, limit := range []*time.Duration{&command.Limits.Time, &command.Limits.Stuck} {
		if *limit > 0 {
			*limit += 3 * time.Duration(t.startup.Load())
		}
	}
	return run.Exec(ctx, command)
}
