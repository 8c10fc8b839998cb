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

// A candidate is a mutant that needs trials by one detector.
type candidate struct {
	// Mutant is a copy, whose verdict is this detector's alone.
	*mutant.Mutant
	index int
	// spared is set if an earlier detector has made the trials needless.
	spared bool
	// unprobed is set if no probe can vouch for a survivor.
	unprobed bool
	// lastLegs are run only if none of legs has caught it.
	legs, lastLegs []*leg
	// textLegs try the plain edit on suites that may read the source, once all else has failed to catch it.
	textLegs []*leg
	// mu is held by whoever runs the candidate's trials.
	mu      sync.Mutex
	verdict mutant.Verdict
	// mask is the refusal that fired in the mutant's stead, or nil.
	mask *mutant.Mutant
	// flaky is a red that did not repeat. It is the verdict unless another does.
	flaky *mutant.Witness
	// tried is set once the search for a red is over, and counted as progress.
	tried bool
	// kill is set once it has been caught.
	kill *kill
	// folders counts the temporary folders that it has used up.
	folders int
}

// A leg is a candidate's way through one suite that fired it.
type leg struct {
	*suite
	candidate *candidate
	edit      trial.Edit
	// steps are the selections still to run, the last of which holds every
	// test that fired the mutant.
	steps []selection
	// whole is set once the whole suite has failed to catch the mutant, and
	// fired once the mutant was seen to fire in a green run.
	whole, fired bool
	// redWhole is set once the whole suite has been red with the mutant.
	redWhole bool
	// pastDear is set once the whole suite has been green with the mutant among
	// others, so that the dear tests which never fire it need not run again.
	pastDear bool
	// shy is set once a trial has collided: the rest run alone.
	shy bool
	// thorough is set once a selection has proved unsteady: only the whole suite will do.
	thorough bool
}

// folder names the candidate's temporary folder. A red and the runs that look
// into it share one, as ordinary runs would, but no mutant sees what another left.
func (c *candidate) folder() string { return fmt.Sprintf("m%d.%d", c.index, c.folders) }

// plan lays out a detector's trials. A mutant that has a probe and never fired
// needs none, unless a test may read its text.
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
			// A test that the weave fails stops early, so its probes miss what comes after.
			case (!woven || s.plain) && s.Reaches(i), fired && s.plain:
				c.legs = append(c.legs, &leg{suite: s, candidate: c, edit: trial.Plain, steps: []selection{nil}})
				continue
			case fired:
				c.legs = append(c.legs, &leg{suite: s, candidate: c, steps: s.steps(tests)})
			}
			switch {
			case e.Quick:
			case e.build.TimingSensitive[i] && e.enters(s, m):
				c.lastLegs = append(c.lastLegs, &leg{suite: s, candidate: c, edit: trial.Plain, steps: []selection{nil}})
			case woven && !s.plain && s.mayRead(i):
				c.textLegs = append(c.textLegs, &leg{suite: s, candidate: c, edit: trial.Plain})
			}
		}
		c.unprobed = !woven || slices.ContainsFunc(c.legs, func(l *leg) bool { return l.blind })
		if c.unprobed || len(c.legs)+len(c.lastLegs)+len(c.textLegs) > 0 {
			candidates, e.trails[i].candidates = append(candidates, c), append(e.trails[i].candidates, c)
		}
	}
	return candidates
}

// enters reports whether a suite fires any mutant of m's function.
func (e *engine) enters(s *suite, m *mutant.Mutant) bool {
	for other := range s.firing {
		if e.mutants[other].File == m.File && e.mutants[other].Function == m.Function {
			return true
		}
	}
	return false
}

const (
	// trifle is test time that is not worth a process to save.
	trifle = 10 * time.Millisecond
	// stride is how much dearer each step is than the one before.
	stride = 8
)

// steps orders the search for a kill. Runners keep to their own order of
// tests, so the cheap ones get runs to themselves before the dear ones join.
func (s *suite) steps(firing selection) []selection {
	last := firing
	if s.cost(nil) <= s.cost(firing)*5/4+trifle {
		last = nil // as good as whole, and then no confirmation is owed
	}
	cheapFirst := slices.Clone(firing)
	if firing == nil && len(s.tests) > 0 {
		cheapFirst = upTo(len(s.tests)-1, len(s.tests)-1)
	}
	slices.SortStableFunc(cheapFirst, func(a, b int) int { return cmp.Compare(s.tests[a].Elapsed, s.tests[b].Elapsed) })
	var steps []selection
	var spent time.Duration
	for n, allowance := 0, trifle; n < len(cheapFirst); allowance *= stride {
		before := n
		for n < len(cheapFirst) && spent+s.tests[cheapFirst[n]].Elapsed <= allowance {
			spent += s.tests[cheapFirst[n]].Elapsed
			n++
		}
		step := selection(slices.Sorted(slices.Values(cheapFirst[:n])))
		if n > before && 3*s.cost(step)+trifle < s.cost(last) {
			steps = append(steps, step)
		}
	}
	return append(steps, last)
}

// nextLeg returns the leg whose next step is cheapest, or nil when all are done.
func (c *candidate) nextLeg() *leg {
	var next *leg
	for _, legs := range [][]*leg{c.legs, c.lastLegs} {
		for _, l := range legs {
			if len(l.steps) > 0 && (next == nil || l.cost(l.steps[0]) < next.cost(next.steps[0])) {
				next = l
			}
		}
		if next != nil {
			break
		}
	}
	return next
}

const (
	batchSize = 4096
	batchTime = time.Minute
)

// batches cuts the work into parts that are each judged to the end, so that a
// sweep which is stopped has verdicts to show.
func (e *engine) batches(all []*candidate) [][]*candidate {
	allowance := batchTime
	if e.Budget > 0 {
		allowance = min(allowance, e.Budget/8)
	} else {
		// Each batch ends in whole-suite runs, which must not come to dominate.
		for _, s := range e.suites {
			allowance = max(allowance, 10*s.elapsed)
		}
	}
	var batches [][]*candidate
	var cost time.Duration
	start := 0
	for i, c := range all {
		for _, l := range c.legs {
			cost += l.cost(l.steps[0])
		}
		if cost/time.Duration(e.Executor.Workers()) > allowance || i+1-start == batchSize || i+1 == len(all) {
			batches = append(batches, all[start:i+1])
			start, cost = i+1, 0
		}
	}
	return batches
}
