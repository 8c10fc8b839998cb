package sweep

import (
	"maps"
	"slices"
	"time"

	"github.com/naysay/naysay/internal/trial"
)

// learnTests takes the list of tests and their hit counts from the first baseline run, which was made the ordinary way.
func (s *suite) learnTests(first *trial.Outcome) {
	s.tests, s.outside = slices.Clone(first.Tests), map[int]int{}
	maps.Copy(s.outside, first.Outside)
	s.byName, s.firing, s.all, s.slowest = map[string]int{}, map[int]selection{}, nil, nil
	for i, test := range s.tests {
		s.byName[test.Name], s.all, s.slowest = i, append(s.all, test.Name), append(s.slowest, test.Elapsed)
	}
}

// learnFiring records which tests fired which mutants in some runs. One hit in any run is enough for a
// mutant not to be unfired.
func (s *suite) learnFiring(runs ...*trial.Outcome) {
	for _, run := range runs {
		for _, language := range run.Loaded {
			s.loaded[language] = true
		}
		// Some hits belong to no test: those that a script logged, and those of a command that does not name its tests.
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

// firingIn returns, for each mutant, the tests that fired it in a recorded run. If a hit cannot be
// attributed to a known test, the selection is the whole suite.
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

// learnCosts records the time and memory of some green runs. Each must have done all of the suite's
// work, or the limits derived from it would be too tight.
func (s *suite) learnCosts(runs ...*trial.Outcome) {
	s.measured, s.elapsed, s.overhead = true, runs[0].Elapsed, runs[0].Elapsed
	s.output, s.isolated = runs[0].Output, true
	var slowest time.Duration
	for _, run := range runs {
		s.elapsed, slowest = min(s.elapsed, run.Elapsed), max(slowest, run.Elapsed)
		s.peakMemory = max(s.peakMemory, run.PeakMemory)
		s.footprint, s.isolated = s.footprint.Union(run.Footprint), s.isolated && run.Isolated
		rest := run.Elapsed
		for _, test := range run.Tests {
			rest -= test.Elapsed
			if i, known := s.byName[test.Name]; known {
				s.tests[i].Elapsed, s.slowest[i] = min(s.tests[i].Elapsed, test.Elapsed), max(s.slowest[i], test.Elapsed)
			}
		}
		s.overhead = min(s.overhead, max(rest, time.Millisecond))
	}
	s.spread = slowest - s.elapsed
}
