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
	if !ok || invalid.Reason == mutant.Interrupted || invalid.Reason == mutant.BudgetSpent {
		return err
	}
	// Several trials may run into the same failure at once.
	e.mu.Lock()
	defer e.mu.Unlock()
	if !slices.ContainsFunc(e.report.Controls, func(c mutant.Control) bool { return c.Name == control }) {
		e.report.Controls = append(e.report.Controls, mutant.Control{Name: control, Detail: invalid.Detail})
	}
	return err
}

// controlLoaded keeps "the probes are dead" from being reported as "nothing fired".
func (e *engine) controlLoaded() error {
	if !slices.Contains(e.build.Woven, true) {
		return nil // controlUnprobed stands in
	}
	if slices.ContainsFunc(e.suites, func(s *suite) bool { return s.codeLoaded }) {
		e.passed("code-loaded", "the tests loaded the woven code")
		return nil
	}
	if slices.ContainsFunc(e.suites, func(s *suite) bool { return s.blind }) {
		return nil // and here too
	}
	return e.failed("code-loaded", mutant.Invalidf(mutant.CodeNotLoaded, "the tests ran, but none loaded any of the code in scope").
		WithHint("check the patterns and build tags, and that a test imports or builds this code"))
}

// crashTries is the number of sites at which to force a crash. One is not
// enough, since a crash in a child that was expected to fail stays green.
const crashTries = 8

// controlRed shows that the tests can go red at all. A run that naysay itself
// stopped at a limit does not show that.
func (e *engine) controlRed(ctx context.Context) error {
	const name = "can-go-red"
	if e.caught.Load() {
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
			run, err := e.try(ctx, s, request{Trial: Trial{Mutants: crash, Edit: WovenCrash}, selection: s.complete(tests), alone: true})
			if err != nil {
				return err
			}
			if run.red() && !run.stopped() && (crash == nil || run.Hits[crash[0]] > 0) {
				e.passed(name, "no mutant failed a test, but a forced crash turned the tests red")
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
		noticed, err := e.noticesCorruption(ctx, c)
		if err != nil {
			return err
		}
		if !noticed {
			return e.failed(name, mutant.Invalidf(mutant.ControlFailed, "nothing went red when %s was corrupted, so its mutants prove nothing", c.File).
				WithHint("no test depends on that file's content, or it is read by an absolute path, which naysay cannot redirect"))
		}
	}
	if len(files) > 0 {
		e.passed(name, "corrupting each of the %d files whose survivors have no probe was noticed", len(files))
	}
	return nil
}

func (e *engine) noticesCorruption(ctx context.Context, c *candidate) (bool, error) {
	if complaint, err := e.stage.Viable(ctx, c.index, Corrupt); err != nil || complaint != "" {
		return true, err
	}
	for _, l := range c.legs {
		run, err := e.try(ctx, l.suite, request{Trial: Trial{Mutants: []int{c.index}, Edit: Corrupt, FailFast: true}, alone: true})
		if err != nil || run.red() {
			return true, err
		}
	}
	return false, nil
}
