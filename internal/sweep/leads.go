package sweep

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// A kill must be seen twice, and once in a new process. The other time may be a lead: a failure in a warm process,
// which saves a process's start, or in an earlier sweep. Only the lead's witness then runs in a new process. A
// lead that comes to nothing costs time, and changes no verdict.
const (
	// warmThreshold is how many mutants a suite must fire for a warm process to be worth starting.
	warmThreshold = 16
	// A warm trial may take as long as this many starts of a process. For a survivor, that time is wasted.
	warmStarts = 3
)

// searchWarm looks for a kill among the quick tests that fire a mutant.
func (e *engine) searchWarm(ctx context.Context, search *suiteSearch) error {
	c := search.candidate
	firing := search.firing[c.index]
	if search.owed != nil {
		firing = search.owed
	}
	if !search.Traits().Warms || !search.isolated || search.ordinary || search.edit != trial.Woven || search.wholeOnly || len(search.steps) == 0 || len(search.firing) < warmThreshold || search.firing[c.index] == nil {
		return nil
	}
	tests := search.likeliestKillers(c, firing)
	if len(tests) == 0 {
		return nil
	}
	run, err := e.tryMutant(ctx, search, request{Trial: trial.Trial{Warm: true}, selection: tests, shortLimit: true})
	switch {
	case err != nil:
		return err
	case search.killed(run):
		return e.followLead(ctx, search, run.Witness)
	case !run.Red():
		// The steps before the last are there only to find a kill sooner.
		slices.Sort(tests)
		for len(search.steps) > 1 && search.steps[0].union(tests).equal(tests) {
			search.steps = search.steps[1:]
		}
	}
	return nil
}

// likeliestKillers returns as many of some tests as a warm trial has time for. The latest witness of a mutant in the
// same function comes first, and then the quickest.
func (s *suite) likeliestKillers(c *candidate, among selection) (tests selection) {
	latest, _ := s.latestWitness.Load(c.File + " " + c.Function)
	rank := func(test int) time.Duration {
		return map[bool]time.Duration{false: s.tests[test].Elapsed, true: -1}[latest == test]
	}
	left := warmStarts * s.overhead
	for _, test := range slices.SortedStableFunc(slices.Values(among), func(a, b int) int { return cmp.Compare(rank(a), rank(b)) }) {
		if s.tests[test].Elapsed <= left {
			tests, left = append(tests, test), left-s.tests[test].Elapsed
		}
	}
	return tests
}

// followLead runs a lead's witness in a new process, and records the kill if it fails in the same way.
func (e *engine) followLead(ctx context.Context, search *suiteSearch, lead *mutant.Witness) error {
	test, named := search.testOf(lead)
	if !named || search.edit != trial.Woven || search.wholeOnly || !search.firing[search.candidate.index].has(test) {
		return nil
	}
	tests := search.complete(selection{test})
	if against, err := e.control(ctx, search.suite, tests); against != nil || err != nil {
		return err
	}
	defer e.renewTempFolder(search.candidate)
	run, err := e.tryMutant(ctx, search, request{selection: tests, exclusive: !search.isolated})
	switch {
	case err != nil || !run.Red():
		return err
	case search.killed(run) && (run.alone || run.Isolated) && run.Witness.Kind == lead.Kind && run.Witness.TopLevel() == lead.TopLevel():
		e.recordKill(search, tests, run)
		return nil
	}
	return e.confirmKill(ctx, search, tests, run)
}
