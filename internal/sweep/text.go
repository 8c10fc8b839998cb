package sweep

import (
	"context"
	"slices"
	"sync"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// A test may assert on the text of the source. The woven text is the same
// whichever mutant is on, so such a test can catch only a plain edit. Each
// mutant that the woven trials leave uncaught is therefore also tried as a
// plain edit, by every suite that may read its file. Many edits share one run.

// mayRead reports whether a suite's tests could see a plain edit to the text of a mutant's file.
func (s *suite) mayRead(m int) bool {
	if s.runsInPlace() && !s.mirrorsPlain {
		return false // it runs in the project's own folder, where no file is edited
	}
	if reader, ok := s.Suite.(TextReader); ok {
		return reader.MayRead(m)
	}
	return !s.traits.Fixtures && s.Reaches(m)
}

// tryPlainMirror is for a suite that fails in a woven mirror, and therefore runs in the project's own
// folder. The cause may be a test that reads the woven text. If the suite passes in a plain mirror, it
// sets mirrorsPlain, so that such a test can see plain edits.
func (e *engine) tryPlainMirror(ctx context.Context, s *suite, inPlace *trial.Outcome) error {
	if s.traits.Mirrored {
		return nil
	}
	s.mirrorsPlain = true
	for m := range e.mutants {
		if e.build.Woven[m] && s.mayRead(m) {
			run, err := e.baselineRun(ctx, s, request{Trial: trial.Trial{Edit: trial.Plain, PerTestResults: true}, exclusive: true})
			s.mirrorsPlain = err == nil && !run.Red() && run.Passed == inPlace.Passed
			return err
		}
	}
	s.mirrorsPlain = false
	return nil
}

// confirmText tries the plain edits of a batch's uncaught mutants.
func (e *engine) confirmText(ctx context.Context, batch []*candidate) error {
	bisection := &textBisection{engine: e}
	var groups [][]*suiteSearch
	for _, searches := range e.unfinished(batch, func(c *candidate) []*suiteSearch { return c.textSearches }) {
		groups = append(groups, textGroups(searches)...)
	}
	if err := forAll(ctx, groups, bisection.tryGroup); err != nil {
		return err
	}
	// Giving a verdict releases the mutant's build, so wait with that until all groups have run.
	if err := forAll(ctx, bisection.suspects, e.confirmSolo); err != nil {
		return err
	}
	for _, c := range batch {
		e.conclude(c)
	}
	return nil
}

// textGroups puts one suite's plain edits into as few groups as it can. Edits that overlap cannot be
// applied together, and mutants that interfere would turn the run red. Only members that fire count
// towards groupSize.
func textGroups(searches []*suiteSearch) (groups [][]*suiteSearch) {
	fires := func(search *suiteSearch) bool {
		_, fired := search.firing[search.candidate.index]
		return fired
	}
	var firing []int // how many members of each group fire
	for _, search := range searches {
		clashes := func(other *suiteSearch) bool {
			a, b := search.candidate, other.candidate
			return a.File == b.File && a.Start <= b.End && b.Start <= a.End || fires(search) && fires(other) && search.interferes(other)
		}
		at := 0
		for at < len(groups) && (fires(search) && firing[at] == groupSize || slices.ContainsFunc(groups[at], clashes)) {
			at++
		}
		if at == len(groups) {
			groups, firing = append(groups, nil), append(firing, 0)
		}
		if groups[at] = append(groups[at], search); fires(search) {
			firing[at]++
		}
	}
	return groups
}

// A textBisection halves red groups of plain edits until it has the single edits that turn a suite
// red. Those are its suspects.
type textBisection struct {
	*engine
	mu       sync.Mutex
	suspects []*suiteSearch
}

// tryGroup runs a suite with a group's plain edits, and then clears them all, splits them or adds a suspect.
func (t *textBisection) tryGroup(ctx context.Context, group []*suiteSearch) error {
	r := request{Trial: trial.Trial{Edit: trial.Plain, FailFast: true}}
	for _, search := range group {
		r.Mutants = append(r.Mutants, search.candidate.index)
	}
	run, err := t.try(ctx, group[0].suite, r)
	unbuilt := isUnbuilt(err)
	suspect := unbuilt && len(group) > 1
	if err == nil && run.Red() {
		// If the suite is red with no edit at all, splitting would only waste runs.
		suspect, err = true, t.controlPlain(ctx, group[0])
	}
	if suspect && err == nil && len(group) == 1 {
		var objection *mutant.Invalid
		objection, err = t.objectionTo(ctx, red{group[0].suite, r.Mutants[0], trial.Plain, run.Witness, run.TestFailed}, nil)
		suspect = objection == nil
	}
	switch {
	case err != nil && !unbuilt:
		return err
	case !suspect:
		// The run was green, or the edit does not build, or only a linter objects. The woven verdict stands.
		for _, search := range group {
			search.passedWhole = true
		}
	case len(group) > 1:
		return forAll(ctx, [][]*suiteSearch{group[:len(group)/2], group[len(group)/2:]}, t.tryGroup)
	default:
		t.mu.Lock()
		defer t.mu.Unlock()
		t.suspects = append(t.suspects, group[0])
	}
	return nil
}
