package sweep_test

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
)

// A subject is a simulated project, which implements Stage. Its tests are Go functions, and the time
// and memory that they use are only counted, not spent.
type subject struct {
	mutants int
	suites  []*suite
	// An unviable mutant is unwoven as well.
	unwoven, unviable, excluded, declared []int
	// function gives a mutant's enclosing function. By default each has its own.
	function        map[int]string
	timingSensitive map[int]bool
	buildErr        error
	whole           bool
	// unread makes a corrupted file go unnoticed.
	unread bool
	// together makes the first trials with mutants wait for each other, until this many run at once.
	together int
	// fault is called before each run and each build of one mutant. If it returns an error, so does that run or build.
	fault func() error
	// amend, if set, may change the build before it is returned.
	amend func(*sweep.Build)

	root       string
	mu         sync.Mutex
	allArrived *sync.Cond
	arrived    int
	running    []*process
	trials     []trial.Trial
	released   []int
}

type suite struct {
	subject *subject
	name    string
	tests   []test
	// start runs before the first test.
	start func(*process)
	// These break the suite. It is green even when a test fails, or never reads the switch, or loads
	// none of the woven code.
	dropsExitStatus, detached, unloaded bool
	detector                            string
	traits                              trial.Traits
	// reads is set if the tests may read the source as text.
	reads bool
	// refuses, if set, may keep a trial from running.
	refuses func(trial.Trial) error
}

type test struct {
	cost time.Duration
	body func(*process)
}

func testName(i int) string { return fmt.Sprint("Test", i) }

func (s *subject) woven(m int) bool {
	return !slices.Contains(s.unwoven, m) && !slices.Contains(s.unviable, m)
}

func (s *subject) Build(context.Context) (*sweep.Build, error) {
	build := &sweep.Build{TimingSensitive: s.timingSensitive, Whole: s.whole}
	for m := range s.mutants {
		build.Woven = append(build.Woven, s.woven(m))
	}
	for i, suite := range s.suites {
		suite.subject, suite.name = s, fmt.Sprint("pkg", i)
		build.Suites = append(build.Suites, suite)
	}
	if s.amend != nil {
		s.amend(build)
	}
	return build, s.buildErr
}

func (s *subject) injected() error {
	if s.fault == nil {
		return nil
	}
	return s.fault()
}

func (s *subject) Viable(_ context.Context, m int, edit trial.Edit) (string, error) {
	if err := s.injected(); err != nil {
		return "", err
	}
	if slices.Contains(s.unviable, m) || edit == trial.Corrupt && !s.unread {
		return "syntax error", nil
	}
	return "", nil
}

func (s *subject) Release(m int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.released = append(s.released, m)
}

func (s *suite) Detector() string     { return cmp.Or(s.detector, "tests") }
func (s *suite) Name() string         { return s.name }
func (s *suite) Traits() trial.Traits { return s.traits }
func (s *suite) Reaches(int) bool     { return true }
func (s *suite) MayRead(int) bool     { return s.reads }

func (s *suite) Run(_ context.Context, tr trial.Trial) (*trial.Outcome, error) {
	if err := s.subject.injected(); err != nil {
		return nil, err
	}
	if s.refuses != nil {
		if err := s.refuses(tr); err != nil {
			return nil, err
		}
	}
	p := &process{Trial: tr, suite: s}
	s.subject.register(p)
	defer s.subject.unregister(p)
	return p.run(), nil
}

// register records that a process has started, and marks all those that now overlap.
func (s *subject) register(p *process) {
	s.mu.Lock()
	s.trials, s.running = append(s.trials, p.Trial), append(s.running, p)
	if len(s.running) > 1 {
		for _, other := range s.running {
			other.overlapped = true
		}
	}
	if len(p.Mutants) > 0 {
		s.arrived++
		s.allArrived.Broadcast()
		for s.arrived < s.together {
			s.allArrived.Wait()
		}
	}
	s.mu.Unlock()
	runtime.Gosched() // let others start meanwhile
}

func (s *subject) unregister(p *process) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running = slices.DeleteFunc(s.running, func(other *process) bool { return other == p })
}

// ordinaryVerdict is the reference for a verdict: each whole suite, run alone with that one plain
// edit. It reports a hang as caught.
func (s *subject) ordinaryVerdict(m int) mutant.Status {
	if slices.Contains(s.unviable, m) {
		return mutant.Unviable
	}
	fired := !s.woven(m)
	for _, suite := range s.suites {
		p := &process{Trial: trial.Trial{Mutants: []int{m}, Edit: trial.Plain}, suite: suite}
		p.Limits.Time, p.Limits.Memory = 10*time.Minute, 64<<30
		if p.run().Witness != nil {
			return mutant.Caught
		}
		fired = fired || p.edited
	}
	if fired {
		return mutant.Survived
	}
	return mutant.Unfired
}
