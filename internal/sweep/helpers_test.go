package sweep_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sandbox"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/workspace/workspacetest"
)

const (
	caught   = mutant.Caught
	timeout  = mutant.Timeout
	survived = mutant.Survived
	unfired  = mutant.Unfired
	flaky    = mutant.Flaky

	forever = 24 * time.Hour
)

// slow is a test that makes the whole suite too slow to be run for every trial, so that selections are used.
var slow = test{cost: time.Second}

func does(body func(*process)) test { return test{body: body} }

// fires is a test that reaches some mutants and passes regardless.
func fires(mutants ...int) test {
	return does(func(p *process) {
		for _, m := range mutants {
			p.fire(m)
		}
	})
}

// catches is a test that fails if one of some mutants is on.
func catches(mutants ...int) test {
	return does(func(p *process) {
		for _, m := range mutants {
			p.failIf(p.fire(m))
		}
	})
}

// when is a test that does something only if a mutant is on.
func when(m int, then func(*process)) test {
	return does(func(p *process) {
		if p.fire(m) {
			then(p)
		}
	})
}

func sets(key string) func(*process)        { return func(p *process) { p.state[key] = true } }
func spends(d time.Duration) func(*process) { return func(p *process) { p.spend(d) } }

// failsInTurn fails on the calls for which the pattern, repeated, has an x.
func failsInTurn(pattern string) func(*process) {
	calls := 0
	return func(p *process) {
		p.failIf(pattern[calls%len(pattern)] == 'x')
		calls++
	}
}

func oneSuite(mutants int, tests ...test) *subject {
	return &subject{mutants: mutants, suites: []*suite{{tests: tests}}}
}

func (s *subject) with(change func(*subject)) *subject {
	change(s)
	return s
}

// settings are a sweep's options, and the number of workers to give its executor.
type settings struct {
	sweep.Options
	Workers int
}

// A swept is everything that a sweep returned or reported.
type swept struct {
	sweep.Report
	runs    int
	mutants []*mutant.Mutant
	score   *mutant.Score
	err     error

	phases        []string
	share         float64
	judged, total int
}

func (r *swept) Phase(name string) { r.phases = append(r.phases, name) }
func (r *swept) Advance(share float64, judged, total int) {
	r.share, r.judged, r.total = share, judged, total
}

// sweep runs the method and then scores it, as a caller must.
func (s *subject) sweep(t *testing.T, options settings) *swept {
	return s.sweepUntil(t.Context(), t, options)
}

func (s *subject) sweepUntil(ctx context.Context, t *testing.T, options settings) *swept {
	r := &swept{}
	for m := range s.mutants {
		r.mutants = append(r.mutants, &mutant.Mutant{ID: fmt.Sprint("m", m), File: "a.go", Line: m + 1, Start: 10 * m, End: 10*m + 5, Function: cmp.Or(s.function[m], fmt.Sprint("f", m))})
	}
	for _, m := range s.excluded {
		r.mutants[m].Status = mutant.Excluded
	}
	for _, m := range s.declared {
		r.mutants[m].Operator = mutant.DeclaredOperator
	}
	if s.root == "" {
		s.root = t.TempDir()
	}
	template := workspacetest.Template(t, s.root, sandbox.Options{Off: true})
	options.Executor = trial.NewExecutor(template, workspacetest.Folder(template, "x"), options.Workers)
	s.allArrived, s.trials, options.Progress = sync.NewCond(&s.mu), nil, r
	if r.Report, r.err = sweep.Run(ctx, s, r.mutants, options.Options); r.err == nil {
		r.score, _, r.err = sweep.Score(r.mutants, sweep.Gate{MinScore: 1})
	}
	r.runs = options.Executor.Runs()
	return r
}

func (r *swept) statuses() (all []mutant.Status) {
	for _, m := range r.mutants {
		all = append(all, m.Status)
	}
	return all
}

func (r *swept) want(t *testing.T, want ...mutant.Status) *swept {
	t.Helper()
	if got := r.statuses(); r.err != nil || !slices.Equal(got, want) {
		t.Fatalf("got %v and error %v, want %v", got, r.err, want)
	}
	return r
}

func (r *swept) controls(passed bool) (names []string) {
	for _, control := range r.Controls {
		if control.Passed == passed {
			names = append(names, control.Name)
		}
	}
	return names
}

// wantRefusal checks why a sweep has no score. control is the one that failed, if any.
func (r *swept) wantRefusal(t *testing.T, reason mutant.Reason, control, detail string) {
	t.Helper()
	invalid, ok := errors.AsType[*mutant.Invalid](r.err)
	if !ok || r.score != nil {
		t.Fatalf("got score %v, verdicts %v and error %v, want %s", r.score, r.statuses(), r.err, reason)
	}
	if invalid.Reason != reason || !strings.Contains(invalid.Detail+"; "+invalid.Hint, detail) {
		t.Errorf("got %v; %s\nwant %s, saying %q", invalid, invalid.Hint, reason, detail)
	}
	if got := strings.Join(r.controls(false), ","); got != control {
		t.Errorf("failed controls: got %q, want %q", got, control)
	}
}

// count returns the number of trials for which is returns true.
func (s *subject) count(is func(trial.Trial) bool) (n int) {
	for _, tr := range s.trials {
		if is(tr) {
			n++
		}
	}
	return n
}

func isGroup(tr trial.Trial) bool { return len(tr.Mutants) > 1 }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
