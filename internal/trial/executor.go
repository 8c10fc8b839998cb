package trial

import (
	"cmp"
	"context"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/naysay/naysay/internal/sandbox"
	"github.com/naysay/naysay/internal/workspace"
)

// An Executor runs trials on a fixed number of workers. Its methods may be called from many goroutines.
type Executor struct {
	// Tracer, if set, gives each outcome its footprint. Set it before the first trial.
	Tracer Tracer

	pool     pool
	template *workspace.Template
	// temp holds the trials' temporary folders, which pass from worker to worker.
	temp string
	runs atomic.Int64
	// warmCollides is set once a warm process has used something that other workers can use too.
	warmCollides atomic.Bool
}

// A Worker runs one trial at a time, in workspaces that no other worker uses.
type Worker struct {
	// Index tells the workers apart. It counts from 0.
	Index int
	// Box contains the worker's processes.
	Box *sandbox.Box

	executor *Executor
	// mirrors has the woven mirror under true and the plain one under false. Each is made on first use.
	mirrors map[bool]workspace.Workspace
	// warm is the workspace for Warm trials. It has a box of its own, so that the processes which stay there cannot
	// collide with the worker's other trials.
	warm workspace.Workspace
	// The pool sets these when it hands the worker out: the number of that
	// turn, and whether all other workers were idle at that moment.
	turn         int
	startedAlone bool
}

// A Request is a trial, and how to schedule and place it. The executor fills in the trial's Workspace.
type Request struct {
	Trial
	// Exclusive makes the trial run alone, so that no other can be the cause of its result.
	Exclusive bool
	// Priority orders the waiting trials, lowest first.
	Priority int
	// InPlace runs the trial at the project's own path, and not in a mirror.
	InPlace bool
	// TempName names a temporary folder, which all trials that give this name share until
	// [Executor.Discard] removes it. Without a name, the trial gets an empty folder of its own.
	TempName string
}

// earlyBoxes is how many workers have their box set up at once, while the caller builds. The others wait until
// they are needed.
const earlyBoxes = 4

// NewExecutor returns an executor with at least one worker. The workers' folders
// are in dir, an empty folder in the template's Scratch.
func NewExecutor(template *workspace.Template, dir string, workers int) *Executor {
	x := &Executor{pool: pool{size: max(1, workers)}, template: template, temp: filepath.Join(template.Scratch.Shared(), filepath.Base(dir))}
	for i := range x.pool.size {
		box := template.Sandbox.NewBox(filepath.Join(dir, strconv.Itoa(i)))
		x.pool.free = append(x.pool.free, &Worker{Index: i, Box: box, executor: x, mirrors: map[bool]workspace.Workspace{}})
		// The pool hands out the last worker first. An error comes up again when the box is used.
		if i >= x.pool.size-earlyBoxes {
			go box.Ready()
		}
	}
	return x
}

// Sandbox returns the sandbox that contains the trials.
func (x *Executor) Sandbox() *sandbox.Sandbox { return x.template.Sandbox }

// Workers returns how many trials can run at once.
func (x *Executor) Workers() int { return x.pool.size }

// Runs returns how many trials have been started.
func (x *Executor) Runs() int { return int(x.runs.Load()) }

// Run waits for a worker and runs a trial on it. alone reports whether no
// other trial ran at the same time, which a shared trial may also find.
func (x *Executor) Run(ctx context.Context, s Suite, r Request) (outcome *Outcome, alone bool, err error) {
	w, err := x.pool.acquire(ctx, r.Exclusive, r.Priority)
	if err != nil {
		return nil, false, err
	}
	outcome, err = w.Run(ctx, s, r)
	return outcome, x.pool.release(w), err
}

// WithWorker waits for a worker as a shared trial does, and holds it while work
// runs. It is for a series of trials, or for other work that needs a processor.
func (x *Executor) WithWorker(ctx context.Context, priority int, work func(*Worker) error) error {
	w, err := x.pool.acquire(ctx, false, priority)
	if err != nil {
		return err
	}
	defer x.pool.release(w)
	return work(w)
}

// TempDir returns the path of a named temporary folder.
func (x *Executor) TempDir(tempName string) string { return filepath.Join(x.temp, tempName) }

// Discard removes a named temporary folder. What cannot be removed now goes when naysay exits.
func (x *Executor) Discard(tempName string) {
	_ = x.template.Scratch.Remove(x.TempDir(tempName))
}

// Run runs a trial at once, in a freshly restored workspace. It ignores the request's Exclusive and Priority.
func (w *Worker) Run(ctx context.Context, s Suite, r Request) (_ *Outcome, err error) {
	x := w.executor
	if r.Warm {
		return w.runWarm(ctx, s, r.Trial)
	}
	if r.Workspace = x.template.InPlace(w.Box); !r.InPlace {
		if r.Workspace, err = w.Mirror(!r.Edit.IsPlain()); err != nil {
			return nil, err
		}
	}
	if err := r.Restore(); err != nil {
		return nil, err
	}
	if r.TempName == "" {
		r.TempName = "r" + strconv.Itoa(w.turn)
		defer x.Discard(r.TempName)
	}
	r.TempDir = x.TempDir(r.TempName)
	if err := x.template.Scratch.MkdirAll(r.TempDir); err != nil {
		return nil, err
	}
	x.runs.Add(1)
	outcome, err := s.Run(ctx, r.Trial)
	did, boxErr := w.Box.EndTrial(len(r.Mutants) > 0)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx) // an interrupted run looks red, but says nothing about the trial
	case boxErr != nil:
		return nil, boxErr
	case err != nil && len(r.Mutants) == 0:
		return nil, x.Sandbox().Explain(err, did.Blocked)
	case err != nil:
		return nil, err
	}
	outcome.Blocked = append(outcome.Blocked, did.Blocked...)
	if outcome.Isolated = outcome.Isolated || did.Isolated; x.Tracer != nil {
		outcome.Footprint = x.Tracer(s, r.Trial, did.Reads, outcome.Used)
	}
	return outcome, nil
}

func (w *Worker) runWarm(ctx context.Context, s Suite, tr Trial) (_ *Outcome, err error) {
	x := w.executor
	if x.warmCollides.Load() {
		return &Outcome{}, nil
	}
	if w.warm.Mirror == "" {
		if w.warm, err = x.template.NewMirror(x.Sandbox().NewBox(w.Box.Dir+"w"), "a", true); err != nil {
			return nil, err
		}
	}
	tr.Workspace = w.warm
	x.runs.Add(1)
	outcome, err := s.Run(ctx, tr)
	did, boxErr := w.warm.Box.EndTrial(true)
	if !did.Isolated {
		x.warmCollides.Store(true)
		w.warm.Box.Close()
	}
	return outcome, cmp.Or(context.Cause(ctx), boxErr, err)
}

// Mirror returns the worker's woven or plain mirror, which the caller must restore.
func (w *Worker) Mirror(woven bool) (ws workspace.Workspace, err error) {
	ws, made := w.mirrors[woven]
	if !made {
		if ws, err = w.executor.template.NewMirror(w.Box, string(rune('a'+len(w.mirrors))), woven); err == nil {
			w.mirrors[woven] = ws
		}
	}
	return ws, err
}

// Each calls work for all items at once. If several calls fail, it returns the
// error of the earliest item, so that the message does not depend on timing.
// A failure therefore cancels only the calls for later items.
func Each[T any](ctx context.Context, items []T, work func(context.Context, T) error) error {
	errs := make([]error, len(items))
	var group sync.WaitGroup
	for i, item := range items {
		own := ctx
		later, cancel := context.WithCancel(own)
		defer cancel()
		ctx = later
		group.Go(func() {
			if errs[i] = work(own, item); errs[i] != nil {
				cancel()
			}
		})
	}
	group.Wait()
	return cmp.Or(errs...)
}
