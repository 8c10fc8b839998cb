package sweep

import (
	"context"
	"testing"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/scratch"
)

// slowSuite passes in two seconds.
type slowSuite struct{ Suite }

func (slowSuite) Run(_ context.Context, trial Trial) (*Outcome, error) {
	if trial.Limits.Time < 2*time.Second {
		return hang(), nil
	}
	return &Outcome{Attached: true, Hits: map[int]int{0: 1}, Elapsed: 2 * time.Second}, nil
}

func hang() *Outcome {
	return &Outcome{Witness: &mutant.Witness{Kind: mutant.Hang}, Hits: map[int]int{0: 1}}
}

// This takes an order of trials that a whole sweep cannot be made to keep.
func TestSlowMutantThatWaitedForALockIsNoHang(t *testing.T) {
	dir := t.TempDir()
	e := &engine{Options: Options{Dir: scratch.Dir(dir)}, rooms: newRooms(1, scratch.Dir(dir))}
	l := &leg{suite: &suite{Suite: slowSuite{}, ordinary: true, measured: true}, candidate: &candidate{}}
	inCompany := result{Outcome: hang()}

	e.noteQueue(l, nil, inCompany, result{Outcome: &Outcome{Elapsed: 2 * time.Second}})
	if l.queues.Load() {
		t.Error("a run that is merely slow was taken for a wait")
	}
	e.noteQueue(l, nil, inCompany, result{Outcome: &Outcome{Elapsed: time.Millisecond}})
	if caught, second, err := e.repeat(t.Context(), l, nil, inCompany); caught || err != nil || second.red() {
		t.Errorf("caught: %v, error: %v; want a green run", caught, err)
	}
}
