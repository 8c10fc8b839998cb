package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/naysay/naysay/internal/mutant"
)

func (e *engine) passed(control, format string, args ...any) {
	e.report.Controls = append(e.report.Controls, mutant.Control{Name: control, Passed: true, Detail: fmt.Sprintf(format, args...)})
}

// failed records a control as failed, unless err only says that it was cut short.
func (e *engine) failed(control string, err error) error {
	invalid, ok := errors.AsType[*mutant.Invalid](err)
	if ok && invalid.Reason != mutant.Interrupted && invalid.Reason != mutant.BudgetSpent {
		e.report.Controls = append(e.report.Controls, mutant.Control{Name: control, Detail: invalid.Detail})
	}
	return err
}

// controlLoaded keeps "the probes are dead" from being reported as "nothing fired".
func (e *engine) controlLoaded() error {
	if !slices.Contains(e.build.Woven, true) {
		return nil // controlUnprobed stands in
	}
	if !slices.ContainsFunc(e.suites, func(s *suite) bool { return s.codeLoaded || s.blind }) {
		return e.failed("code-loaded", mutant.Invalidf(mutant.CodeNotLoaded, "the tests ran, but none loaded any of the code in scope").
			WithHint("check the patterns and build tags, and that a test imports or builds this code"))
	}
	e.passed("code-loaded", "the tests loaded the woven code")
	return nil
}

// crashTries is the number of sites at which to force a crash. One is not
// enough, since a crash in a child that was expected to fail stays green.
const crashTries = 8

// controlRed shows that the tests can go red at all.
func (e *engine) controlRed(ctx context.Context) error {
	const name = "can-go-red"
	if slices.ContainsFunc(e.mutants, func(m *mutant.Mutant) bool { return m.Status.For() }) {
		e.passed(name, "a confirmed kill shows that the tests can go red")
		return nil
	}
	fired := e.firedSites()
	var tries [][]int
	for i := range min(crashTries, len(fired)) {
		tries = append(tries, []int{fired[i*len(fired)/min(crashTries, len(fired))]})
	}
	for _, crash := range append(tries, nil) {
		for _, s := range e.suites {
			var tests selection
			if crash != nil {
				var fires bool
				if tests, fires = s.firing[crash[0]]; !fires {
					continue
				}
			}
			run, err := e.try(ctx, s, request{Trial: Trial{Mutants: crash, Edit: WovenCrash}, selection: s.complete(tests), owner: "crash", alone: true})
			if err != nil {
				return err
			}
			if run.red() && (crash == nil || run.Hits[crash[0]] > 0) {
				e.passed(name, "nothing was caught, but a forced crash turned the tests red")
				return nil
			}
		}
	}
	return e.failed(name, mutant.Invalidf(mutant.ControlFailed, "the tests stayed green even when naysay crashed them on purpose").
		WithHint("something drops their exit status: look at TestMain and at any -exec wrapper"))
}

// controlUnprobed does for survivors without a probe what a probe would: it
// shows that their file is part of what was tested.
func (e *engine) controlUnprobed(ctx context.Context) error {
	const name = "file-matters"
	files := map[string]bool{}
	for _, c := range e.unprobed {
		if c.Status != mutant.Survived || files[c.File] {
			continue
		}
		files[c.File] = true
		complaint, err := e.stage.Viable(ctx, c.index, Corrupt)
		if err != nil {
			return err
		}
		if complaint == "" {
			return e.failed(name, mutant.Invalidf(mutant.ControlFailed, "nothing went red when %s was corrupted, so its mutants prove nothing", c.File))
		}
	}
	if len(files) > 0 {
		e.passed(name, "corrupting each of the %d files whose survivors have no probe was noticed", len(files))
	}
	return nil
}

// controlStillGreen runs the witnesses once more, with no mutant. Had a mutant
// broken something that trials share, all later reds would look like kills.
func (e *engine) controlStillGreen(ctx context.Context) error {
	const name = "still-green"
	if !slices.ContainsFunc(e.suites, func(s *suite) bool { return len(s.witnesses) > 0 }) {
		return nil
	}
	err := e.eachSuite(ctx, func(ctx context.Context, s *suite) error {
		if len(s.witnesses) == 0 {
			return nil
		}
		witnesses := selection{}
		for _, tests := range s.witnesses {
			witnesses = witnesses.union(tests)
		}
		run, err := e.try(ctx, s, s.unmutated(witnesses, false))
		if err == nil && run.red() {
			run, err = e.try(ctx, s, s.unmutated(nil, true))
		}
		if err != nil || !run.red() {
			return err
		}
		return spoiled(run.Witness)
	})
	if err != nil {
		return e.failed(name, err)
	}
	e.passed(name, "after the last trial, every witness passed again with no mutant")
	return nil
}

func spoiled(w *mutant.Witness) error {
	return mutant.Invalidf(mutant.ControlFailed, "%s passed in the baseline, but now %s with no mutant", culprit(w), wentRed[w.Kind]).
		WithHint("it is flaky, or a mutant left something behind (a file, a row, a process); fix it%s", orSkip(w)).
		WithOutput(w.Output)
}
