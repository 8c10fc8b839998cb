package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
)

// An estimate is the oracle's wall time for a sweep's mutants, scaled up from samples.
type estimate struct {
	workers int
	// The mutants that naysay did not execute are sampled apart: they are all
	// green, so the oracle never stops early for them.
	executed, others stratum
	// stopped counts the runs that met a limit. They are in no mean, or the
	// choice of that limit would flatter naysay.
	stopped int
}

type stratum struct {
	mutants int
	seconds []float64
}

// total returns the time that one worker would take for all of the stratum.
func (s stratum) total() (seconds float64) {
	for _, run := range s.seconds {
		seconds += run / float64(len(s.seconds)) * float64(s.mutants)
	}
	return seconds
}

// wall returns the seconds for all mutants, and for the executed ones alone.
func (e *estimate) wall() (all, executed float64, err error) {
	for _, s := range []stratum{e.executed, e.others} {
		if s.mutants > 0 && len(s.seconds) == 0 {
			return 0, 0, errors.New("the oracle finished no run of its sample")
		}
	}
	return (e.executed.total() + e.others.total()) / float64(e.workers), e.executed.total() / float64(e.workers), nil
}

// add times n of the executed mutants, and a quarter as many of the others, on
// all workers at once. It neither reads nor writes the memo.
func (e *estimate) add(ctx context.Context, o *oracle, mutants []mutant, n int, seed uint64) error {
	executed := slices.DeleteFunc(slices.Clone(mutants), func(m mutant) bool { return !m.executed() })
	others := slices.DeleteFunc(slices.Clone(mutants), func(m mutant) bool { return m.executed() || m.Status == "excluded" })
	e.workers, e.executed.mutants, e.others.mutants = len(o.workers), len(executed), len(others)
	chosen := slices.Concat(sample(executed, n, seed), sample(others, (n+3)/4, seed))
	queue := make(chan mutant, len(chosen))
	for _, m := range chosen {
		queue <- m
	}
	close(queue)

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var mu sync.Mutex
	var wg sync.WaitGroup
	for _, w := range o.workers {
		wg.Go(func() {
			for m := range queue {
				run, err := o.timeOne(ctx, w, m)
				if err != nil {
					cancel(err)
					return
				}
				mu.Lock()
				e.record(m, run)
				mu.Unlock()
			}
		})
	}
	wg.Wait()
	return context.Cause(ctx)
}

func (e *estimate) record(m mutant, run exit) {
	switch {
	case run.stopped != "":
		e.stopped++
	case m.executed():
		e.executed.seconds = append(e.executed.seconds, run.elapsed.Seconds())
	default:
		e.others.seconds = append(e.others.seconds, run.elapsed.Seconds())
	}
}

// timeOne runs the tests with m, in a build that go cannot have kept from an earlier run.
func (o *oracle) timeOne(ctx context.Context, w sandbox, m mutant) (exit, error) {
	mutated, err := m.apply(o.source)
	if err != nil {
		return exit{}, err
	}
	if isGoSource(m.File) {
		mutated = append(mutated, freshCode()...)
	}
	if err := w.reset(); err != nil {
		return exit{}, err
	}
	if err := w.edit(m.File, mutated); err != nil {
		return exit{}, err
	}
	e, err := w.run(ctx, o.limits, o.tests.uncachedRun()...)
	if err == nil && e.code < 0 && e.stopped == "" {
		err = fmt.Errorf("%v: something else killed %s", m, o.tests.command())
	}
	return e, err
}
