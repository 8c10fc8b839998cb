package sweep

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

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
	err := trial.Each(ctx, e.suites, func(ctx context.Context, s *suite) (err error) {
		first[s.index], err = e.firstBaseline(ctx, s)
		return e.explain(err, s)
	})
	if err != nil {
		return e.failed("baseline", err)
	}
	err = trial.Each(ctx, e.suites, func(ctx context.Context, s *suite) (err error) {
		s.ordinary = s.plainOnly || e.Cold && s.traits.Forks
		defer e.Executor.Discard(s.tempName())
		if counted[s.index], err = e.secondBaseline(ctx, s, first[s.index]); err != nil {
			return e.explain(err, s)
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

// baselineRun runs a whole suite with no mutant. A suite's baseline runs share one temporary folder,
// so that a test which is affected by what an earlier run left there shows up as flaky.
func (e *engine) baselineRun(ctx context.Context, s *suite, r request) (*trial.Outcome, error) {
	r.tempName, r.priority, r.Record = s.tempName(), s.index, r.Edit == trial.Woven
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
	again, err := e.baselineRun(ctx, s, request{ordinary: true, exclusive: true})
	if err != nil {
		return nil, err
	}
	if !again.Red() {
		return nil, flakyBaseline(first.Witness)
	}
	// It was red twice. Find out whether the weave is the cause, as it is for a test that counts allocations.
	var plain *trial.Outcome
	for run := range 2 {
		plain, err = e.baselineRun(ctx, s, request{Trial: trial.Trial{Edit: trial.Plain}, ordinary: true, exclusive: true})
		switch {
		case err != nil:
			return nil, err
		case plain.Red() && run == 0:
			return nil, redBaseline(plain)
		case plain.Red():
			return nil, flakyBaseline(plain.Witness)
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
			return nil, flakyBaseline(second.Witness)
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

func redBaseline(run *trial.Outcome) error {
	w := run.Witness
	return mutant.Invalidf(mutant.BaselineRed, "%s %s with no mutant", witnessName(w), cmp.Or(run.Fault, wentRed[w.Kind])).
		WithHint("%s", cmp.Or(run.Hint, "fix it"+orSkip(w))).WithOutput(w.Output)
}

func flakyBaseline(w *mutant.Witness) error {
	return mutant.Invalidf(mutant.BaselineFlaky, "%s %s in some runs and passes in others, with no mutant", witnessName(w), wentRed[w.Kind]).
		WithHint("fix it%s; if packages share a port or a database, pass -j 1", orSkip(w)).WithOutput(w.Output)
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

// orSkip returns the end of a hint that offers to skip the witness, or "" if it is not a named test.
func orSkip(w *mutant.Witness) string {
	top := w.TopLevel()
	if top == "" {
		return ""
	}
	return fmt.Sprintf(", or leave it out with --skip '^%s$'", regexp.QuoteMeta(top))
}
