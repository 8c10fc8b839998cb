package sweep

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// A test may assert on the text of the source. The woven text is the same
// whichever mutant is on, so such a test can catch only a plain edit. Each
// mutant that the woven trials leave uncaught is therefore also tried as a
// plain edit, by every suite that may read its file. Many edits share one run.

// mayRead reports whether a suite's tests could see the text of a mutant's file.
func (s *suite) mayRead(m int) bool {
	if s.ordinary && !s.traits.Mirrored && !s.mirrorsPlain {
		return false // it runs in the user's own folder, where no file is edited
	}
	if reader, ok := s.Suite.(TextReader); ok {
		return reader.MayRead(m)
	}
	return !s.traits.Fixtures && s.Reaches(m)
}

// tryPlainMirror is for a suite that fails in a woven mirror, and so runs in the
// user's own folder. If it only minds the woven text, plain edits can have a mirror.
func (e *engine) tryPlainMirror(ctx context.Context, s *suite, inPlace *trial.Outcome) error {
	if e.Executor.CheckMirror(trial.Plain) != nil || s.traits.Mirrored {
		return nil
	}
	s.mirrorsPlain = true
	for m := range e.mutants {
		if e.build.Woven[m] && s.mayRead(m) {
			run, err := e.baselineRun(ctx, s, request{Trial: trial.Trial{Edit: trial.Plain, PerTestResults: true}, alone: true})
			s.mirrorsPlain = err == nil && !run.Red() && run.Passed == inPlace.Passed
			return err
		}
	}
	s.mirrorsPlain = false
	return nil
}

// confirmText tries the plain edits of a batch's uncaught mutants.
func (e *engine) confirmText(ctx context.Context, batch []*candidate) error {
	owed := make([][]*leg, len(e.suites))
	for _, c := range batch {
		for _, l := range c.textLegs {
			if c.Status == "" && !l.whole {
				owed[l.index] = append(owed[l.index], l)
			}
		}
	}
	search := &textSearch{engine: e}
	var groups [][]*leg
	for _, legs := range owed {
		groups = append(groups, textGroups(legs)...)
	}
	if err := search.clear(ctx, groups); err != nil {
		return err
	}
	// A verdict releases the mutant's build, so none is given while groups still run.
	trials, trialCtx := errgroup.WithContext(ctx)
	for _, l := range search.suspects {
		trials.Go(func() error { return e.confirmSolo(trialCtx, l) })
	}
	if err := trials.Wait(); err != nil {
		return err
	}
	for _, c := range batch {
		e.conclude(c)
	}
	return nil
}

// textGroups puts one suite's edits into as few runs as it can. Edits that
// overlap cannot share one, and survivors that interfere would turn it red.
func textGroups(legs []*leg) (groups [][]*leg) {
	fires := func(l *leg) bool {
		_, fired := l.firing[l.candidate.index]
		return fired
	}
	var firing []int // how many members of each group fire
	for _, l := range legs {
		clashes := func(other *leg) bool {
			a, b := l.candidate, other.candidate
			return a.File == b.File && a.Start <= b.End && b.Start <= a.End || fires(l) && fires(other) && l.interferes(other)
		}
		at := 0
		for at < len(groups) && (fires(l) && firing[at] == groupSize || slices.ContainsFunc(groups[at], clashes)) {
			at++
		}
		if at == len(groups) {
			groups, firing = append(groups, nil), append(firing, 0)
		}
		if groups[at] = append(groups[at], l); fires(l) {
			firing[at]++
		}
	}
	return groups
}

// A textSearch narrows groups of plain edits down to the single ones that turn a suite red.
type textSearch struct {
	*engine
	mu       sync.Mutex
	suspects []*leg
}

func (t *textSearch) clear(ctx context.Context, groups [][]*leg) error {
	runs, ctx := errgroup.WithContext(ctx)
	for _, group := range groups {
		runs.Go(func() error { return t.clearGroup(ctx, group) })
	}
	return runs.Wait()
}

func (t *textSearch) clearGroup(ctx context.Context, group []*leg) error {
	r := request{Trial: trial.Trial{Edit: trial.Plain, FailFast: true}}
	for _, l := range group {
		r.Mutants = append(r.Mutants, l.candidate.index)
	}
	run, err := t.try(ctx, group[0].suite, r)
	unbuilt := isUnbuilt(err)
	suspect := unbuilt && len(group) > 1
	if err == nil && run.Red() {
		// If the suite is red with no edit at all, splitting would only waste runs.
		suspect, err = true, t.controlPlain(ctx, group[0])
	}
	if suspect && err == nil && len(group) == 1 {
		var doubt *mutant.Invalid
		doubt, err = t.doubtRed(ctx, red{group[0].suite, r.Mutants[0], trial.Plain, run.Witness, run.Outcome}, nil)
		suspect = doubt == nil
	}
	switch {
	case err != nil && !unbuilt:
		return err
	case !suspect:
		// The woven verdict also stands if the plain edit does not build, or only upsets a linter.
		for _, l := range group {
			l.whole = true
		}
	case len(group) > 1:
		return t.clear(ctx, [][]*leg{group[:len(group)/2], group[len(group)/2:]})
	default:
		t.mu.Lock()
		defer t.mu.Unlock()
		t.suspects = append(t.suspects, group[0])
	}
	return nil
}
