package fix

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
)

// A runner runs chosen tests of a draft, in the sandbox, with or without a mutant.
type runner struct {
	*sweep.Build
	stage    *lang.Stage
	executor *trial.Executor
	// swept says how a sweep had to run each suite.
	swept mutant.Timing
	// asked has the user's own limits.
	asked trial.Limits
}

// withRunner builds the mutants and the tests, and calls work. A project with no tests has a runner with no suites.
func (d *draft) withRunner(ctx context.Context, s *session.Session, mutants []*mutant.Mutant, narrowing lang.Narrowing, work func(*runner) error) (err error) {
	r := &runner{stage: s.Project.Stage(mutants, narrowing), swept: d.Swept.Timing, asked: trial.Limits{Time: s.Timeout, Memory: s.MaxMemory}}
	defer s.Contain(r.stage.Template)()
	r.executor = trial.NewExecutor(r.stage.Template, s.NewFolder(), s.WorkerCount())
	if r.Build, err = r.stage.Build(ctx); mutant.HasReason(err, mutant.NoTests) {
		r.Build = &sweep.Build{Woven: make([]bool, len(mutants))}
	} else if err != nil {
		return err
	}
	return work(r)
}

// limits returns the limits for tests that usually need some time and memory.
func (r *runner) limits(usual time.Duration, peak int64) trial.Limits {
	return trial.Limits{Time: cmp.Or(r.asked.Time, sweep.TimeLimit(usual)), Memory: cmp.Or(r.asked.Memory, sweep.MemoryLimit(peak))}
}

func (r *runner) run(ctx context.Context, suite trial.Suite, request trial.Request) (*trial.Outcome, error) {
	request.InPlace = slices.Contains(r.swept.InPlace, suite.Name())
	request.Cold = request.Cold || request.InPlace || slices.ContainsFunc(r.swept.Cold, func(cold string) bool { return strings.HasPrefix(cold, suite.Name()+": ") })
	outcome, alone, err := r.executor.Run(ctx, suite, request)
	// A red may come from another trial that wanted the same port.
	if err == nil && outcome.Red() && !alone && !outcome.Isolated && request.TempName == "" {
		request.Exclusive = true
		outcome, _, err = r.executor.Run(ctx, suite, request)
	}
	return outcome, err
}

// A record has a run of each whole suite with no mutant, by the suite's name.
type record map[string]*trial.Outcome

// record runs every suite. An earlier record sets the limits; without one, only the user's apply.
func (r *runner) record(ctx context.Context, earlier record) (record, error) {
	var mu sync.Mutex
	all := record{}
	return all, trial.Each(ctx, r.Suites, func(ctx context.Context, suite trial.Suite) error {
		tr := trial.Trial{Record: true, PerTestResults: true, Cold: true, Limits: r.asked}
		if usual := earlier[suite.Name()]; usual != nil {
			tr.Limits = r.limits(usual.Elapsed+newTestsTime, usual.PeakMemory)
		} else if earlier != nil {
			tr.Limits = r.limits(newTestsTime, 0)
		}
		outcome, err := r.run(ctx, suite, trial.Request{Trial: tr})
		mu.Lock()
		defer mu.Unlock()
		all[suite.Name()] = outcome
		return err
	})
}

// newTestsTime is how much slower new tests are expected to make a suite.
const newTestsTime = 5 * time.Second
