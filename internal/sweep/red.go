package sweep

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/plural"
	"github.com/naysay/naysay/internal/trial"
)

// A redSuite is the error for a suite that fails with no mutant.
type redSuite struct {
	suite *suite
	run   *trial.Outcome
	flaky bool
	// failing has all of its tests that are known to fail.
	failing []string
	// passing has all the other tests, if whole is set: the suite was seen to be green without the failing ones.
	passing []string
	whole   bool
}

func (r *redSuite) Error() string {
	w := r.run.Witness
	if r.flaky {
		return fmt.Sprintf("%s %s in some runs and passes in others, with no mutant", witnessName(w), wentRed[w.Kind])
	}
	return fmt.Sprintf("%s %s with no mutant", witnessName(w), cmp.Or(r.run.Fault, wentRed[w.Kind]))
}

// mostRounds is how often a red suite is run again without the tests that have failed so far.
const mostRounds = 25

// findAllFailing runs a red suite without its failing tests until it is green. A crash, or a file that does not load,
// hides the failures that would have come after it.
func (e *engine) findAllFailing(ctx context.Context, s *suite, red *redSuite) (err error) {
	run, seen := red.run, map[string]bool{}
	for round := 0; run.Red(); round++ {
		before := len(red.failing)
		names := run.Failed
		if len(names) == 0 {
			names = []string{run.Witness.TopLevel()}
		}
		for _, name := range names {
			if name != "" && !seen[name] && !(name == run.Witness.TopLevel() && e.ranOutOnTheWay(run)) {
				red.failing, seen[name] = append(red.failing, name), true
			}
		}
		// A suite that is merely long would lose one good test in each round.
		if len(red.failing) == before || round == mostRounds || run.Hung() || red.flaky || slices.Contains(red.failing, s.Name()) {
			return nil
		}
		if run, err = e.baselineRun(ctx, s, request{Trial: trial.Trial{Without: red.failing, Record: true}, ordinary: true}); err != nil {
			return context.Cause(ctx) // any other error only ends the search
		}
	}
	red.whole = true
	for _, test := range run.Tests {
		red.passing = append(red.passing, test.Name)
	}
	return nil
}

// ranOutOnTheWay reports whether a run reached the user's time limit mostly in tests that ended. The test that was
// running then is not to blame.
func (e *engine) ranOutOnTheWay(run *trial.Outcome) bool {
	var spent time.Duration
	for _, test := range run.Tests {
		if test.Name != run.Witness.TopLevel() {
			spent += test.Elapsed
		}
	}
	return run.Hung() && e.Timeout > 0 && spent > e.Timeout/2
}

// refuseReds returns one error for all red suites. Its hint ends in the flag that leaves out all their failing tests.
func (e *engine) refuseReds(reds []*redSuite) error {
	var failing, patterns []string
	var suites []*suite
	for _, red := range reds {
		failing, patterns, suites = append(failing, red.failing...), append(patterns, red.patterns()...), append(suites, red.suite)
	}
	// A suite whose failure cannot be left out is the one that the user has to hear about.
	first := reds[max(0, slices.IndexFunc(reds, func(r *redSuite) bool { return len(r.failing) == 0 }))]
	reason, detail, advice, them := mutant.BaselineRed, first.Error(), first.run.Hint, "it"
	if others := len(failing) - min(1, len(first.failing)); others > 0 {
		detail, them = detail+fmt.Sprintf(", as %s", map[bool]string{true: "does 1 other test", false: "do " + plural.Count(others, "other test")}[others == 1]), "them"
	}
	switch {
	case first.flaky:
		reason, advice = mutant.BaselineFlaky, "fix "+them+"; if packages share a port or a database, pass -j 1"
	case first.run.Hung() && e.Timeout > 0:
		advice = "raise --timeout" + orShort(first.suite)
	}
	hint := cmp.Or(advice, "fix "+them)
	if len(failing) > 0 && len(first.failing) == 0 {
		hint += "; to leave the others out, pass " + e.skipFlag(patterns)
	} else if len(failing) > 0 {
		hint += map[bool]string{true: ";", false: ","}[advice != ""] + " or leave " + them + " out with " + e.skipFlag(patterns)
	}
	return e.explain(mutant.Invalidf(reason, "%s", detail).WithHint("%s", hint).WithOutput(first.run.Witness.Output), suites...)
}

func (e *engine) flakyBaseline(w *mutant.Witness) error {
	return mutant.Invalidf(mutant.BaselineFlaky, "%s", (&redSuite{run: &trial.Outcome{Witness: w}, flaky: true}).Error()).
		WithHint("if packages share a port or a database, pass -j 1; otherwise fix it%s", e.orSkip(w)).WithOutput(w.Output)
}

// orSkip returns the end of a hint that offers to skip the witness, or "" if it is not a named test.
func (e *engine) orSkip(w *mutant.Witness) string {
	if w.TopLevel() == "" {
		return ""
	}
	test := &redSuite{suite: &suite{}, failing: []string{w.TopLevel()}}
	if i := slices.IndexFunc(e.suites, func(s *suite) bool { return s.Name() == w.Suite }); i >= 0 {
		test.suite = e.suites[i]
	}
	return ", or leave it out with " + e.skipFlag(test.patterns())
}

func orShort(s *suite) string {
	if s.traits.Short {
		return ", or end the command with `-- -short` if the tests heed that"
	}
	return ""
}
