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

// A subject is a simulated project, and its own Stage. Its tests are functions
// of a process, whose time and memory are only numbers.
type subject struct {
	mutants int
	suites  []*suite
	// An unviable mutant is unwoven as well.
	unwoven, unviable, excluded, declared []int
	// function gives a mutant's enclosing function. By default each has its own.
	function map[int]string
	delicate map[int]bool
	buildErr error
	whole    bool
	// unread makes a corrupted file go unnoticed.
	unread bool
	// together makes so many trials of mutants, the first to start, overlap.
	together int
	// fault is asked before each run and each build of one mutant, and may fail it.
	fault func() error
	// amend has the last word on the build.
	amend func(*sweep.Build)

	root     string
	mu       sync.Mutex
	met      *sync.Cond
	arrived  int
	running  []*process
	trials   []trial.Trial
	released []int
}

type suite struct {
	subject *subject
	name    string
	tests   []test
	// start runs before the first test.
	start func(*process)
	// A deaf suite drops its exit status. A detached one never reads the
	// switch, and an unloaded one links none of the woven code.
	deaf, detached, unloaded bool
	detector                 string
	traits                   trial.Traits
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
	build := &sweep.Build{TimingSensitive: s.delicate, Whole: s.whole}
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
	s.subject.admit(p)
	defer s.subject.dismiss(p)
	return p.run(), nil
}

// admit starts a process, and notes which others it runs beside.
func (s *subject) admit(p *process) {
	s.mu.Lock()
	s.trials, s.running = append(s.trials, p.Trial), append(s.running, p)
	if len(s.running) > 1 {
		for _, other := range s.running {
			other.company = true
		}
	}
	if len(p.Mutants) > 0 {
		s.arrived++
		s.met.Broadcast()
		for s.arrived < s.together {
			s.met.Wait()
		}
	}
	s.mu.Unlock()
	runtime.Gosched() // let others start meanwhile
}

func (s *subject) dismiss(p *process) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running = slices.DeleteFunc(s.running, func(other *process) bool { return other == p })
}

// truth is what a verdict means: the whole of each suite, run alone with that
// one plain edit. It does not tell a hang from a failure.
func (s *subject) truth(m int) mutant.Status {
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
