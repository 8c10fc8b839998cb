package sweep

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// The sandbox can change what a test does, so what it blocks is recorded. If that may be why a test fails or
// skips with no mutant, there is no score. If only a mutant tries it, it is shown beside the verdict.

// A blockLog holds what the sandbox has blocked.
type blockLog struct {
	mu sync.Mutex
	// usual has what each suite's runs with no mutant tried.
	usual    map[*suite][]mutant.Blocked
	byMutant map[int][]mutant.Blocked
}

// note records a run. A run of several mutants does not show whose doing anything was.
func (l *blockLog) note(s *suite, mutants []int, blocked []mutant.Blocked) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.usual == nil {
		l.usual, l.byMutant = map[*suite][]mutant.Blocked{}, map[int][]mutant.Blocked{}
	}
	switch len(mutants) {
	case 0:
		l.usual[s] = append(l.usual[s], mutant.Besides(blocked, l.usual[s])...)
	case 1:
		m := mutants[0]
		l.byMutant[m] = append(l.byMutant[m], mutant.Besides(blocked, slices.Concat(l.usual[s], l.byMutant[m]))...)
	}
}

func (l *blockLog) ofSuites(suites ...*suite) (blocked []mutant.Blocked) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, s := range suites {
		blocked = append(blocked, mutant.Besides(l.usual[s], blocked)...)
	}
	return blocked
}

func (l *blockLog) forget(s *suite) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.usual, s)
}

func (l *blockLog) ofMutant(m int) []mutant.Blocked {
	l.mu.Lock()
	defer l.mu.Unlock()
	return mutant.FirstBlocked(l.byMutant[m])
}

// explain names the sandbox in a baseline's failure, if it refused the suites anything.
func (e *engine) explain(err error, suites ...*suite) error {
	return e.Executor.Sandbox().Explain(err, e.blocked.ofSuites(suites...))
}

// needsMirror reports whether a run in the project's own folder is of no use, because the tests write there. The
// sandbox has then either refused that, or sent it to a layer in which they failed.
func needsMirror(run *trial.Outcome) bool {
	return slices.ContainsFunc(run.Blocked, func(b mutant.Blocked) bool { return b.InProject && (!b.Discarded || run.Red()) })
}

// checkSkips returns an error if a test may have skipped itself because of the sandbox. counted is a green run
// with per-test results. If the skipped tests can be run by themselves, only what they are refused counts.
func (e *engine) checkSkips(ctx context.Context, s *suite, counted *trial.Outcome) error {
	if len(mutant.Refused(e.blocked.ofSuites(s))) == 0 || len(counted.Skipped) == 0 && !counted.SomeSkipped {
		return nil
	}
	blocked, who := e.blocked.ofSuites(s), "a test of "+s.Name()
	if len(counted.Skipped) > 0 {
		who = witnessName(&mutant.Witness{Suite: s.Name(), Test: counted.Skipped[0]})
	}
	if skipped := s.holding(counted.Skipped); len(skipped) > 0 {
		alone, err := e.try(ctx, s, request{Trial: trial.Trial{Edit: s.edit()}, selection: skipped, ordinary: true, priority: s.index})
		if err != nil {
			return err
		}
		if blocked = alone.Blocked; len(mutant.Refused(blocked)) == 0 {
			return nil
		}
	}
	if len(counted.Skipped) > 1 {
		who += ", among others,"
	}
	return e.Executor.Sandbox().Explain(mutant.Invalidf(mutant.NoTests, "%s skips itself with no mutant", who).WithHint("leave the skipped tests out with --skip"), blocked)
}

// holding returns the top-level tests that are or hold some tests, or nil if one of those belongs to none.
func (s *suite) holding(names []string) (tests selection) {
	for _, name := range names {
		i, top := s.byName[name]
		if !top {
			i = slices.IndexFunc(s.tests, func(test trial.Test) bool { return strings.HasPrefix(name, test.Name+"/") })
		}
		if i < 0 {
			return nil
		}
		tests = append(tests, i)
	}
	return slices.Compact(slices.Sorted(slices.Values(tests)))
}

// recordSandbox adds the sandbox, and its control, to the report.
func (e *engine) recordSandbox() {
	record := e.Executor.Sandbox().Record()
	if e.report.Sandbox = record; record == nil || record.IsOff() {
		return
	}
	record.Blocked = mutant.FirstBlocked(mutant.Refused(e.blocked.ofSuites(e.suites...)))
	e.report.Controls = append(e.report.Controls, mutant.SandboxControl)
}

// keepOutOfProject is for a suite that would run in the project's own folder, with no sandbox to protect that.
// It has the suite take plain edits in a mirror, if its tests pass there as they did in counted.
func (e *engine) keepOutOfProject(ctx context.Context, s *suite, counted *trial.Outcome) error {
	if !s.runsInPlace() || !e.NoSandbox {
		return nil
	}
	s.traits.Mirrored, s.plainOnly = true, true
	run, err := e.baselineRun(ctx, s, request{Trial: trial.Trial{Edit: trial.Plain, PerTestResults: true}, exclusive: true})
	if err != nil || !run.Red() && run.Passed == counted.Passed && !s.doesLessInMirror {
		return err
	}
	return mutant.Invalidf(mutant.BaselineRed, "the tests of %s behave differently in a copy of the project, and with the sandbox off no mutant may run in the real folder", s.Name()).
		WithHint("leave out --sandbox off, or leave those tests out with --skip").WithOutput(cmp.Or(run.Witness, &mutant.Witness{}).Output)
}
