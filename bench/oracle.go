package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// batchSize is the number of mutants between trims of the build cache.
const batchSize = 50

// An oracle answers by the definition of a verdict: make the edit, run the tests, and see.
type oracle struct {
	*lab
	tests   harness
	workers []sandbox
	limits  limits
	memo    *memo
	scope   string // all that an answer depends on, besides the edit
}

// newOracle fails unless the unmutated tests are green in every worker's copy.
func newOracle(ctx context.Context, l *lab, lim limits) (*oracle, error) {
	o := &oracle{lab: l, tests: l.harness(), limits: lim}
	l.logf("baseline")
	for i := range l.bench.jobs {
		w, err := o.tests.prime(ctx, l.sandbox(fmt.Sprint("worker", i)), lim)
		if err != nil {
			return nil, err
		}
		o.workers = append(o.workers, w)
	}
	e, err := o.workers[0].baseline(ctx, lim, o.tests.uncachedRun())
	if err != nil {
		return nil, err
	}
	if lim.time == 0 {
		// Generous, since it must cover compiling on a busy machine.
		o.limits.time = 30*time.Second + 5*e.elapsed
	}
	l.cache.mark()
	l.logf("green in %.1f s; a mutant gets %.0f s", e.elapsed.Seconds(), o.limits.time.Seconds())

	toolchain, err := o.tests.toolchain(ctx, o.workers[0])
	if err != nil {
		return nil, err
	}
	// The toolchain stands for the program, whatever its path.
	args := o.tests.firstRun()
	args[0] = filepath.Base(args[0])
	o.scope = fmt.Sprintf("%s %q %q %d %d", l.source.digest(), toolchain, args, lim.time, lim.memory)
	o.memo, err = readMemo(filepath.Join(l.home, "memo.jsonl"))
	return o, err
}

// answers returns every answer so far for m, the first one first.
func (o *oracle) answers(m mutant) []answer { return o.memo.get(m.key(o.scope)) }

// answerAll gets a first answer for each mutant that has none, in parallel.
func (o *oracle) answerAll(ctx context.Context, mutants []mutant) error {
	var todo []mutant
	queued := map[string]bool{}
	for _, m := range mutants {
		if key := m.key(o.scope); !queued[key] && len(o.answers(m)) == 0 {
			queued[key] = true
			todo = append(todo, m)
		}
	}
	o.logf("%d mutants, %d to run", len(mutants), len(todo))

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var done atomic.Int64
	for batch := range slices.Chunk(todo, batchSize) {
		queue := make(chan mutant, len(batch))
		for _, m := range batch {
			queue <- m
		}
		close(queue)
		var wg sync.WaitGroup
		for _, w := range o.workers {
			wg.Go(func() {
				for m := range queue {
					a, err := o.try(ctx, w, m, o.tests.firstRun())
					if err != nil {
						cancel(err)
						return
					}
					o.logf("%d/%d %v: %s, %.1f s", done.Add(1), len(todo), m, a.Outcome, a.Seconds)
				}
			})
		}
		wg.Wait()
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		o.cache.trim()
	}
	return nil
}

// repeat runs m alone and uncached, until it has n repeats or has contradicted itself.
func (o *oracle) repeat(ctx context.Context, m mutant, n int) error {
	defer o.cache.trim()
	for len(o.answers(m)) <= n && consistent(o.answers(m)) {
		a, err := o.try(ctx, o.workers[0], m, o.tests.uncachedRun())
		if err != nil {
			return err
		}
		o.logf("again %v: %s, %.1f s", m, a.Outcome, a.Seconds)
	}
	return nil
}

// try runs the tests once with m, and memoises the answer.
func (o *oracle) try(ctx context.Context, w sandbox, m mutant, args []string) (answer, error) {
	e, err := w.runMutated(ctx, m, o.limits, args...)
	if err != nil {
		return answer{}, err
	}
	a := answer{Key: m.key(o.scope), Outcome: green, Seconds: e.elapsed.Seconds()}
	if e.ok() {
		return a, o.memo.add(a)
	}
	if e.code < 0 && e.stopped == "" {
		return answer{}, fmt.Errorf("%v: something else killed %s", m, o.tests.command())
	}
	a.Outcome, a.Stopped, a.Output = red, e.stopped, o.tests.excerpt(e.output)

	// The tests fail for a build error too.
	build, err := w.runMutated(ctx, m, limits{}, o.tests.compile(m.File)...)
	if err != nil {
		return answer{}, err
	}
	if !build.ok() {
		a.Outcome, a.Output = noBuild, o.tests.excerpt(build.output)
	}
	return a, o.memo.add(a)
}

// runMutated runs a command in a clean copy that has m's edit and no other.
func (s sandbox) runMutated(ctx context.Context, m mutant, lim limits, args ...string) (exit, error) {
	mutated, err := m.apply(s.lab.source)
	if err != nil {
		return exit{}, err
	}
	if err := s.reset(); err != nil {
		return exit{}, err
	}
	if err := s.edit(m.File, mutated); err != nil {
		return exit{}, err
	}
	return s.run(ctx, lim, args...)
}
