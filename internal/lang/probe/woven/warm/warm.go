// Package warm lets one test binary run its tests with one mutant after another. Like package woven, it is compiled
// into the subject, and must build under any go line. It does nothing unless the variable [Variable] is set.
package warm

import (
	"strings"
	"sync"
	"testing"
)

// Variable has the path of the switch, at which each trial makes a new one.
const Variable = "NAYSAY_WARM"

// A request is a line with the names of some tests. The answer is NoFailure, or Failure plus the position of the first
// test that failed times Outcomes, plus one of the outcomes. A process that must not be used again answers -1 minus that.
const (
	NoFailure = iota
	Failure
)

// The outcomes of a test that failed.
const (
	// Failed and Panicked say that it passed again once the mutant was off.
	Failed = iota
	Panicked
	// Spoiled says that it did not.
	Spoiled
	Outcomes
)

// A failure is the first test or subtest that failed in a run, or has no test if none did.
type failure struct {
	test    string
	outcome int
}

var (
	tests = map[string]func(*testing.T){}
	// serving is set before any test starts.
	serving bool

	mu sync.Mutex // guards what follows
	// only, if set, names the one subtest that is to run.
	only  string
	first failure
)

// Add makes a test known.
func Add(name string, test func(*testing.T)) { tests[name] = test }

// Skips is asked by each subtest as it starts. A warm process runs none after the first failure.
func Skips(t *testing.T) bool {
	if !serving {
		return false
	}
	mu.Lock()
	defer mu.Unlock()
	name := t.Name() + "/"
	return first.test != "" || only != "" && !strings.HasPrefix(only+"/", name) && !strings.HasPrefix(name, only+"/")
}

// End is deferred by each test and subtest. In a warm process it notes a failure, and stops a panic, which would end
// the process.
func End(t *testing.T) {
	if !serving {
		return
	}
	if recover() != nil {
		note(failure{t.Name(), Panicked})
	} else if t.Failed() {
		note(failure{t.Name(), Failed})
	}
}

func note(f failure) {
	mu.Lock()
	defer mu.Unlock()
	if first.test == "" {
		first = f
	}
}

// run runs one test or, if subtest is set, only that part of it.
func run(name, subtest string) failure {
	mu.Lock()
	only, first = subtest, failure{}
	mu.Unlock()
	matchesAll := func(_, _ string) (bool, error) { return true, nil }
	if !testing.RunTests(matchesAll, []testing.InternalTest{{Name: name, F: func(t *testing.T) {
		defer End(t)
		tests[name](t)
	}}}) {
		note(failure{name, Failed})
	}
	mu.Lock()
	defer mu.Unlock()
	return first
}
