package sweep

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/scratch"
)

// A suite is a Suite with what the sweep has learned of it.
type suite struct {
	Suite
	index    int
	snapshot *scratch.Snapshot
	// inPlace is set if the suite cannot be trusted to run in a mirror.
	inPlace bool
	// plain is set if the weave alone turns the suite red, so that each mutant
	// needs a build of its own; blind, if its probes were cut short as well.
	plain, blind bool

	// The baseline sets these.
	measured   bool
	tests      []Test
	byName     map[string]int
	outside    map[int]int
	firing     map[int]selection // by mutant; nil if it fired outside any test
	overhead   time.Duration     // of starting the process
	elapsed    time.Duration     // of the whole suite
	peakMemory int64
	codeLoaded bool

	mu sync.Mutex // guards what follows
	// needs has, for a test that fails by itself, the selection in which it passes.
	needs     map[int]selection
	controls  map[string]func() (*mutant.Witness, error)
	lessons   map[int]func() error
	witnesses []selection // of the confirmed kills
}

// A selection is some of a suite's tests, by index and in order. nil is the whole suite.
type selection []int

func (a selection) union(b selection) selection {
	if a == nil || b == nil {
		return nil
	}
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}

func (a selection) equal(b selection) bool { return (a == nil) == (b == nil) && slices.Equal(a, b) }

// upTo returns the tests before n, and then last.
func upTo(n, last int) selection {
	tests := make(selection, n, n+1)
	for i := range tests {
		tests[i] = i
	}
	return append(tests, last)
}

func (s *suite) names(tests selection) []string {
	var names []string
	for _, i := range tests {
		names = append(names, s.tests[i].Name)
	}
	return names
}

func (s *suite) key(tests selection) string { return strings.Join(s.names(tests), "\n") }

// cost is how long a selection should take, by the baseline.
func (s *suite) cost(tests selection) time.Duration {
	if tests == nil {
		return s.elapsed
	}
	sum := s.overhead
	for _, i := range tests {
		sum += s.tests[i].Elapsed
	}
	return min(sum, s.elapsed)
}

// hits is how often the baseline fired a refusal within a selection.
func (s *suite) hits(m int, tests selection) int {
	sum := s.outside[m]
	for i, test := range s.tests {
		if _, in := slices.BinarySearch(tests, i); in || tests == nil {
			sum += test.Hits[m]
		}
	}
	return sum
}

// learn takes in the baseline's runs. The first was made the ordinary way, so
// its counts stand; the others add what else fired, and better timings.
func (s *suite) learn(runs ...*Outcome) {
	first := runs[0]
	s.measured, s.tests, s.outside, s.elapsed = true, slices.Clone(first.Tests), first.Outside, first.Elapsed
	s.byName, s.firing = map[string]int{}, map[int]selection{}
	for i, test := range s.tests {
		s.byName[test.Name] = i
	}
	for _, run := range runs {
		s.elapsed = min(s.elapsed, run.Elapsed)
		s.peakMemory = max(s.peakMemory, run.PeakMemory)
		s.codeLoaded = s.codeLoaded || run.CodeLoaded
		for _, test := range run.Tests {
			i, known := s.byName[test.Name]
			if known {
				s.tests[i].Elapsed = min(s.tests[i].Elapsed, test.Elapsed)
			}
			for m := range test.Hits {
				if tests, seen := s.firing[m]; !known {
					s.firing[m] = nil
				} else if at, in := slices.BinarySearch(tests, i); !in && (tests != nil || !seen) {
					s.firing[m] = slices.Insert(tests, at, i)
				}
			}
		}
		for m := range run.Outside {
			s.firing[m] = nil
		}
	}
	s.overhead = s.elapsed
	for _, run := range runs {
		rest := run.Elapsed
		for _, test := range run.Tests {
			rest -= test.Elapsed
		}
		s.overhead = min(s.overhead, max(rest, time.Millisecond))
	}
}

// complete adds to a selection whatever its tests are known to need.
func (s *suite) complete(tests selection) selection {
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		grown := tests
		for _, i := range tests {
			if needs, ok := s.needs[i]; ok {
				grown = grown.union(needs)
			}
		}
		if grown == nil || len(grown) == len(s.tests) {
			return nil
		}
		if len(grown) == len(tests) {
			return tests
		}
		tests = grown
	}
}
