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
	"github.com/naysay/naysay/internal/forge/specimen"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/workspace"
)

// A lab runs the user's commands, one on each worker at a time. The first error
// cancels all work: answers after it have no verdict, so each stage ends by checking err.
type lab struct {
	Options
	result      *Result
	ctx         context.Context
	cancel      context.CancelCauseFunc
	executor    *trial.Executor
	workers     []*worker
	runs, spent atomic.Int64
	pool        pool
}

// A worker is what forge keeps for each of the executor's workers.
type worker struct {
	workspace.Workspace
	// dir holds the specimens that the worker lays out, and places has each by its name.
	dir    string
	places map[string]*specimen.Place
}

func newLab(ctx context.Context, options Options, result *Result) *lab {
	template := &workspace.Template{Root: options.Dir, Scratch: options.Scratch, Procs: options.Procs}
	l := &lab{Options: options, result: result, executor: trial.NewExecutor(template, string(options.Scratch), options.Workers)}
	l.ctx, l.cancel = context.WithCancelCause(ctx)
	for i := range l.executor.Workers() {
		dir := filepath.Join(string(options.Scratch), strconv.Itoa(i))
		w := &worker{Workspace: template.InPlace(), dir: filepath.Join(dir, "in"), places: map[string]*specimen.Place{}}
		w.TempDir = filepath.Join(dir, "tmp")
		l.check(w.Reset())
		l.workers = append(l.workers, w)
	}
	return l
}

// err returns what ended the run, or nil while it goes on.
func (l *lab) err() error { return context.Cause(l.ctx) }

// check ends the run if there is an error, and reports whether there is none.
func (l *lab) check(err error) bool {
	if err != nil {
		l.cancel(err)
	}
	return err == nil
}

func (l *lab) abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(l.Dir, path)
}

// withWorker waits for a free worker and calls work with it, unless the run has ended.
func (l *lab) withWorker(work func(*worker)) {
	l.check(l.executor.WithWorker(l.ctx, 0, func(w *trial.Worker) error {
		work(l.workers[w.Index])
		return nil
	}))
}

// lay puts a specimen in a worker's folder, under its own name, and returns its path.
func (l *lab) lay(r *worker, s *specimen.Specimen) string {
	if r.places[s.Name] == nil {
		r.places[s.Name] = &specimen.Place{In: l.Scratch, Path: filepath.Join(r.dir, s.Name)}
	}
	l.check(r.places[s.Name].Lay(s))
	return r.places[s.Name].Path
}

// judge runs the verifier on a fixture. stdout, which may be nil, gets the verifier's standard output.
func (l *lab) judge(r *worker, f detector.Fixture, limits proc.Limits, stdout io.Writer) detector.Answer {
	answer, err := l.Verifier.Ask(l.ctx, detector.Setting{Dir: l.Dir, Limits: limits, Workspace: r.Workspace, Stdout: stdout}, f)
	if start, ok := errors.AsType[*detector.StartError](err); ok {
		err = mutant.Invalidf(mutant.ToolFailed, "%v", start).WithHint("%s", cmp.Or(start.Hint, "install it, or correct the command"))
	}
	l.check(err)
	l.runs.Add(1)
	l.spent.Add(int64(answer.Ended.Elapsed))
	// Empty the temporary folder, or the files that a verifier unpacks there would pile up.
	left, _ := os.ReadDir(r.TempDir)
	for _, entry := range left {
		_ = l.Scratch.Remove(filepath.Join(r.TempDir, entry.Name()))
	}
	return answer
}

// each calls work for every index below n, on all workers, and shows the progress of a phase.
func (l *lab) each(phase string, n int, work func(i int)) { l.eachOf(phase, 0, n, n, work) }

// eachOf is like each, for one batch of n items in a phase that has total items, of which before are done.
func (l *lab) eachOf(phase string, before, n, total int, work func(i int)) {
	if before == 0 {
		l.Progress.Phase(phase)
	}
	var next, done atomic.Int64
	var group sync.WaitGroup
	// One more goroutine than there are workers, so that the next tamper is ready when a worker is free.
	for range min(n, l.Workers+1) {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < n && l.err() == nil; i = int(next.Add(1)) - 1 {
				work(i)
				finished := before + int(done.Add(1))
				l.Progress.Advance(float64(finished)/float64(total), finished, total)
			}
		})
	}
	group.Wait()
}
