package sweep

import (
	"maps"
	"slices"
	"time"

	"github.com/naysay/naysay/internal/trial"
)

// learnTests takes the list of tests, and their counts, from the baseline's
// first run, since that was made the ordinary way.
func (s *suite) learnTests(first *trial.Outcome) {
	s.tests, s.outside = slices.Clone(first.Tests), map[int]int{}
	maps.Copy(s.outside, first.Outside)
	s.byName, s.firing = map[string]int{}, map[int]selection{}
	for i, test := range s.tests {
		s.byName[test.Name] = i
	}
}

// learnFiring adds what fired in some runs. One hit in any of them is enough
// to keep a mutant from being called unfired.
func (s *suite) learnFiring(runs ...*trial.Outcome) {
	for _, run := range runs {
		for _, language := range run.Loaded {
			s.loaded[language] = true
		}
		// A script's log, or a command that names no tests, puts its hits down to none.
		unplaced := maps.Clone(run.Hits)
		for _, test := range run.Tests {
			for m := range test.Hits {
				delete(unplaced, m)
			}
		}
		for m, hits := range unplaced {
			s.outside[m] = max(s.outside[m], hits)
		}
		for m, tests := range s.firingIn(run) {
			if before, seen := s.firing[m]; seen {
				tests = tests.union(before)
			}
			s.firing[m] = tests
		}
	}
}

// firingIn returns, by mutant, the tests that fired it in a recorded run. A
// hit that cannot be put down to a known test belongs to the whole suite.
func (s *suite) firingIn(run *trial.Outcome) map[int]selection {
	firing := map[int]selection{}
	for _, test := range run.Tests {
		i, known := s.byName[test.Name]
		for m := range test.Hits {
			if tests, seen := firing[m]; !known {
				firing[m] = nil
			} else if at, in := slices.BinarySearch(tests, i); !in && (tests != nil || !seen) {
				firing[m] = slices.Insert(tests, at, i)
			}
		}
	}
	for m := range run.Outside {
		firing[m] = nil
	}
	for m := range run.Hits {
		if _, placed := firing[m]; !placed {
			firing[m] = nil
		}
	}
	return firing
}

// learnCosts takes in green runs that did all of the suite's work. A run that
// did less would set limits which the tests cannot meet.
func (s *suite) learnCosts(runs ...*trial.Outcome) {
	s.measured, s.elapsed, s.overhead = true, runs[0].Elapsed, runs[0].Elapsed
	s.output = runs[0].Output
	var slowest time.Duration
	for _, run := range runs {
		s.elapsed, slowest = min(s.elapsed, run.Elapsed), max(slowest, run.Elapsed)
		s.peakMemory = max(s.peakMemory, run.PeakMemory)
		rest := run.Elapsed
		for _, test := range run.Tests {
			rest -= test.Elapsed
			if i, known := s.byName[test.Name]; known {
				s.tests[i].Elapsed = min(s.tests[i].Elapsed, test.Elapsed)
			}
		}
		s.overhead = min(s.overhead, max(rest, time.Millisecond))
	}
	s.spread = slowest - s.elapsed
}
