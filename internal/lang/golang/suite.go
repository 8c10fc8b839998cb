package golang

import (
	"cmp"
	"context"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/lang/golang/gotool"
	"github.com/naysay/naysay/internal/lang/golang/probe"
	"github.com/naysay/naysay/internal/lang/golang/probe/woven"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/usage"
)

// A suite is one package's tests.
type suite struct {
	stage  *stage
	pkg    *gotool.Package
	binary string
	// tests has the top-level tests' names, by their markers' numbers.
	tests []string
	// links has the packages in the binary.
	links map[string]bool
}

func (t *suite) Detector() string { return "tests" }
func (t *suite) Name() string     { return t.pkg.ImportPath }

// outputKept is how much of each end of a trial's output is kept.
const outputKept = 32 << 10

func (t *suite) Run(ctx context.Context, trial sweep.Trial) (*sweep.Outcome, error) {
	s := t.stage
	binary, overlay := t.binary, s.overlay
	if trial.Edit == sweep.Plain || trial.Edit == sweep.Corrupt {
		var err error
		if binary, overlay, err = t.plainRun(ctx, trial); err != nil {
			return nil, err
		}
	}
	switchPath := s.newPath("s")
	sw, err := probe.Create(switchPath, t.settings(trial))
	if err != nil {
		return nil, err
	}
	defer sw.Remove()

	flags := t.flags(trial)
	if len(trial.Mutants) == 0 && trial.Tests == nil && trial.Mirror == "" {
		log := s.newPath("l")
		flags = slices.Insert(flags, 0, "-test.testlogfile="+log)
		defer s.reads.take(log, t.pkg.Dir)
	}
	output, transcript := &proc.Capture{Keep: outputKept}, &transcript{}
	ended, err := s.Procs.Run(ctx, proc.Command{
		Args:   slices.Concat(s.Tool.Args.Exec, []string{binary}, flags),
		Dir:    s.inMirror(trial.Mirror, t.pkg.Dir),
		Env:    s.environment(trial, overlay, switchPath),
		Output: io.MultiWriter(output, transcript),
		Limits: trial.Limits,
	})
	_ = os.Remove(s.live + strconv.Itoa(ended.Pid)) // the link that woven.Attach left, if it got that far
	if err != nil {
		return nil, err
	}
	if trial.FailFast && ended.Code == 0 && len(transcript.failed) > 0 {
		// TestMain forgave a failure, so a test that was not run may yet go red.
		trial.FailFast = false
		return t.Run(ctx, trial)
	}
	reading, err := sw.Read()
	if err != nil {
		return nil, err
	}
	outcome := t.outcomeOf(reading)
	outcome.Output, outcome.Elapsed, outcome.PeakMemory = strings.ReplaceAll(output.String(), frame, ""), ended.Elapsed, ended.PeakMemory
	outcome.Passed, outcome.Skipped = transcript.census()
	if ended.Code != 0 || ended.Stopped != proc.NotStopped {
		if complaint := badFlag.FindString(outcome.Output); complaint != "" && len(trial.Mutants)+len(outcome.Tests) == 0 {
			return nil, usage.Errorf("the tests of %s do not take their arguments: %s", t.Name(), complaint)
		}
		outcome.Witness = t.witness(ended, transcript, reading, outcome.Output)
		outcome.Symptom = symptom(outcome.Witness, outcome.Output)
	}
	return outcome, nil
}

func (t *suite) settings(trial sweep.Trial) probe.Settings {
	settings := probe.Settings{Modes: slices.Clone(t.stage.modes), Tests: len(t.tests), Recording: trial.Record}
	for m, mode := range settings.Modes {
		if mode == woven.Watch && (!trial.Record || len(trial.Mutants) > 0) {
			settings.Modes[m] = woven.Idle
		}
	}
	for _, m := range trial.Mutants {
		settings.Modes[m] = woven.On
		if trial.Edit == sweep.WovenCrash {
			settings.Modes[m] = woven.Crash
		}
	}
	settings.CrashInTest = trial.Edit == sweep.WovenCrash && len(trial.Mutants) == 0
	return settings
}

var badFlag = regexp.MustCompile(`(?m)^(flag provided but not defined: |invalid (boolean )?value .* for (flag )?-|testing: invalid regexp).*`)

func (t *suite) outcomeOf(r *probe.Reading) *sweep.Outcome {
	outcome := &sweep.Outcome{Attached: r.Attached, CodeLoaded: r.CodeLoaded, Hits: r.Hits, Outside: r.Outside}
	outcome.Followers = slices.SortedFunc(maps.Keys(r.Follows), func(a, b int) int { return r.Follows[a] - r.Follows[b] })
	for i, test := range r.Tests {
		if test.State != woven.NotRun {
			outcome.Tests = append(outcome.Tests, sweep.Test{Name: t.tests[i], Skipped: test.State == woven.Skipped, Elapsed: test.Elapsed, Hits: test.Hits})
		}
	}
	// Tests run first, then fuzz targets, then examples: backwards by their initials.
	slices.SortStableFunc(outcome.Tests, func(a, b sweep.Test) int { return cmp.Compare(b.Name[0], a.Name[0]) })
	return outcome
}
