package python

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A server is a Python process that has loaded a suite in one mirror, with no mutant on. It forks a child
// for each trial.
type server struct {
	*proc.Server
	// loading is what fired while the tests were loaded. Such a mutant needs a new process. Any other would
	// have made no difference so far, so a fork will do.
	loading *trial.Outcome
	// marked has the markers that loading hit.
	marked []int
	// skipped has the files that skipped themselves.
	skipped []string
	// writes are the files that loading wrote in the mirror and the temporary folder. They are put back before
	// each fork.
	writes scratch.Writes
}

// serverFor returns the server that can fork a trial, or nil if it needs a process of its own.
func (t *suite) serverFor(ctx context.Context, tr trial.Trial) (*server, error) {
	if tr.Cold || tr.Edit.IsPlain() || t.obstacle.Load() != nil {
		return nil, nil
	}
	stored, running := t.warm.Load(tr.Home)
	if !running {
		started, err := t.serve(ctx, tr)
		if started == nil || err != nil {
			return nil, err
		}
		stored = started
		t.warm.Store(tr.Home, started)
	}
	s := stored.(*server)
	if slices.ContainsFunc(tr.Mutants, func(m int) bool { return s.loading.Hits[m] > 0 }) {
		return nil, nil
	}
	if err := s.writes.Repeat(t.Scratch); err != nil {
		return nil, err
	}
	return s, nil
}

// serve starts a server. If the suite turns out not to be safe to fork, it records why in t.obstacle, and
// returns nil.
func (t *suite) serve(ctx context.Context, in trial.Trial) (*server, error) {
	tr := trial.Trial{Record: true, Workspace: in.Workspace, Limits: proc.Limits{Time: hosted.LongestLoad}}
	var err error
	if tr.TempDir, err = in.NewFolder(); err != nil {
		return nil, err
	}
	run, err := t.stage.Begin(tr, 0)
	if err != nil {
		return nil, err
	}
	defer run.End()
	o := t.requestFor(run)
	o.Serve = true
	command, err := t.command(run, o, &proc.Capture{})
	if err != nil {
		return nil, err
	}
	began := time.Now()
	s := &server{}
	s.Server, err = run.Serve(ctx, command)
	if errors.Is(err, proc.ErrServerGone) && ctx.Err() == nil {
		t.obstacle.Store(new(cmp.Or(readJournal(o.Journal).obstacle, "the tests do not load in a process that is to fork")))
		return nil, in.Restore()
	}
	if err != nil {
		return nil, err
	}
	t.startup.Store(int64(time.Since(began)))
	t.mu.Lock()
	t.servers = append(t.servers, s)
	t.mu.Unlock()
	// Files that were copied into the mirror are seconds older than this, so any newer one was written by the
	// loading.
	err = errors.Join(s.writes.Record(tr.Mirror, began.Add(-time.Second)), s.writes.Record(tr.TempDir, time.Time{}))
	if err != nil || errors.Join(in.Restore(), s.writes.Repeat(t.Scratch)) != nil {
		t.obstacle.Store(new("loading the tests writes files that cannot be put back for each trial"))
		return nil, in.Restore()
	}
	if err := in.Restore(); err != nil {
		return nil, err
	}
	report := readJournal(o.Journal)
	t.variables.add(report.variables)
	s.loading, _, err = run.Read()
	s.skipped, s.marked = report.Skipped, run.Marked
	return s, err
}

func (s *server) fork(ctx context.Context, o *request, output io.Writer, limits proc.Limits) (proc.Result, error) {
	var failure error
	ended, err := s.Fork(ctx, func(variable string) (path string) {
		key, value, _ := strings.Cut(variable, "=")
		o.Env[key] = value
		path, failure = o.write()
		return path
	}, output, limits)
	return ended, errors.Join(failure, err)
}

// addLoading adds what happened before the fork to a trial's outcome, which then matches that of a new
// process.
func (s *server) addLoading(outcome *trial.Outcome) {
	outcome.Loaded, outcome.Skipped = slices.Concat(outcome.Loaded, s.loading.Loaded), slices.Concat(outcome.Skipped, s.skipped)
	for m, n := range s.loading.Hits {
		outcome.Hits[m] += n
		outcome.Outside[m] += n
	}
}
