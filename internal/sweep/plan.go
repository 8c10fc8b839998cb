package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// A candidate is a mutant as one detector judges it.
type candidate struct {
	// Mutant is a copy, so its verdict is that of this detector alone.
	*mutant.Mutant
	index int
	// skipped is set if an earlier detector has caught the mutant, or found that it does not build.
	skipped bool
	// unprobed is set if no probe can show that the tests ran the mutant's code.
	unprobed bool
	// searches has one search for each suite that may catch the mutant. timingSearches try the plain
	// edit of a timing-sensitive mutant, and run only if those have not caught it.
	searches, timingSearches []*suiteSearch
	// textSearches try the plain edit on suites that may read the source as text. They run last of all.
	textSearches []*suiteSearch
	// mu is held while a survivor is confirmed, since several suites may do that at once.
	mu sync.Mutex
	// verdict is the verdict so far. conclude copies it to Mutant once it is final.
	verdict mutant.Verdict
	// mask is the refusal that rejected the input when the mutant did not, or nil.
	mask *mutant.Mutant
	// flaky is the witness of a red that did not repeat. The verdict is flaky unless a later red does repeat.
	flaky *mutant.Witness
	// tried is set once the search for a red has been counted as progress.
	tried bool
	// recalled is set if an earlier sweep has done all of that search.
	recalled bool
	// kill is set once the mutant has been caught.
	kill *kill
	// tempFolders counts the temporary folders that it has discarded, so that each new one has a new name.
	tempFolders int
}

// A suiteSearch is one suite's part of the search for a candidate's kill.
type suiteSearch struct {
	*suite
	candidate *candidate
	edit      trial.Edit
	// steps are the selections still to run. The last one holds every test that fires the mutant.
	steps []selection
	// passedWhole is set once the whole suite has failed to catch the mutant, which ends this search.
	passedWhole bool
	// fired is set once the mutant has been seen to fire in a green run.
	fired bool
	// failedWhole is set once the whole suite has been red with the mutant, in this sweep.
	failedWhole bool
	// past has the runs to remember, by what they showed. Some may be those of an earlier sweep.
	past [PassedWhole + 1]*Past
	// owed, if set, has the tests that fire the mutant and did not pass with it in an earlier sweep.
	owed selection
	// passedSlow is set once the slow tests have passed with the mutant on in a group, without firing
	// it. They need not run again when that group is split. slowFootprint is that run's.
	passedSlow    bool
	slowFootprint trial.Footprint
	// exclusive is set once a trial may have collided with another. The remaining ones then run alone.
	exclusive bool
	// wholeOnly is set once a selection has given a misleading result. From then on only the whole
	// suite can make a kill.
	wholeOnly bool
}

// tempName names the candidate's current temporary folder. A red and the runs that confirm it share
// one, as repeated ordinary runs would, but no mutant sees what another left there.
func (c *candidate) tempName() string { return fmt.Sprintf("m%d.%d", c.index, c.tempFolders) }

// plan returns a detector's candidates, with their searches. A woven mutant that never fired gets
// none, unless it needs to be tried as a plain edit.
func (e *engine) plan(d detector) (candidates []*candidate) {
	for i, m := range e.mutants {
		if m.Status != "" {
			continue
		}
		c := &candidate{Mutant: new(*m), index: i}
		woven := e.build.Woven[i]
		for _, s := range d.suites {
			tests, fired := s.firing[i]
			switch {
			// A test that fails because of the weave stops early, so its probes miss the mutants after
			// that point. In a plainOnly suite, every mutant within reach is therefore tried.
			case (!woven || s.plainOnly) && s.Reaches(i), fired && s.plainOnly:
				c.searches = append(c.searches, &suiteSearch{suite: s, candidate: c, edit: trial.Plain, steps: []selection{nil}})
				continue
			case fired:
				c.searches = append(c.searches, &suiteSearch{suite: s, candidate: c, steps: s.steps(tests)})
			}
			switch {
			case e.Quick:
			case e.build.TimingSensitive[i] && e.runsFunctionOf(s, m):
				c.timingSearches = append(c.timingSearches, &suiteSearch{suite: s, candidate: c, edit: trial.Plain, steps: []selection{nil}})
			case woven && !s.plainOnly && s.mayRead(i):
				c.textSearches = append(c.textSearches, &suiteSearch{suite: s, candidate: c, edit: trial.Plain})
			}
		}
		c.unprobed = !woven || slices.ContainsFunc(c.searches, func(search *suiteSearch) bool { return search.noProbes })
		if c.unprobed || len(c.searches)+len(c.timingSearches)+len(c.textSearches) > 0 {
			candidates, e.byMutant[i] = append(candidates, c), append(e.byMutant[i], c)
		}
	}
	return candidates
}

// runsFunctionOf reports whether a suite fires any mutant in the same function as m.
func (e *engine) runsFunctionOf(s *suite, m *mutant.Mutant) bool {
	for other := range s.firing {
		if e.mutants[other].File == m.File && e.mutants[other].Function == m.Function {
			return true
		}
	}
	return false
}

const (
	// negligible is an amount of test time too small to be worth starting another process to save it.
	negligible = 10 * time.Millisecond
	// stepGrowth is the factor by which each step of a search may take longer than the one before.
	stepGrowth = 8
)

// steps returns the selections of a search for a kill, given the tests that fire the mutant. A runner
// cannot be told to run the quick tests first, so they get runs of their own, and each step adds
// slower ones.
func (s *suite) steps(firing selection) []selection {
	last := firing
	if s.cost(nil) <= s.cost(firing)*5/4+negligible {
		last = nil // the whole suite costs little more, and a survivor would need it anyway
	}
	cheapFirst := slices.Clone(firing)
	if firing == nil && len(s.tests) > 0 {
		cheapFirst = firstTests(len(s.tests))
	}
	slices.SortStableFunc(cheapFirst, func(a, b int) int { return cmp.Compare(s.tests[a].Elapsed, s.tests[b].Elapsed) })
	var steps []selection
	var spent time.Duration
	for n, allowance := 0, negligible; n < len(cheapFirst); allowance *= stepGrowth {
		before := n
		for n < len(cheapFirst) && spent+s.tests[cheapFirst[n]].Elapsed <= allowance {
			spent += s.tests[cheapFirst[n]].Elapsed
			n++
		}
		step := selection(slices.Sorted(slices.Values(cheapFirst[:n])))
		if n > before && 3*s.cost(step)+negligible < s.cost(last) {
			steps = append(steps, step)
		}
	}
	return append(steps, last)
}

// nextSearch returns the search whose next step is cheapest, or nil when all are finished.
func (c *candidate) nextSearch() *suiteSearch {
	var next *suiteSearch
	for _, searches := range [][]*suiteSearch{c.searches, c.timingSearches} {
		for _, search := range searches {
			if len(search.steps) > 0 && (next == nil || search.cost(search.steps[0]) < next.cost(next.steps[0])) {
				next = search
			}
		}
		if next != nil {
			break
		}
	}
	return next
}

const (
	// A batch has at most batchSize candidates, and its first steps take about batchTime.
	batchSize = 4096
	batchTime = time.Minute
)

// batches splits the candidates into parts that are each judged to the end before the next begins, so
// that an interrupted sweep has some final verdicts.
func (e *engine) batches(all []*candidate) [][]*candidate {
	allowance := batchTime
	if e.Budget > 0 {
		allowance = min(allowance, e.Budget/8)
	} else {
		// Each batch ends with runs of the whole suite. Keep batches long enough for those to be a small share.
		for _, s := range e.suites {
			allowance = max(allowance, 10*s.elapsed)
		}
	}
	var batches [][]*candidate
	var cost time.Duration
	start := 0
	for i, c := range all {
		for _, search := range c.searches {
			cost += search.cost(search.steps[0])
		}
		if cost/time.Duration(e.Executor.Workers()) > allowance || i+1-start == batchSize || i+1 == len(all) {
			batches = append(batches, all[start:i+1])
			start, cost = i+1, 0
		}
	}
	return batches
}
