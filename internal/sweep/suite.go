package sweep

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// A suite is a [trial.Suite] with what the sweep has learned about it.
type suite struct {
	trial.Suite
	traits trial.Traits
	index  int

	// ordinary is set if the suite behaves differently in a mirror or a fork. It then
	// always runs in a new process, and at the project's own path unless it is Mirrored.
	ordinary bool
	// doesLessInMirror is set if the suite passes in a mirror, but fires fewer mutants there.
	doesLessInMirror bool
	// mirrorsPlain is set if an ordinary suite works in a mirror that is not woven.
	mirrorsPlain bool
	// plainOnly is set if the weave alone turns the suite red, so that each mutant needs a plain edit.
	plainOnly bool
	// noProbes is set if, in addition, the woven run crashed, was stopped or loaded
	// no woven code, so that its probes cannot show that a mutant never fires.
	noProbes bool

	// The baseline sets these.
	measured   bool // whether the times and the memory below are known yet
	tests      []trial.Test
	all        []string          // the tests' names
	byName     map[string]int    // a test's index in tests
	outside    map[int]int       // by mutant, the hits that belong to no test
	firing     map[int]selection // by mutant, the tests that fire it; nil if it fired outside any test
	overhead   time.Duration     // the time to start the process
	elapsed    time.Duration     // the time of the whole suite
	spread     time.Duration     // the difference between the quickest run and the slowest
	peakMemory int64
	slowest    []time.Duration // by test, its time in the slower run
	footprint  trial.Footprint
	isolated   bool            // whether the runs shared nothing with other workers
	output     string          // what a green run prints
	loaded     map[string]bool // the languages whose woven code the tests load

	// hidKill is set once the whole suite has passed with a mutant that a selection of its tests caught.
	hidKill bool
	// trialsWait is set once a trial is seen to have waited for another, as for a lock.
	trialsWait atomic.Bool
	// unreliable has, by index, the tests that have failed with no cause. The
	// value is true if no mutant was on, and false if the failure only did not repeat.
	unreliable sync.Map
	// latestWitness has, for a file and a function, the index of the test that last caught a mutant there.
	latestWitness sync.Map

	// These hold the results of checks that are made only once.
	plainCheck   memo[result]          // see controlPlain
	harmless     memo[*trial.Outcome]  // see tryHarmless
	controls     memo[*mutant.Witness] // see control
	dependencies memo[selection]       // see learnDependencies

	mu sync.Mutex // guards needs
	// needs has, for a test that fails when run by itself, a selection in which it passes.
	needs map[int]selection
}

// runsInPlace reports whether the suite's woven trials run at the project's own path.
func (s *suite) runsInPlace() bool { return s.ordinary && !s.traits.Mirrored }

// edit returns the kind of build in which the suite is green with no mutant.
func (s *suite) edit() trial.Edit {
	if s.plainOnly {
		return trial.Plain
	}
	return trial.Woven
}

// tempName names the temporary folder of the suite's baseline runs.
func (s *suite) tempName() string { return "s" + strconv.Itoa(s.index) }

func (s *suite) names(tests selection) []string {
	var names []string
	for _, i := range tests {
		names = append(names, s.tests[i].Name)
	}
	return names
}

// named returns those of some tests that the suite has.
func (s *suite) named(names []string) selection {
	tests := selection{}
	for _, name := range names {
		if i, known := s.byName[name]; known {
			tests = append(tests, i)
		}
	}
	slices.Sort(tests)
	return tests
}

func (s *suite) key(tests selection) string { return strings.Join(s.names(tests), "\n") }

// cost returns how long a selection should take, going by the baseline.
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

// spreadOf returns how much longer a selection took in the slower baseline run than in the quicker.
func (s *suite) spreadOf(tests selection) (sum time.Duration) {
	if tests == nil {
		return s.spread
	}
	for _, i := range tests {
		sum += s.slowest[i] - s.tests[i].Elapsed
	}
	return sum
}

// hits returns how often the tests of a selection fired a refusal in the baseline.
func (s *suite) hits(m int, tests selection) int {
	sum := s.outside[m]
	for i, test := range s.tests {
		if tests.has(i) {
			sum += test.Hits[m]
		}
	}
	return sum
}

// complete adds to a selection the other tests that its tests are known to need. It returns nil if
// that makes it the whole suite.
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
