package python

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/usage"
)

// noneCollected is the exit status of pytest when it finds no test.
const noneCollected = 5

var (
	badArgument   = regexp.MustCompile(`(?m)^(.*: error: (unrecognized arguments|argument )|ERROR: (file or directory not found|not found:|Wrong expression)).*`)
	missingModule = regexp.MustCompile(`No module named '([\w.]+)'`)
)

// judge gives an outcome its witness, if the run was red.
func (t *suite) judge(outcome *trial.Outcome, ended proc.Result, report *journal, run *lang.Run) error {
	_, stopped := lang.Stopped(ended)
	if !stopped && (ended.Code == 0 || ended.Code == noneCollected && len(report.Tests) == 0 && len(run.Mutants) == 0) {
		if len(report.Failures) > 0 {
			return mutant.Invalidf(mutant.ControlFailed, "%s exits with 0 although %s failed, so it cannot go red", t.name, cmp.Or(report.Failures[0].Test, "a test")).
				WithHint("something drops the exit status: look at conftest.py and the plugins").WithOutput(report.Failures[0].Text)
		}
		return nil
	}
	if complaint := badArgument.FindString(outcome.Output); complaint != "" && len(run.Mutants)+len(report.Tests) == 0 && len(t.RunnerArgs) > 0 {
		return usage.Errorf("%s does not take its arguments: %s", t.runner, complaint).WithHint("correct what follows --, or test_args under [python] in naysay.toml")
	}
	report.SetWitness(outcome, run, t, ended, func(w *mutant.Witness) {
		if last := report.Failures[len(report.Failures)-1]; last.Test != w.Test {
			w.Output += run.WithUserPaths(fmt.Sprintf("\nThere were %d failures in all, the last in %s.", len(report.Failures), last.Test))
		}
	})
	w := outcome.Witness
	w.Loading = strings.HasPrefix(w.Test, "unittest.loader._FailedTest")
	if missing := missingModule.FindStringSubmatch(w.Output + outcome.Output); missing != nil {
		outcome.Hint = fmt.Sprintf("%s lacks the module %s: install it there, or activate the project's virtual environment",
			t.python.Executable, missing[1])
	}
	return nil
}
