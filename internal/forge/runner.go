package forge

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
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
}

// A worker is what forge keeps for each of the executor's workers.
type worker struct {
	workspace.Workspace
	// dir holds the worker's copies of the inputs, and places has the Place of each by its name.
	dir    string
	places map[string]*fileset.Place
}

func newRunner(ctx context.Context, options Options, result *Result) *runner {
	template := &workspace.Template{Root: options.Dir, Scratch: options.Scratch, Procs: options.Procs}
	r := &runner{Options: options, result: result, executor: trial.NewExecutor(template, string(options.Scratch), options.Workers)}
	r.ctx, r.cancel = context.WithCancelCause(ctx)
	for i := range r.executor.Workers() {
		dir := filepath.Join(string(options.Scratch), strconv.Itoa(i))
		w := &worker{Workspace: template.InPlace(), dir: filepath.Join(dir, "in"), places: map[string]*fileset.Place{}}
		w.TempDir = filepath.Join(dir, "tmp")
		r.check(w.Reset())
		r.workers = append(r.workers, w)
	}
	return r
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
func (r *runner) judge(w *worker, f detector.Fixture, limits proc.Limits, stdout io.Writer) detector.Answer {
	answer, err := r.Verifier.Ask(r.ctx, detector.Setting{Dir: r.Dir, Limits: limits, Workspace: w.Workspace, Stdout: stdout}, f)
	if start, ok := errors.AsType[*detector.StartError](err); ok {
		err = mutant.Invalidf(mutant.ToolFailed, "%v", start).WithHint("%s", cmp.Or(start.Hint, "install it, or correct the command"))
	}
	r.check(err)
	r.runs.Add(1)
	r.spent.Add(int64(answer.Ended.Elapsed))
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
