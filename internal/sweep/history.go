package sweep

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// A run gives the same result again as long as nothing in its footprint has changed. So the runs that decided a
// verdict are remembered, and a later sweep skips those that still hold. It still makes its own baseline, plan and
// controls, and so finds out which runs are owed to new tests.

// A History keeps the runs of earlier sweeps. Its methods may be called from many goroutines.
type History interface {
	// Recall returns the runs about a topic that still hold, the oldest first. lastKill is from the latest sweep that judged the
	// topic, whether or not it holds, and is nil if that made no kill.
	Recall(t Topic) (holding []Past, lastKill *Past)
	// Remember sets the present sweep's runs about a topic.
	Remember(t Topic, runs []Past)
}

// A Topic is what some runs were about: a mutant, or a selection with no mutant.
type Topic struct {
	ID string
	// Site tells apart the edits that one id has stood for in different versions of the source.
	Site string
}

// A Showing is what a past run showed.
type Showing int

const (
	// Killed is a confirmed kill.
	Killed Showing = iota
	// FailedWhole is a red run of the whole suite.
	FailedWhole
	// PassedAlone is one or more green runs, with no other mutant on.
	PassedAlone
	// PassedWhole is a green run of the whole suite, perhaps in a group.
	PassedWhole
)

// A Past is a run of an earlier sweep.
type Past struct {
	Showed          Showing
	Detector, Suite string
	Edit            trial.Edit
	// Tests are those that ran. For a red run of the whole suite, they end with the witness, and Whole is set.
	Tests     []string
	Whole     bool
	Footprint trial.Footprint

	// These are for Killed.
	Witness    *mutant.Witness
	TestFailed bool
	// These are for PassedAlone. Mask is the id of the refusal that masked the mutant. Watched stands for the files whose
	// refusals could have been seen to, and is empty if those were all.
	Fired         bool
	Mask, Watched string

	Blocked []mutant.Blocked
}

func (s *suite) made(p *Past) bool { return p.Detector == s.Detector() && p.Suite == s.Name() }

func (e *engine) topicOf(m int) Topic { return Topic{e.mutants[m].ID, e.build.Site(m)} }

// note adds a run to those of a search that will be remembered. It takes the place of one that showed the same.
func (search *suiteSearch) note(p Past) {
	p.Detector, p.Suite, p.Edit = search.Detector(), search.Name(), search.edit
	search.past[p.Showed] = &p
}

// upTo returns the names of the tests that a whole run has started by the time that it fails.
func (s *suite) upTo(w *mutant.Witness) []string {
	if test, named := s.testOf(w); named {
		return s.all[:test+1]
	}
	return s.all
}

func (search *suiteSearch) noteKill(tests selection, run result) {
	p := Past{Showed: Killed, Tests: search.names(tests), Whole: tests == nil, Footprint: run.Footprint, Witness: run.Witness, TestFailed: run.TestFailed}
	if p.Whole {
		p.Tests = search.upTo(run.Witness)
	}
	search.note(p)
}

// noteWhole notes a run of the whole suite.
func (search *suiteSearch) noteWhole(run result) {
	if run.Red() {
		search.note(Past{Showed: FailedWhole, Tests: search.upTo(run.Witness), Whole: true, Footprint: run.Footprint})
		return
	}
	// Other mutants of a group may have kept the tests from code that they usually reach.
	search.note(Past{Showed: PassedWhole, Tests: search.all, Footprint: run.Footprint.Union(search.footprint).Union(search.slowFootprint)})
}

// noteGreen adds a green run to the earlier ones of the mutant alone.
func (search *suiteSearch) noteGreen(tests selection, run result) {
	p := Past{Showed: PassedAlone, Tests: search.names(tests), Footprint: run.Footprint}
	if before := search.past[PassedAlone]; tests == nil {
		p.Tests = search.all
		search.noteWhole(run)
	} else if before != nil {
		p.Tests, p.Footprint = slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.Tests, before.Tests)))), p.Footprint.Union(before.Footprint)
	}
	search.note(p)
}

// remember gives the history what is known of a mutant by now.
func (e *engine) remember(m int) {
	if e.History == nil {
		return
	}
	var runs []Past
	for _, c := range e.byMutant[m] {
		for _, search := range slices.Concat(c.searches, c.timingSearches) {
			for _, p := range search.past {
				if p == nil || c.flaky != nil || c.Status == "" || !c.needsNoRecheck() {
					continue
				}
				if p.Fired, p.Blocked, p.Watched = search.fired, e.blocked.ofMutant(m), e.watched; c.mask != nil {
					p.Mask = c.mask.ID
				}
				runs = append(runs, *p)
			}
		}
	}
	e.History.Remember(e.topicOf(m), runs)
}

// recall takes over the past runs of a candidate that still hold, which may give it its verdict. If it was killed
// last time, and that no longer holds, the same witness gets the first try.
func (e *engine) recall(ctx context.Context, c *candidate) error {
	if e.History == nil {
		return nil
	}
	holding, lastKill := e.History.Recall(e.topicOf(c.index))
	searches := slices.Concat(c.searches, c.timingSearches)
	for _, search := range searches {
		for _, p := range holding {
			if search.made(&p) && p.Edit == search.edit && search.isOfSameTests(p) {
				search.past[p.Showed] = &p
				e.blocked.note(search.suite, []int{c.index}, p.Blocked)
			}
		}
	}
	for _, search := range searches {
		if err := e.recallKill(ctx, search); err != nil || c.kill != nil {
			return err
		}
	}
	for _, search := range searches {
		if lastKill != nil && search.made(lastKill) && search.edit == lastKill.Edit {
			if err := e.followLead(ctx, search, lastKill.Witness); err != nil || c.kill != nil {
				return err
			}
		}
	}
	c.recalled = len(searches) > 0
	for _, search := range searches {
		c.recalled = e.recallPasses(search) && c.recalled
	}
	return nil
}

// watchedFiles returns the value for a Past's Watched.
func (e *engine) watchedFiles() string {
	var files []string
	for _, m := range e.mutants {
		if m.IsRefusal() {
			files = append(files, m.File)
		}
	}
	if e.build.Whole && files != nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, slices.Compact(files))))
}

// isOfSameTests reports whether a past run's selection still means the same.
func (s *suite) isOfSameTests(p Past) bool {
	switch {
	case p.Showed == PassedAlone:
		return true
	case p.Showed == PassedWhole:
		return slices.Equal(p.Tests, s.all)
	case p.Whole:
		return slices.Equal(p.Tests, s.all[:min(len(p.Tests), len(s.all))])
	}
	return slices.Equal(p.Tests, s.names(s.named(p.Tests)))
}

func (e *engine) recallKill(ctx context.Context, search *suiteSearch) error {
	p := search.past[Killed]
	if p == nil {
		return nil
	}
	search.past[Killed] = nil
	// One kill of each detector is made again, to show that its tests can go red today.
	if !p.Witness.Kind.IsLimit() {
		if _, taken := e.retried.LoadOrStore(search.Detector(), true); !taken {
			return nil
		}
	}
	var tests selection
	if !p.Whole {
		tests = search.named(p.Tests)
	}
	if against, err := e.control(ctx, search.suite, tests); against != nil || err != nil {
		return err
	}
	if err := e.controlPlain(ctx, search); err != nil {
		return err
	}
	search.past[Killed], search.candidate.recalled = p, true
	search.setKill(tests, p.Witness, p.TestFailed)
	return nil
}

// recallPasses leaves a search only the tests that fire the mutant and have not passed with it yet. It reports
// whether there are none.
func (e *engine) recallPasses(search *suiteSearch) bool {
	p, c := search.past[PassedAlone], search.candidate
	if p == nil {
		return false
	}
	if p.Mask != "" && e.byID[p.Mask] == nil || p.Mask == "" && p.Watched != "" && p.Watched != e.watched {
		search.past[PassedAlone] = nil
		return false // only a new run can say what masks it now
	}
	owed := slices.Clone(search.firing[c.index])
	if owed == nil || search.edit == trial.Plain {
		owed = firstTests(len(search.tests))
	}
	owed = slices.DeleteFunc(owed, search.named(p.Tests).has)
	search.fired, c.mask = search.fired || p.Fired, cmp.Or(c.mask, e.byID[p.Mask])
	switch {
	case len(owed) == 0 && search.past[PassedWhole] != nil:
		search.steps, search.passedWhole = nil, true
	case search.edit == trial.Plain || search.firing[c.index] == nil && len(owed) == 0:
		return false // only the whole suite will do
	case len(owed) == 0:
		search.steps = nil
	default:
		search.steps, search.owed = search.suite.steps(owed), owed
	}
	return len(owed) == 0
}

// controlTopic names the run of a selection with no mutant.
func (s *suite) controlTopic(tests selection) Topic {
	return Topic{ID: fmt.Sprintf("%x", sha256.Sum256([]byte(fmt.Sprint(s.Detector(), "\n", s.Name(), "\n", s.edit(), "\n", s.key(tests)))))}
}
