package javascript

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
)

var missingPackage = regexp.MustCompile(`Cannot find (?:module|package) '([^./'][^']*)'`)

// judge gives an outcome its witness, if the run was red.
func (t *suite) judge(outcome *trial.Outcome, ended proc.Result, report *journal, run *lang.Run) {
	_, stopped := lang.Stopped(ended)
	// Under `node --test`, a reported failure is red even if the file exits with 0.
	if !stopped && ended.Code == 0 && (t.runner.runner != nodeTest || len(report.Failures) == 0) {
		return
	}
	report.SetWitness(outcome, run, t, ended, func(w *mutant.Witness) {
		if w.Test = cmp.Or(w.Test, report.Unfinished); t.runner.runner != nodeTest {
			outcome.Output += w.Output + "\n"
		}
	})
	w := outcome.Witness
	// A failure outside any test is the whole file's, unless it is a hook's and names the tests that depend on that.
	ofFile := w.Test == "" && len(outcome.Failed) == 0 || slices.ContainsFunc(report.Failures, func(f hosted.Failure) bool { return f.Test == "" && f.Skip == "" })
	if missing := missingPackage.FindStringSubmatch(w.Output); missing != nil {
		outcome.Hint = fmt.Sprintf("the package %s is missing: install the project's dependencies, as with `npm ci`", missing[1])
	} else if w.Test == "" && ofFile && !t.together {
		outcome.Hint = "fix it; if it needs a build, name that as build under [javascript]"
	}
	if ofFile && !t.together {
		outcome.Failed = []string{t.name}
	}
}
