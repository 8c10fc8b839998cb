package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// passed records a control as passed.
func (e *engine) passed(control, format string, args ...any) {
	e.report.Controls = append(e.report.Controls, mutant.Control{Name: control, Passed: true, Detail: fmt.Sprintf(format, args...)})
}

// failed records a control as failed and returns err. It records nothing if err is an interruption or
// a system error, since those say nothing about the control.
func (e *engine) failed(control string, err error) error {
	invalid, ok := errors.AsType[*mutant.Invalid](err)
	if !ok || invalid.Reason == mutant.Interrupted || invalid.Reason == mutant.BudgetSpent {
		return err
	}
	if invalid.Reason == mutant.NoSandbox {
		control = mutant.SandboxControl.Name
	}
	// Several trials may run into the same failure at once.
	e.mu.Lock()
	defer e.mu.Unlock()
	if !slices.ContainsFunc(e.report.Controls, func(c mutant.Control) bool { return c.Name == control }) {
		e.report.Controls = append(e.report.Controls, mutant.Control{Name: control, Detail: invalid.Detail})
	}
	return err
}

// controlLoaded checks that the tests ran the woven code. If they did not, no probe could fire, and
// every mutant would wrongly be reported as unfired.
func (e *engine) controlLoaded() error {
	const name = "code-loaded"
	for _, check := range e.build.LoadChecks {
		if err := check(); err != nil {
			return e.failed(name, err)
		}
	}
	languages := map[string]bool{}
	for i, m := range e.mutants {
		if e.build.Woven[i] {
			languages[m.Language] = true
		}
	}
	// Suites whose probes cannot be trusted are left to controlUnprobed.
	noProbes := func(s *suite) bool { return s.noProbes }
	loads := func(s *suite) bool { return len(s.loaded) > 0 }
	for _, language := range slices.Sorted(maps.Keys(languages)) {
		if !slices.ContainsFunc(e.suites, func(s *suite) bool { return s.loaded[language] || s.noProbes }) {
			return e.failed(name, mutant.Invalidf(mutant.CodeNotLoaded, "the tests ran, but none loaded any of the %s in scope", strings.TrimSpace(language+" code")).
				WithHint("check the patterns and build tags, and that a test imports, builds or runs this code by a path within the project; --lang leaves a language out"))
		}
	}
	detail := "the tests loaded the woven code"
	for _, d := range e.detectors() {
		switch {
		case len(languages) == 0, slices.ContainsFunc(d.suites, loads), slices.ContainsFunc(d.suites, noProbes):
		case e.build.Whole && !slices.Contains(e.build.Woven, false):
			return e.failed(name, mutant.Invalidf(mutant.CodeNotLoaded, "the detector %q ran, but loaded none of the code in scope", d.name).
				WithHint("its command must run the project's own files, by relative paths; for Go, give build and {bin}"))
		default:
			detail += "; " + d.name + " loads none of it"
		}
	}
	if len(languages) > 0 && slices.ContainsFunc(e.suites, loads) {
		e.passed(name, "%s", detail)
	}
	return nil
}

// crashTries is the most sites at which to force a crash. One is not enough: a test that expects a
// child process to fail stays green when that child crashes.
const crashTries = 8

// byAKill starts the detail of a can-go-red control that needed no forced crash.
const byAKill = "a confirmed kill shows that "

// controlRed shows that each detector is able to go red, by a confirmed kill or else by a forced
// crash. A run that naysay itself stopped at a limit does not count.
func (e *engine) controlRed(ctx context.Context) error {
	const name = "can-go-red"
	var proofs []string
	detectors := e.detectors()
	for _, d := range detectors {
		subject := "the tests"
		if len(detectors) > 1 || d.suites[0].traits.Fixtures {
			subject = d.name
		}
		if _, caught := e.caught.Load(d.name); caught {
			proofs = append(proofs, byAKill+subject+" can go red")
			continue
		}
		// A command that runs no woven code cannot be made to crash. It has no kills, so no verdict depends on it.
		if s := d.suites[0]; (s.traits.Opaque || s.traits.Fixtures) && len(s.loaded) == 0 {
			continue
		}
		red, err := e.crash(ctx, d)
		if err != nil {
			return err
		}
		if !red {
			return e.failed(name, mutant.Invalidf(mutant.ControlFailed, "%s stayed green even when naysay crashed them on purpose", subject).
				WithHint("something drops the exit status: look for TestMain, a wrapper, a pipe or `|| true`"))
		}
		proofs = append(proofs, "no mutant failed a test, but a forced crash turned "+subject+" red")
	}
	if len(proofs) > 0 {
		e.passed(name, "%s", strings.Join(proofs, "; "))
	}
	return nil
}

// crash reports whether a forced crash turns a detector red. It tries a spread of the sites that fire,
// and lastly the start of the first test.
func (e *engine) crash(ctx context.Context, d detector) (bool, error) {
	var fired []int
	for _, s := range d.suites {
		fired = slices.AppendSeq(fired, maps.Keys(s.firing))
	}
	fired = slices.Compact(slices.Sorted(slices.Values(fired)))
	var tries [][]int
	for i := range min(crashTries, len(fired)) {
		tries = append(tries, []int{fired[i*len(fired)/min(crashTries, len(fired))]})
	}
	for _, crash := range append(tries, nil) {
		for _, s := range d.suites {
			var tests selection
			if crash != nil {
				var fires bool
				if tests, fires = s.firing[crash[0]]; !fires {
					continue
				}
			}
			run, err := e.try(ctx, s, request{Trial: trial.Trial{Mutants: crash, Edit: trial.WovenCrash}, selection: s.complete(tests), exclusive: true})
			if err != nil || run.Red() && !run.Stopped() && (crash == nil || run.Hits[crash[0]] > 0) {
				return true, err
			}
		}
	}
	return false, nil
}

// controlOrder is the order in which controls are reported.
var controlOrder = []string{"baseline", "code-loaded", "can-go-red", "file-matters", harmlessControl, StillGreen, mutant.SandboxControl.Name}

// JoinControls merges the passed controls of a sweep's parts, such as its shards, into one of each
// name, in the order of the report.
func JoinControls(all []mutant.Control) []mutant.Control {
	all = append([]mutant.Control{}, all...)
	// Of several with one name, prefer a proof by a kill to a forced crash, as an unsharded sweep
	// would. After that prefer the longest detail, which covers the most tests.
	slices.SortStableFunc(all, func(a, b mutant.Control) int {
		return cmp.Or(slices.Index(controlOrder, a.Name)-slices.Index(controlOrder, b.Name), strings.Compare(a.Name, b.Name),
			strings.Count(b.Detail, byAKill)-strings.Count(a.Detail, byAKill), len(b.Detail)-len(a.Detail))
	})
	return slices.CompactFunc(all, func(a, b mutant.Control) bool { return a.Name == b.Name })
}
