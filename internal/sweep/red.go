package sweep

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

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
	for run, round := red.run, 0; run.Red() && err == nil; round++ {
		before := len(red.failing)
		names := run.Failed
		if len(names) == 0 {
			names = []string{run.Witness.TopLevel()}
		}
		for _, name := range names {
			if name != "" && !slices.Contains(red.failing, name) {
				red.failing = append(red.failing, name)
			}
		}
		// A suite that is merely long would lose one good test in each round.
		if len(red.failing) == before || round == mostRounds || run.Hung() || red.flaky || slices.Contains(red.failing, s.Name()) {
			break
		}
		if run, err = e.baselineRun(ctx, s, request{Trial: trial.Trial{Without: red.failing}, ordinary: true}); err != nil {
			return context.Cause(ctx) // any other error only ends the search
		}
	}
	return nil
}

// refuseReds returns one error for all red suites. Its hint ends in the flag that leaves out all their failing tests.
func (e *engine) refuseReds(reds []*redSuite) error {
	var failing []string
	var suites []*suite
	for _, red := range reds {
		failing, suites = append(failing, red.failing...), append(suites, red.suite)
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
		hint += "; to leave the others out, pass " + e.skipFlag(failing)
	} else if len(failing) > 0 {
		hint += map[bool]string{true: ";", false: ","}[advice != ""] + " or leave " + them + " out with " + e.skipFlag(failing)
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
	return ", or leave it out with " + e.skipFlag([]string{w.TopLevel()})
}

func orShort(s *suite) string {
	if s.traits.Short {
		return ", or end the command with `-- -short` if the tests heed that"
	}
	return ""
}

// fewCases is how many failing cases of one of pytest's functions a hint names. If there are more, it leaves out all.
const fewCases = 3

// skipFlag returns the flag that leaves out some tests, as well as those that are left out already.
func (e *engine) skipFlag(tests []string) string {
	function := func(test string) string {
		if name, _, hasCases := strings.Cut(test, "["); hasCases && strings.Contains(name, ".py::") {
			return name
		}
		return ""
	}
	cases := map[string]int{}
	for _, test := range tests {
		cases[function(test)]++
	}
	var patterns []string
	for _, test := range tests {
		pattern := regexp.QuoteMeta(test)
		if name := function(test); name != "" && cases[name] > fewCases {
			pattern = regexp.QuoteMeta(name) + `\[.*`
		}
		if pattern = strings.NewReplacer("\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(pattern); !slices.Contains(patterns, pattern) {
			patterns = append(patterns, pattern)
		}
	}
	all := strings.Join(patterns, "|")
	// Go's -skip takes a slash for the start of a subtest's name, except within brackets.
	if len(patterns) > 1 || strings.Contains(all, "/") {
		all = "(" + all + ")"
	}
	return "--skip '" + strings.ReplaceAll(strings.TrimPrefix(e.Skip+"|^"+all+"$", "|"), "'", `'\''`) + "'"
}
