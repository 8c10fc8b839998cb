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

// baseline runs every suite twice with probes on: first the ordinary way, then
// in a mirror or a fork, and taking a census. Those are used only for suites
// that behave the same there.
func (e *engine) baseline(ctx context.Context) error {
	if len(e.build.Suites) == 0 {
		return mutant.Invalidf(mutant.NoTests, "no test reaches the code in scope").
			WithHint("write a test; until then every refusal is untested")
	}
	for i, s := range e.build.Suites {
		e.suites = append(e.suites, &suite{
			Suite: s, traits: s.Traits(), index: i, loaded: map[string]bool{},
			needs: map[int]selection{}, controls: map[string]func() (*mutant.Witness, error){}, lessons: map[int]func() error{},
		})
	}
	first, census := make([]*trial.Outcome, len(e.suites)), make([]*trial.Outcome, len(e.suites))
	err := trial.Each(ctx, e.suites, func(ctx context.Context, s *suite) (err error) {
		first[s.index], err = e.firstBaseline(ctx, s)
		return err
	})
	if err != nil {
		return e.failed("baseline", err)
	}
	// A tree that is too large, or that we cannot read whole, is not mirrored.
	unmirrored := e.Executor.CheckMirror(trial.Woven)
	err = trial.Each(ctx, e.suites, func(ctx context.Context, s *suite) (err error) {
		s.ordinary = unmirrored != nil || s.plain || e.Cold && s.traits.Forks
		census[s.index], err = e.secondBaseline(ctx, s, first[s.index])
		e.Executor.Discard(s.folder())
		return err
	})
	if err != nil {
		return e.failed("baseline", err)
	}
	return e.countTests(census)
}

// baselineRun runs a whole suite with no mutant. All such runs of a suite share
// a temporary folder, so that a test which counts its runs there is seen to.
func (e *engine) baselineRun(ctx context.Context, s *suite, r request) (*trial.Outcome, error) {
	r.folder, r.priority, r.Record = s.folder(), s.index, r.Edit == trial.Woven
	result, err := e.try(ctx, s, r)
	return result.Outcome, err
}

// firstBaseline returns a green run made the ordinary way.
func (e *engine) firstBaseline(ctx context.Context, s *suite) (*trial.Outcome, error) {
	first, err := e.baselineRun(ctx, s, request{ordinary: true})
	if err != nil || !first.Red() {
		return first, err
	}
	again, err := e.baselineRun(ctx, s, request{ordinary: true, alone: true})
	if err != nil {
		return nil, err
	}
	if !again.Red() {
		return nil, flakyBaseline(first.Witness)
	}
	// Is it the tests, or our weave? A test may count allocations, say.
	var plain *trial.Outcome
	for run := range 2 {
		plain, err = e.baselineRun(ctx, s, request{Trial: trial.Trial{Edit: trial.Plain}, ordinary: true, alone: true})
		switch {
		case err != nil:
			return nil, err
		case plain.Red() && run == 0:
			return nil, redBaseline(plain)
		case plain.Red():
			return nil, flakyBaseline(plain.Witness)
		}
	}
	s.plain, s.blind = true, first.Witness.Kind != mutant.Assertion || len(first.Loaded) == 0
	// The red run says what fired, but it may have ended early, so not how long the tests take.
	s.learnTests(first)
	s.learnFiring(first, again)
	return plain, nil
}

// secondBaseline returns the run that took the census.
func (e *engine) secondBaseline(ctx context.Context, s *suite, first *trial.Outcome) (*trial.Outcome, error) {
	if !s.plain {
		s.learnTests(first)
	}
	census := request{Trial: trial.Trial{Edit: s.edit(), PerTestResults: true}}
	second, err := e.baselineRun(ctx, s, census)
	if err != nil {
		return nil, err
	}
	s.learnFiring(first)
	if !second.Red() {
		s.learnFiring(second)
		if covers(second, first) {
			s.learnCosts(first, second)
		} else {
			s.ordinary = true
			s.learnCosts(first)
		}
		return second, nil
	}
	// The red is excused only if the mirror or the census is shown to cause
	// it: green twice more the ordinary way, and then red again this way.
	census.alone = true
	ordinary := request{Trial: trial.Trial{Edit: s.edit()}, ordinary: true, alone: true}
	for _, r := range []request{ordinary, ordinary, census} {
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
	second, err = e.baselineRun(ctx, s, census)
	s.learnCosts(first)
	if err == nil {
		err = e.tryPlainMirror(ctx, s, second)
	}
	return second, err
}

// covers reports whether a run in a mirror did all that the ordinary run did.
// A test that finds no file outside the tree may pass by doing less.
func covers(mirrored, ordinary *trial.Outcome) bool {
	for m := range ordinary.Hits {
		if mirrored.Hits[m] == 0 {
			return false
		}
	}
	return slices.EqualFunc(mirrored.Tests, ordinary.Tests, func(a, b trial.Test) bool {
		// That another test still fires it is not enough: this may be the one that notices.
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
	return mutant.Invalidf(mutant.BaselineRed, "%s %s with no mutant", culprit(w), cmp.Or(run.Fault, wentRed[w.Kind])).
		WithHint("%s", cmp.Or(run.Hint, "fix it"+orSkip(w))).WithOutput(w.Output)
}

func flakyBaseline(w *mutant.Witness) error {
	return mutant.Invalidf(mutant.BaselineFlaky, "%s %s in some runs and passes in others, with no mutant", culprit(w), wentRed[w.Kind]).
		WithHint("fix it%s; if packages share a port or a database, pass -j 1", orSkip(w)).WithOutput(w.Output)
}

var wentRed = map[mutant.Failure]string{
	mutant.Assertion: "fails", mutant.Crash: "crashes", mutant.Hang: "runs out of time", mutant.Memory: "runs out of memory",
}

func culprit(w *mutant.Witness) string {
	if w.Test == "" {
		return w.Suite
	}
	return fmt.Sprintf("%s (in %s)", strings.ReplaceAll(w.Test, "\n", `\n`), w.Suite)
}

func orSkip(w *mutant.Witness) string {
	top := w.TopLevel()
	if top == "" {
		return ""
	}
	return fmt.Sprintf(", or leave it out with --skip '^%s$'", regexp.QuoteMeta(top))
}
