package sweep

import (
	"context"
	"slices"

	"github.com/naysay/naysay/internal/trial"
)

// A mutant that has passed the tests which fire it may still leave state behind that makes another
// test fail. So it is a survivor only after a green run of the whole suite. Those runs are slow and
// nearly always green, so a group of mutants, all switched on at once, shares one.
const (
	groupSize = 32
	// Up to soloLimit survivors each get a run of their own.
	soloLimit = 4
)

// confirmSurvivors makes the whole-suite runs that a batch's uncaught mutants still need.
func (e *engine) confirmSurvivors(ctx context.Context, batch []*candidate) error {
	var all [][]*suiteSearch
	for _, searches := range e.unfinished(batch, func(c *candidate) []*suiteSearch { return c.searches }) {
		all = append(all, e.groups(searches)...)
	}
	return e.confirmGroups(ctx, all...)
}

// unfinished returns, by suite, the searches of one kind that keep a batch's candidates from having a verdict.
func (e *engine) unfinished(batch []*candidate, searchesOf func(*candidate) []*suiteSearch) [][]*suiteSearch {
	bySuite := make([][]*suiteSearch, len(e.suites))
	for _, c := range batch {
		for _, search := range searchesOf(c) {
			if c.Status == "" && !search.passedWhole {
				bySuite[search.index] = append(bySuite[search.index], search)
			}
		}
	}
	return bySuite
}

// groups divides one suite's survivors into as few groups as will keep all workers busy. Mutants that
// might interfere go into different groups.
func (e *engine) groups(searches []*suiteSearch) [][]*suiteSearch {
	if e.NoGroups || len(searches) <= soloLimit {
		return slices.Collect(slices.Chunk(searches, 1))
	}
	groups := make([][]*suiteSearch, max(min(e.Executor.Workers(), len(searches)), (len(searches)+groupSize-1)/groupSize))
	for _, search := range searches {
		best := -1
		for i, group := range groups {
			if (best < 0 || len(group) < len(groups[best])) && len(group) < groupSize && !slices.ContainsFunc(group, search.interferes) {
				best = i
			}
		}
		if best < 0 {
			best, groups = len(groups), append(groups, nil)
		}
		groups[best] = append(groups[best], search)
	}
	return groups
}

// interferes reports whether two survivors are likely to affect each other: one masks the other, or
// they are in the same check and some test fires both.
func (search *suiteSearch) interferes(other *suiteSearch) bool {
	a, b := search.candidate, other.candidate
	if a.mask != nil && a.mask.ID == b.ID || b.mask != nil && b.mask.ID == a.ID {
		return true
	}
	return a.File == b.File && a.Function == b.Function && a.CheckLine == b.CheckLine && search.firing[a.index].overlaps(search.firing[b.index])
}

func (e *engine) confirmGroups(ctx context.Context, groups ...[]*suiteSearch) error {
	return forAll(ctx, groups, e.confirmGroup)
}

// confirmSolo finishes one search with only its own mutant on.
func (e *engine) confirmSolo(ctx context.Context, search *suiteSearch) error {
	c := search.candidate
	c.mu.Lock()
	defer c.mu.Unlock()
	tests, err := e.testsToPass(ctx, []*suiteSearch{search})
	if err != nil {
		return err
	}
	for search.steps = []selection{tests}; len(search.steps) > 0 && c.verdict.Status == ""; {
		if err := e.step(ctx, search); err != nil {
			return err
		}
	}
	search.passedWhole = true
	e.conclude(c)
	return nil
}

// confirmGroup runs the whole suite with all of a group's mutants on. A red does not show which of
// them caused it, so the group is split and tried again. A green confirms a mutant only if the probes
// show no sign that the others interfered with it.
func (e *engine) confirmGroup(ctx context.Context, group []*suiteSearch) error {
	if len(group) <= 1 {
		return forAll(ctx, group, e.confirmSolo)
	}
	s := group[0].suite
	tests, err := e.testsToPass(ctx, group)
	if err != nil {
		return err
	}
	r := request{Trial: trial.Trial{FailFast: true, Record: true}, selection: tests, shortLimit: true}
	for _, search := range group {
		r.Mutants = append(r.Mutants, search.candidate.index)
	}
	run, err := e.try(ctx, s, r)
	if err != nil {
		return err
	}
	if run.Red() {
		return e.confirmGroups(ctx, split(group, run)...)
	}
	firing := s.firingIn(run.Outcome)
	for _, search := range group {
		now, fired := firing[search.candidate.index]
		if tests == nil && fired && !now.overlaps(s.slowTests()) {
			search.passedSlow, search.slowFootprint = true, run.Footprint
		}
	}
	usual, firedMore, firedLess := sortByFiring(group, firing)
	if len(firedMore) == len(group) || len(firedLess) == len(group) {
		return e.confirmGroups(ctx, slices.Collect(slices.Chunk(group, 1))...)
	}
	if len(firedMore) > 0 {
		// A mutant that fired in an unusual test may be the very check that would have rejected
		// another mutant's bad state. With that check disabled, the green proves nothing about the
		// others.
		return e.confirmGroups(ctx, firedMore, slices.Concat(usual, firedLess))
	}
	for _, search := range usual {
		search.candidate.mu.Lock()
		search.passedWhole = true
		search.noteWhole(run)
		e.conclude(search.candidate)
		search.candidate.mu.Unlock()
	}
	return e.confirmGroups(ctx, firedLess)
}

// slowTests returns the tests that each take over a twentieth of the suite's time.
func (s *suite) slowTests() selection {
	slow := selection{}
	for i, test := range s.tests {
		if test.Elapsed > max(s.elapsed/20, 4*negligible) {
			slow = append(slow, i)
		}
	}
	return slow
}

// testsToPass returns the tests that must still pass with a group's mutants on. That is the whole
// suite, unless the slow tests have already passed with these mutants in a larger group, and leaving
// them out halves the time.
func (e *engine) testsToPass(ctx context.Context, group []*suiteSearch) (selection, error) {
	s := group[0].suite
	slow := s.slowTests()
	if slices.ContainsFunc(group, func(search *suiteSearch) bool {
		return !search.passedSlow || search.firing[search.candidate.index].overlaps(slow)
	}) {
		return nil, nil
	}
	rest := s.complete(slices.DeleteFunc(firstTests(len(s.tests)), slow.has))
	if len(rest) == 0 || 2*s.cost(rest) > s.elapsed {
		return nil, nil
	}
	if against, err := e.control(ctx, s, rest); against != nil || err != nil {
		return nil, err
	}
	return rest, nil
}

// sortByFiring compares where a group's mutants fired with where they did in the baseline. Those in
// firedMore fired in a test that usually does not fire them. Those in firedLess missed a test that
// usually does.
func sortByFiring(group []*suiteSearch, firing map[int]selection) (usual, firedMore, firedLess []*suiteSearch) {
	for _, search := range group {
		before := search.firing[search.candidate.index]
		switch now, fired := firing[search.candidate.index]; {
		case fired && !before.union(now).equal(before):
			firedMore = append(firedMore, search)
		case !fired || !now.equal(before):
			firedLess = append(firedLess, search)
		default:
			usual = append(usual, search)
		}
	}
	return usual, firedMore, firedLess
}

// split halves a red group. Only the mutants that had fired by the time of the failure can have caused
// it, so these are shared out evenly. If there is just one, it gets a run of its own.
func split(group []*suiteSearch, run result) [][]*suiteSearch {
	var suspects, others []*suiteSearch
	for _, search := range group {
		if search.fires(run) {
			suspects = append(suspects, search)
		} else {
			others = append(others, search)
		}
	}
	if len(suspects) == 1 {
		return [][]*suiteSearch{suspects, others}
	}
	halves := make([][]*suiteSearch, 2)
	for i, search := range slices.Concat(suspects, others) {
		halves[i%2] = append(halves[i%2], search)
	}
	return halves
}
