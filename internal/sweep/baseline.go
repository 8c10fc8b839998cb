package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// baseline runs every suite twice with no mutant and with the probes recording. The first run is the
// ordinary way. The second is in a mirror or a fork, and collects per-test results. Later trials use
// mirrors and forks only if both runs behaved alike.
func (e *engine) baseline(ctx context.Context) error {
	if len(e.build.Suites) == 0 {
		return mutant.Invalidf(mutant.NoTests, "no test reaches the code in scope").
			WithHint("write a test; until then every refusal is untested")
	}
	for i, s := range e.build.Suites {
		e.suites = append(e.suites, &suite{Suite: s, traits: s.Traits(), index: i, loaded: map[string]bool{}, needs: map[int]selection{}})
	}
	first, counted := make([]*trial.Outcome, len(e.suites)), make([]*trial.Outcome, len(e.suites))
	err := e.eachBaseline(ctx, 0, func(ctx context.Context, s *suite) (err error) {
		first[s.index], err = e.firstBaseline(ctx, s)
		return e.explainOther(err, s)
	})
	if err != nil {
		return e.failed("baseline", err)
	}
	err = e.eachBaseline(ctx, 1, func(ctx context.Context, s *suite) (err error) {
		s.ordinary = s.plainOnly || e.Cold && s.traits.Forks
		defer e.Executor.Discard(s.tempName())
		if counted[s.index], err = e.secondBaseline(ctx, s, first[s.index]); err != nil {
			return e.explainOther(err, s)
		}
		if err := e.keepOutOfProject(ctx, s, counted[s.index]); err != nil {
			return err
		}
		return e.checkSkips(ctx, s, counted[s.index])
	})
	if err != nil {
		return e.failed("baseline", err)
	}
	return e.countTests(counted)
}

// eachBaseline does one of the baseline's two rounds for every suite. A red suite does not stop the others, so that one
// hint can cover all failing tests. Any other error does stop them, and is returned in place of a hint that would be
// incomplete.
func (e *engine) eachBaseline(ctx context.Context, round int, work func(context.Context, *suite) error) error {
	reds := make([]*redSuite, len(e.suites))
	var done atomic.Int64
	err := trial.Each(ctx, e.suites, func(ctx context.Context, s *suite) error {
		err := work(ctx, s)
		if red, ok := errors.AsType[*redSuite](err); ok {
			reds[s.index], err = red, e.findAllFailing(ctx, s, red)
		}
		e.Progress.Advance((float64(round)+float64(done.Add(1))/float64(len(e.suites)))/2, 0, 0)
		return err
	})
	if reds = slices.DeleteFunc(reds, func(r *redSuite) bool { return r == nil }); len(reds) > 0 && err == nil && ctx.Err() == nil {
		return e.refuseReds(reds)
	}
	return err
}

// explainOther is explain for any error but a red suite's, which is explained together with the other suites'.
func (e *engine) explainOther(err error, s *suite) error {
	if _, red := errors.AsType[*redSuite](err); red {
		return err
	}
	return e.explain(err, s)
}

// baselineRun runs a whole suite with no mutant. A suite's baseline runs share one temporary folder,
// so that a test which is affected by what an earlier run left there shows up as flaky.
func (e *engine) baselineRun(ctx context.Context, s *suite, r request) (*trial.Outcome, error) {
	r.tempName, r.priority, r.Record = s.tempName(), s.index, r.Edit == trial.Woven
	var stop func()
	r.OnStart, stop = e.watchSlow(s, usualPace)
	defer stop()
	result, err := e.try(ctx, s, r)
	return result.Outcome, err
}

// firstBaseline runs a suite the ordinary way, and returns a green run. If the suite is green only
// without the weave, it is marked plainOnly.
func (e *engine) firstBaseline(ctx context.Context, s *suite) (*trial.Outcome, error) {
	first, err := e.baselineRun(ctx, s, request{ordinary: true})
	if err == nil && !s.traits.Mirrored && needsMirror(first) {
		s.traits.Mirrored = true
		e.blocked.forget(s)
		e.Executor.Discard(s.tempName())
		return e.firstBaseline(ctx, s)
	}
	if err != nil || !first.Red() {
		return first, err
	}
	// The user's limit is meant to end the wait, so a run that has passed it is not repeated.
	if first.Hung() && e.Timeout > 0 {
		return nil, &redSuite{suite: s, run: first}
	}
	again, err := e.baselineRun(ctx, s, request{ordinary: true, exclusive: true})
	if err != nil {
		return nil, err
	}
	if !again.Red() {
		return nil, &redSuite{suite: s, run: first, flaky: true}
	}
	// It was red twice. Find out whether the weave is the cause, as it is for a test that counts allocations.
	var plain *trial.Outcome
	for run := range 2 {
		plain, err = e.baselineRun(ctx, s, request{Trial: trial.Trial{Edit: trial.Plain}, ordinary: true, exclusive: true})
		switch {
		case err != nil:
			return nil, err
		case plain.Red() && run == 0:
			// Only a woven run is sure to say which test crashed.
			plain.Failed = append(plain.Failed, first.Failed...)
			return nil, &redSuite{suite: s, run: plain}
		case plain.Red():
			return nil, &redSuite{suite: s, run: plain, flaky: true}
		}
	}
	s.plainOnly, s.noProbes = true, first.Witness.Kind != mutant.Assertion || len(first.Loaded) == 0
	// The red runs show what fires, but may have ended early, so the times are taken from the plain runs.
	s.learnTests(first)
	s.learnFiring(first, again)
	return plain, nil
}

// secondBaseline runs a suite the way later trials will, and marks it ordinary if it behaves
// differently. It returns a run that has per-test results.
func (e *engine) secondBaseline(ctx context.Context, s *suite, first *trial.Outcome) (*trial.Outcome, error) {
	if !s.plainOnly {
		s.learnTests(first)
	}
	counting := request{Trial: trial.Trial{Edit: s.edit(), PerTestResults: true}}
	second, err := e.baselineRun(ctx, s, counting)
	if err != nil {
		return nil, err
	}
	s.learnFiring(first)
	if !second.Red() {
		s.learnFiring(second)
		if covers(second, first) {
			s.learnCosts(first, second)
		} else {
			s.ordinary, s.doesLessInMirror = true, true
			s.learnCosts(first)
		}
		return second, nil
	}
	// Either the suite is flaky, or it cannot bear the mirror or the collecting of per-test results.
	// It is the latter only if two more ordinary runs are green, and another like this one is red.
	counting.exclusive = true
	ordinary := request{Trial: trial.Trial{Edit: s.edit()}, ordinary: true, exclusive: true}
	for _, r := range []request{ordinary, ordinary, counting} {
		run, err := e.baselineRun(ctx, s, r)
		if err != nil {
			return nil, err
		}
		if run.Red() != r.PerTestResults {
			return nil, &redSuite{suite: s, run: second, flaky: true}
		}
		if !run.Red() {
			s.learnFiring(run)
		}
	}
	s.ordinary = true
	second, err = e.baselineRun(ctx, s, counting)
	s.learnCosts(first)
	if err == nil {
		err = e.tryPlainMirror(ctx, s, second)
	}
	return second, err
}

// covers reports whether a run in a mirror fired all that the ordinary run did, and skipped the same
// tests. A test that misses a file outside the project may pass in a mirror by doing less.
func covers(mirrored, ordinary *trial.Outcome) bool {
	for m := range ordinary.Hits {
		if mirrored.Hits[m] == 0 {
			return false
		}
	}
	return slices.EqualFunc(mirrored.Tests, ordinary.Tests, func(a, b trial.Test) bool {
		// Compare test by test. This may be the only one of those that fire the mutant which would catch it.
		for m := range b.Hits {
			if a.Hits[m] == 0 && mirrored.Outside[m] == 0 {
				return false
			}
		}
		return a.Name == b.Name && a.Skipped == b.Skipped
	})
}

// wentRed has the words for each way of failing.
var wentRed = map[mutant.Failure]string{
	mutant.Assertion: "fails", mutant.Crash: "crashes", mutant.Hang: "runs out of time", mutant.Memory: "runs out of memory",
}

// witnessName names a witness in a message.
func witnessName(w *mutant.Witness) string {
	if w.Test == "" {
		return w.Suite
	}
	return fmt.Sprintf("%s (in %s)", strings.ReplaceAll(w.Test, "\n", `\n`), w.Suite)
}
