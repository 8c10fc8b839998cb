package sweep

import (
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// A suite is a Suite with what the sweep has learned of it.
type suite struct {
	trial.Suite
	traits trial.Traits
	index  int
	// ordinary is set if the suite cannot be trusted in a mirror or, if it is Mirrored, in a fork.
	ordinary bool
	// mirrorsPlain is set if an ordinary suite can be trusted in a mirror that is not woven.
	mirrorsPlain bool
	// plain is set if the weave alone turns the suite red, so that each mutant
	// needs a build of its own; blind, if its probes say nothing either.
	plain, blind bool

	// The baseline sets these.
	measured   bool
	tests      []trial.Test
	byName     map[string]int
	outside    map[int]int
	firing     map[int]selection // by mutant; nil if it fired outside any test
	overhead   time.Duration     // of starting the process
	elapsed    time.Duration     // of the whole suite
	spread     time.Duration     // between the quickest run and the slowest
	peakMemory int64
	output     string          // of a green run
	loaded     map[string]bool // by language

	// hides is set once the whole suite has passed a mutant that some of its tests caught.
	hides bool
	// queues is set once a trial is seen to have waited for another.
	queues atomic.Bool
	// shaky has the tests that have been red for no reason, and whether that was with no mutant.
	shaky sync.Map
	// race runs the suite against itself, once; raced is set if both stayed green.
	race    sync.Once
	raced   bool
	raceErr error
	// precedents has a *precedent for each symptom.
	precedents sync.Map
	// harmless has the outcome of each run with a harmless edit.
	harmless sync.Map
	// vouch shows, once, that the suite is green when built with no weave.
	vouch    sync.Once
	vouchErr error

	mu sync.Mutex // guards what follows
	// needs has, for a test that fails by itself, the selection in which it passes.
	needs    map[int]selection
	controls map[string]func() (*mutant.Witness, error)
	lessons  map[int]func() error
}

// edit is the way in which the suite is green with no mutant.
func (s *suite) edit() trial.Edit {
	if s.plain {
		return trial.Plain
	}
	return trial.Woven
}

// folder names the temporary folder of the suite's baseline.
func (s *suite) folder() string { return "s" + strconv.Itoa(s.index) }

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
		if tests.has(i) {
			sum += test.Hits[m]
		}
	}
	return sum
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
