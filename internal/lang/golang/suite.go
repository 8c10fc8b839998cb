package golang

import (
	"cmp"
	"context"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/golang/gotool"
	"github.com/naysay/naysay/internal/lang/probe"
	"github.com/naysay/naysay/internal/lang/probe/woven"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/usage"
)

// A suite is one package's tests.
type suite struct {
	part   *part
	pkg    *gotool.Package
	binary string
	// tests has the top-level tests' names, by their markers' numbers.
	tests []string
	// links has the packages in the binary.
	links map[string]bool
	// mayLaunch reports whether the tests could run a mutant in another language.
	mayLaunch func(*mutant.Mutant) bool
	// mayBuild reports whether they could build and run a package that they do not link.
	mayBuild func() bool
	// opened is the set of the files that the baseline read.
	opened sync.Map
	warming

	// These are for the cache. wovenUnits count for every woven run, and plainUnits for every other. variables
	// is nil if the tests may read any.
	entries                entryProbes
	wovenUnits, plainUnits []string
	variables              []string
}

func (t *suite) Detector() string { return t.part.stage.Tests }
func (t *suite) Traits() trial.Traits {
	return trial.Traits{
		Warms: t.warms(), NoCoverage: !t.mayBuild(), Qualifies: true,
		Short: !slices.ContainsFunc(t.part.tool.Args.Test, func(arg string) bool { return strings.HasPrefix(arg, "-test.short") }),
	}
}
func (t *suite) Name() string { return t.pkg.ImportPath }

func (t *suite) Run(ctx context.Context, tr trial.Trial) (*trial.Outcome, error) {
	if tr.Warm {
		return t.runWarm(ctx, tr)
	}
	s := t.part
	binary, overlay := t.binary, s.overlay
	if tr.Edit.IsPlain() {
		var err error
		if binary, overlay, err = t.plainRun(ctx, tr); err != nil {
			return nil, err
		}
	}
	run, err := s.stage.Begin(tr, len(t.tests))
	if err != nil {
		return nil, err
	}
	defer run.End()
	s.addToolchain(run, overlay)

	flags := t.flags(tr)
	if len(tr.Mutants) == 0 && tr.Tests == nil && tr.Cold {
		log := run.NewPath("l")
		flags = slices.Insert(flags, 0, "-test.testlogfile="+log)
		defer t.noteOpened(log, tr.Workspace)
	}
	peek := run.Peek()
	tr.Started(func() string { return t.waitingFor(peek()) })
	output, transcript := &proc.Capture{Keep: lang.Kept}, &transcript{}
	ended, err := tr.Exec(ctx, proc.Command{
		Args:   slices.Concat(s.tool.Args.Exec, []string{binary}, flags),
		Dir:    tr.InMirror(t.pkg.Dir),
		Env:    slices.Concat(run.Environ(), t.part.tool.Environ),
		Output: io.MultiWriter(output, transcript),
		Limits: tr.Limits,
	})
	run.CleanUp(ended)
	if err != nil {
		return nil, err
	}
	if tr.FailFast && ended.Code == 0 && len(transcript.failed) > 0 {
		// A test failed, but TestMain exited with 0. The tests that fail-fast skipped could still go red, so run
		// them all.
		tr.FailFast = false
		run.End()
		return t.Run(ctx, tr)
	}
	outcome, reading, err := run.Read()
	if err != nil {
		return nil, err
	}
	outcome.Tests, outcome.Used = t.testsOf(reading), t.used(tr.Edit, run.Marked)
	outcome.Output, outcome.Elapsed, outcome.PeakMemory = strings.ReplaceAll(output.String(), frame, ""), ended.Elapsed, ended.PeakMemory
	outcome.Passed, outcome.Skipped = transcript.results()
	if ended.Code != 0 || ended.Stopped != proc.NotStopped {
		if complaint := badFlag.FindString(outcome.Output); complaint != "" && len(tr.Mutants)+len(outcome.Tests) == 0 {
			return nil, usage.Errorf("the tests of %s do not take their arguments: %s", t.Name(), complaint).
				WithHint("correct what follows --, or test_args in naysay.toml; `go help testflag` lists the flags")
		}
		outcome.Witness = t.witness(ended, transcript, reading, outcome.Output)
		outcome.Symptom, outcome.Failed = symptom(outcome.Witness, outcome.Output), t.allFailed(outcome.Witness, transcript, reading)
	}
	return outcome, nil
}

var badFlag = regexp.MustCompile(`(?m)^(flag provided but not defined: |invalid (boolean )?value .* for (flag )?-|testing: invalid regexp).*`)

func (t *suite) testsOf(r *probe.Reading) (tests []trial.Test) {
	for i, test := range r.Tests {
		if test.State != woven.NotRun {
			tests = append(tests, trial.Test{Name: t.tests[i], Skipped: test.State == woven.Skipped, Elapsed: test.Elapsed, Hits: test.Hits})
		}
	}
	// go test runs tests, then fuzz targets, then examples. That is the reverse order of their initials: T, F,
	// E.
	slices.SortStableFunc(tests, func(a, b trial.Test) int { return cmp.Compare(b.Name[0], a.Name[0]) })
	return tests
}
