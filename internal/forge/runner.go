package forge

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/naysay/naysay/internal/detector"
	fileset "github.com/naysay/naysay/internal/forge/fileset"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/workspace"
)

// A runner runs the user's commands, one on each worker at a time. The first error cancels all work.
// Answers after that have no verdict, so each stage must end by checking err.
type runner struct {
	Options
	result      *Result
	ctx         context.Context
	cancel      context.CancelCauseFunc
	executor    *trial.Executor
	workers     []*worker
	runs, spent atomic.Int64
	pool        candidatePool
	// usual has what the sandbox blocks even for a valid input. It is set before any tamper is tried.
	usual []mutant.Blocked
}

// A worker is what forge keeps for each of the executor's workers.
type worker struct {
	workspace.Workspace
	// dir holds the worker's copies of the inputs, and places has the Place of each by its name.
	dir    string
	places map[string]*fileset.Place
}

func newRunner(ctx context.Context, options Options, result *Result) *runner {
	r := &runner{Options: options, result: result, executor: trial.NewExecutor(options.Template, string(options.Scratch), options.Workers)}
	r.ctx, r.cancel = context.WithCancelCause(ctx)
	r.workers = make([]*worker, r.executor.Workers())
	return r
}

// newWorker sets a worker up, at the user's own path or in a mirror.
func (r *runner) newWorker(of *trial.Worker) (w *worker, err error) {
	w = &worker{Workspace: r.Template.InPlace(of.Box), dir: filepath.Join(of.Box.Dir, "in"), places: map[string]*fileset.Place{}}
	if r.Mirrored {
		if w.Workspace, err = of.Mirror(false); err != nil {
			return nil, err
		}
	}
	w.TempDir = filepath.Join(of.Box.Dir, "tmp")
	return w, w.Reset()
}

// useMirrors moves all commands to mirrors. No worker may be busy.
func (r *runner) useMirrors() {
	r.Mirrored = true
	clear(r.workers)
}

// err returns what ended the run, or nil while it goes on.
func (r *runner) err() error { return context.Cause(r.ctx) }

// check ends the run if there is an error, and reports whether there is none.
func (r *runner) check(err error) bool {
	if err != nil {
		r.cancel(err)
	}
	return err == nil
}

func (r *runner) abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.Dir, path)
}

// withWorker waits for a free worker and calls work with it, unless the run has ended.
func (r *runner) withWorker(work func(*worker)) {
	r.check(r.executor.WithWorker(r.ctx, 0, func(w *trial.Worker) error {
		if r.workers[w.Index] == nil {
			made, err := r.newWorker(w)
			if err != nil {
				return err
			}
			r.workers[w.Index] = made
		}
		work(r.workers[w.Index])
		return nil
	}))
}

// put writes an input to a worker's folder, under its own name, and returns its path.
func (r *runner) put(w *worker, s *fileset.FileSet) string {
	if w.places[s.Name] == nil {
		w.places[s.Name] = &fileset.Place{In: r.Scratch, Path: filepath.Join(w.dir, s.Name)}
	}
	r.check(w.places[s.Name].Put(s))
	return w.places[s.Name].Path
}

// judge runs the verifier on a fixture. stdout, which may be nil, gets the verifier's standard output.
func (c *inputCase) judge(w *worker, f detector.Fixture, limits proc.Limits, stdout io.Writer) detector.Answer {
	r := c.runner
	answer, err := c.verifier.Ask(r.ctx, detector.Setting{Dir: w.InMirror(r.Dir), Limits: limits, Workspace: w.Workspace, Stdout: stdout}, f)
	if start, ok := errors.AsType[*detector.StartError](err); ok {
		err = mutant.Invalidf(mutant.ToolFailed, "%v", start).WithHint("%s", cmp.Or(start.Hint, "install it, or correct the command"))
	}
	r.check(err)
	r.runs.Add(1)
	r.spent.Add(int64(answer.Ended.Elapsed))
	// What a valid input leaves behind stays, as it would without the sandbox. Any other damage is undone.
	did, err := w.Box.EndTrial(false)
	if answer.Blocked = mutant.Besides(did.Blocked, r.usual); r.check(err) && len(answer.Blocked) > 0 {
		r.check(w.Restore())
	}
	// Empty the temporary folder, or the files that a verifier unpacks there would pile up.
	left, _ := os.ReadDir(w.TempDir)
	for _, entry := range left {
		_ = r.Scratch.Remove(filepath.Join(w.TempDir, entry.Name()))
	}
	return answer
}

// each calls work for every index below n, on all workers, and shows the progress of a phase.
func (r *runner) each(phase string, n int, work func(i int)) { r.eachOf(phase, 0, n, n, work) }

// eachOf is like each, for one batch of n items in a phase that has total items, of which before are done.
func (r *runner) eachOf(phase string, before, n, total int, work func(i int)) {
	if before == 0 {
		r.Progress.Phase(phase)
	}
	var next, done atomic.Int64
	var group sync.WaitGroup
	// One more goroutine than there are workers, so that the next tamper is ready when a worker is free.
	for range min(n, r.Workers+1) {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < n && r.err() == nil; i = int(next.Add(1)) - 1 {
				work(i)
				finished := before + int(done.Add(1))
				r.Progress.Advance(float64(finished)/float64(total), finished, total)
			}
		})
	}
	group.Wait()
}
