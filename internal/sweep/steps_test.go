package sweep

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

var errBroken = errors.New("exec format error")

// A brokenOnce suite cannot make its first run, and is green after that.
type brokenOnce struct {
	trial.Suite
	runs atomic.Int32
}

func (s *brokenOnce) Run(context.Context, trial.Trial) (*trial.Outcome, error) {
	if s.runs.Add(1) == 1 {
		return nil, errBroken
	}
	return &trial.Outcome{Attached: true}, nil
}

// These runs need an order of trials that a whole sweep cannot be made to keep.
func TestAFaultWhileRepeatingInCompany(t *testing.T) {
	settled := make(chan struct{})
	close(settled)
	raced := func(s *suite) { s.race.Do(func() { s.raced = true }) }
	for name, prepare := range map[string]func(*suite){
		"the suite's race against itself": func(*suite) {},
		"the first of its symptom":        raced,
		"one with a precedent": func(s *suite) {
			raced(s)
			s.precedents.Store("line 10", &precedent{settled: settled, holds: true})
		},
		"one whose precedent did not hold": func(s *suite) {
			raced(s)
			s.precedents.Store("line 10", &precedent{settled: settled})
		},
	} {
		dir := t.TempDir()
		e := &engine{Options: Options{Dir: scratch.Dir(dir), Workers: 2}, rooms: newRooms(2, scratch.Dir(dir))}
		s := &suite{Suite: &brokenOnce{}, ordinary: true, overhead: time.Second, firing: map[int]selection{}}
		for m := range crowd {
			s.firing[m] = nil
		}
		prepare(s)
		first := result{Outcome: &trial.Outcome{Witness: &mutant.Witness{Kind: mutant.Assertion}, Symptom: "line 10", Hits: map[int]int{0: 1}}}
		if caught, _, err := e.repeat(t.Context(), &leg{suite: s, candidate: &candidate{}}, nil, first); caught || err != errBroken {
			t.Errorf("%s: caught: %v, error: %v", name, caught, err)
		}
	}
}

func TestAnInterruptedHuntBuildsNothing(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(errBroken)
	e := &engine{rooms: newRooms(1, ""), build: &Build{Woven: []bool{false}}}
	if err := e.hunt(ctx, &candidate{}); err != errBroken {
		t.Errorf("got %v", err)
	}
}

func TestAFaultWhileSparingTheDearTests(t *testing.T) {
	for _, size := range []int{1, 2} {
		dir := t.TempDir()
		e := &engine{Options: Options{Dir: scratch.Dir(dir)}, rooms: newRooms(1, scratch.Dir(dir))}
		s := &suite{
			Suite: &brokenOnce{}, ordinary: true, tests: []trial.Test{{Name: "cheap"}, {Name: "dear", Elapsed: time.Second}}, elapsed: time.Second,
			firing: map[int]selection{0: {0}}, controls: map[string]func() (*mutant.Witness, error){},
		}
		var group []*leg
		for range size {
			group = append(group, &leg{suite: s, candidate: &candidate{}, pastDear: true})
		}
		if err := e.confirmGroups(t.Context(), group); err != errBroken || e.runs.Load() != 1 {
			t.Errorf("a group of %d: got %v after %d runs", size, err, e.runs.Load())
		}
	}
}

func TestAPlainTreeThatCannotBeListed(t *testing.T) {
	dir := t.TempDir()
	e := &engine{Options: Options{Dir: scratch.Dir(dir)}, rooms: newRooms(1, scratch.Dir(dir)), plainTree: func() (*scratch.Snapshot, error) { return nil, errBroken }}
	if _, err := e.try(t.Context(), &suite{}, request{Trial: trial.Trial{Edit: trial.Plain}}); err != errBroken {
		t.Errorf("got %v", err)
	}
}
