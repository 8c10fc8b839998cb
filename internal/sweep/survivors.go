package sweep

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/naysay/naysay/internal/trial"
)

// A survivor has passed the tests that fire it. It may still have left state
// that another test trips over, so it owes a green run of the whole suite.
// Those runs are dear and nearly always green, so survivors share them.
const (
	groupSize = 32
	// soloLimit is the number of survivors for which grouping is not worth it.
	soloLimit = 4
)

func (e *engine) confirmSurvivors(ctx context.Context, batch []*candidate) error {
	owed := make([][]*leg, len(e.suites))
	for _, c := range batch {
		for _, l := range c.legs {
			if c.Status == "" && !l.whole {
				owed[l.index] = append(owed[l.index], l)
			}
		}
	}
	var all [][]*leg
	for _, legs := range owed {
		all = append(all, e.groups(legs)...)
	}
	return e.confirmGroups(ctx, all...)
}

// groups spreads one suite's survivors over as few runs as keeps the workers
// busy and keeps apart those that might interfere.
func (e *engine) groups(legs []*leg) [][]*leg {
	if e.NoGroups || len(legs) <= soloLimit {
		return slices.Collect(slices.Chunk(legs, 1))
	}
	groups := make([][]*leg, max(min(e.Executor.Workers(), len(legs)), (len(legs)+groupSize-1)/groupSize))
	for _, l := range legs {
		best := -1
		for i, group := range groups {
			if (best < 0 || len(group) < len(groups[best])) && len(group) < groupSize && !slices.ContainsFunc(group, l.interferes) {
				best = i
			}
		}
		if best < 0 {
			best, groups = len(groups), append(groups, nil)
		}
		groups[best] = append(groups[best], l)
	}
	return groups
}

// interferes reports whether one survivor is likely to undo or expose the
// other: a test fires both in one check, or one covers for the other.
func (l *leg) interferes(other *leg) bool {
	a, b := l.candidate, other.candidate
	if a.mask != nil && a.mask.ID == b.ID || b.mask != nil && b.mask.ID == a.ID {
		return true
	}
	return a.File == b.File && a.Function == b.Function && a.CheckLine == b.CheckLine && l.firing[a.index].overlaps(l.firing[b.index])
}

func (e *engine) confirmGroups(ctx context.Context, groups ...[]*leg) error {
	runs, ctx := errgroup.WithContext(ctx)
	for _, group := range groups {
		if len(group) == 1 {
			runs.Go(func() error { return e.confirmSolo(ctx, group[0]) })
		} else if len(group) > 1 {
			runs.Go(func() error { return e.confirmGroup(ctx, group) })
		}
	}
	return runs.Wait()
}

func (e *engine) confirmSolo(ctx context.Context, l *leg) error {
	c := l.candidate
	c.mu.Lock()
	defer c.mu.Unlock()
	tests, err := e.owed(ctx, []*leg{l})
	if err != nil {
		return err
	}
	for l.steps = []selection{tests}; len(l.steps) > 0 && c.verdict.Status == ""; {
		if err := e.step(ctx, l); err != nil {
			return err
		}
	}
	l.whole = true
	e.conclude(c)
	return nil
}

// confirmGroup runs the whole suite with a group's mutants all on. Red convicts
// nobody: the group is split. Green confirms a mutant only if the probes show
// no sign that the others got in its way.
func (e *engine) confirmGroup(ctx context.Context, group []*leg) error {
	s := group[0].suite
	tests, err := e.owed(ctx, group)
	if err != nil {
		return err
	}
	r := request{Trial: trial.Trial{FailFast: true, Record: true}, selection: tests, hasty: true}
	for _, l := range group {
		r.Mutants = append(r.Mutants, l.candidate.index)
	}
	run, err := e.try(ctx, s, r)
	if err != nil {
		return err
	}
	if run.Red() {
		return e.confirmGroups(ctx, split(group, run)...)
	}
	firing := s.firingIn(run.Outcome)
	for _, l := range group {
		now, fired := firing[l.candidate.index]
		l.pastDear = l.pastDear || fired && !now.overlaps(s.dear())
	}
	usual, strays, hindered := sortByFiring(group, firing)
	if len(strays) == len(group) || len(hindered) == len(group) {
		return e.confirmGroups(ctx, slices.Collect(slices.Chunk(group, 1))...)
	}
	if len(strays) > 0 {
		// A stray may be the very check at which another's bad state would have
		// failed a test. With it switched off, green says nothing of the others.
		return e.confirmGroups(ctx, strays, slices.Concat(usual, hindered))
	}
	for _, l := range usual {
		l.candidate.mu.Lock()
		l.whole = true
		e.conclude(l.candidate)
		l.candidate.mu.Unlock()
	}
	return e.confirmGroups(ctx, hindered)
}

// dear returns the tests that each take a good part of the suite's time.
func (s *suite) dear() selection {
	dear := selection{}
	for i, test := range s.tests {
		if test.Elapsed > max(s.elapsed/20, 4*trifle) {
			dear = append(dear, i)
		}
	}
	return dear
}

// owed returns the tests that must still pass with a group's mutants on. Where
// members only have to be told apart, that is all but the dear ones.
func (e *engine) owed(ctx context.Context, group []*leg) (selection, error) {
	s := group[0].suite
	dear := s.dear()
	if slices.ContainsFunc(group, func(l *leg) bool { return !l.pastDear || l.firing[l.candidate.index].overlaps(dear) }) {
		return nil, nil
	}
	rest := s.complete(slices.DeleteFunc(upTo(len(s.tests)-1, len(s.tests)-1), dear.has))
	if len(rest) == 0 || 2*s.cost(rest) > s.elapsed {
		return nil, nil
	}
	if against, err := e.control(ctx, s, rest); against != nil || err != nil {
		return nil, err
	}
	return rest, nil
}

// sortByFiring compares a group's run with the baseline. Strays fired in a test
// that does not usually fire them, and the hindered missed one that does.
func sortByFiring(group []*leg, firing map[int]selection) (usual, strays, hindered []*leg) {
	for _, l := range group {
		before := l.firing[l.candidate.index]
		switch now, fired := firing[l.candidate.index]; {
		case fired && !before.union(now).equal(before):
			strays = append(strays, l)
		case !fired || !now.equal(before):
			hindered = append(hindered, l)
		default:
			usual = append(usual, l)
		}
	}
	return usual, strays, hindered
}

// split halves a red group so that the mutants which had fired by then, one
// or two of which are to blame, are shared out evenly.
func split(group []*leg, run result) [][]*leg {
	var suspects, bystanders []*leg
	for _, l := range group {
		if l.fires(run) {
			suspects = append(suspects, l)
		} else {
			bystanders = append(bystanders, l)
		}
	}
	if len(suspects) == 1 {
		return [][]*leg{suspects, bystanders}
	}
	halves := make([][]*leg, 2)
	for i, l := range slices.Concat(suspects, bystanders) {
		halves[i%2] = append(halves[i%2], l)
	}
	return halves
}
