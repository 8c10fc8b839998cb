package sweep

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/naysay/naysay/internal/mutant"
)

// A test is shaky once it has been red for no reason: without a mutant, or in
// a run that did not repeat. Among thousands of trials it will be red twice
// running by chance, so its kills, even the earlier ones, need more proof.
const (
	// A selection is steady if no more than one of so many runs with no mutant is red.
	steadyRuns = 8
	// extraReds is how often a shaky test's kill must repeat, on top of the usual.
	extraReds = 4
)

// A kill is what a candidate's verdict rests on.
type kill struct {
	leg       *leg
	tests     selection
	rechecked bool
	// testFailed is that of the run's outcome.
	testFailed bool
}

func (s *suite) doubt(w *mutant.Witness) {
	if test, ok := s.testOf(w); ok {
		s.shaky.LoadOrStore(test, false)
	}
}

// blame is doubt of a test that was red with no mutant.
func (s *suite) blame(w *mutant.Witness) {
	if test, ok := s.testOf(w); ok {
		s.shaky.Store(test, true)
	}
}

func (s *suite) blames(w *mutant.Witness) bool {
	test, ok := s.testOf(w)
	blamed, _ := s.shaky.Load(test)
	return ok && blamed == true
}

func (s *suite) doubts(w *mutant.Witness) bool {
	test, ok := s.testOf(w)
	_, shaky := s.shaky.Load(test)
	return ok && shaky
}

// steady runs a selection alone with no mutant, again and again. It is an error
// if that is red every time, or if the whole suite is not steady.
func (e *engine) steady(ctx context.Context, s *suite, tests selection) (bool, error) {
	var reds []*mutant.Witness
	for range steadyRuns {
		run, err := e.try(ctx, s, s.controlRequest(tests, true))
		if err != nil {
			return false, err
		}
		if run.Red() {
			s.blame(run.Witness)
			reds = append(reds, run.Witness)
		}
		if len(reds) > 1 && run.Stopped() {
			return false, e.failed(StillGreen, spoiled(run.Witness)) // more would only cost time
		}
	}
	switch {
	case len(reds) == steadyRuns:
		return false, e.failed(StillGreen, spoiled(reds[0]))
	case len(reds) > 1 && tests == nil:
		return false, e.failed(StillGreen, flakyBaseline(reds[0]))
	}
	return len(reds) <= 1, nil
}

// recheck judges again each mutant whose kill a shaky test cannot bear out.
func (e *engine) recheck(ctx context.Context, all []*candidate) error {
	var verdicts sync.Map // of func() (bool, error), by suite and selection
	for {
		checks, checkCtx := errgroup.WithContext(ctx)
		for _, c := range all {
			if c.kill == nil || c.kill.rechecked || c.Status != mutant.Caught || !c.kill.leg.doubts(c.Witness) {
				continue
			}
			l, tests := c.kill.leg, c.kill.tests
			steady, _ := verdicts.LoadOrStore(l.folder()+l.key(tests), sync.OnceValues(func() (bool, error) { return e.steady(ctx, l.suite, tests) }))
			checks.Go(func() error { return e.recheckKill(checkCtx, c, steady.(func() (bool, error))) })
		}
		if err := checks.Wait(); err != nil {
			return err
		}
		var reopened []*candidate
		for _, c := range all {
			if c.Status == "" {
				reopened = append(reopened, c)
			}
		}
		if len(reopened) == 0 {
			return nil
		}
		if err := e.judge(ctx, reopened); err != nil {
			return err
		}
	}
}

func (e *engine) recheckKill(ctx context.Context, c *candidate, steady func() (bool, error)) error {
	l, tests := c.kill.leg, c.kill.tests
	c.kill.rechecked = true
	holds, err := steady()
	for i := 0; i < extraReds && holds && err == nil; i++ {
		var run result
		if run, err = e.tryMutant(ctx, l, request{selection: tests, alone: true}); err == nil && !run.Red() {
			holds, c.flaky = false, c.Witness
		}
		e.renewFolder(c)
	}
	if err != nil || holds {
		return err
	}
	e.reopen(c)
	return nil
}

// reopen takes a kill back. Only the whole suite can make it again.
func (e *engine) reopen(c *candidate) {
	l := c.kill.leg
	c.Verdict, c.verdict, c.kill = mutant.Verdict{}, mutant.Verdict{}, nil
	e.mutants[c.index].Verdict = mutant.Verdict{}
	l.steps, l.whole, l.thorough = []selection{nil}, false, true
	e.advance(0, -1)
}
