package sweep

import (
	"context"
	"testing"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sandbox"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/workspace/workspacetest"
)

// slowSuite passes in two seconds.
type slowSuite struct{ trial.Suite }

func (slowSuite) Run(_ context.Context, tr trial.Trial) (*trial.Outcome, error) {
	if tr.Limits.Time < 2*time.Second {
		return hang(), nil
	}
	return &trial.Outcome{Attached: true, Hits: map[int]int{0: 1}, Elapsed: 2 * time.Second}, nil
}

func hang() *trial.Outcome {
	return &trial.Outcome{Witness: &mutant.Witness{Kind: mutant.Hang}, Hits: map[int]int{0: 1}}
}

// This test calls the engine directly, since a whole sweep cannot be forced into this order of trials.
func TestSlowMutantThatWaitedForALockIsNoHang(t *testing.T) {
	template := workspacetest.Template(t, "", sandbox.Options{Off: true})
	e := &engine{Options: Options{Executor: trial.NewExecutor(template, workspacetest.Folder(template, "x"), 1)}}
	search := &suiteSearch{suite: &suite{Suite: slowSuite{}, ordinary: true, measured: true}, candidate: &candidate{}}
	shared := result{Outcome: hang()}

	e.noteWaiting(search, nil, shared, result{Outcome: &trial.Outcome{Elapsed: 2 * time.Second}})
	if search.trialsWait.Load() {
		t.Error("a run that is merely slow was taken for a wait")
	}
	e.noteWaiting(search, nil, shared, result{Outcome: &trial.Outcome{Elapsed: time.Millisecond}})
	if caught, second, err := e.repeat(t.Context(), search, nil, shared); caught || err != nil || second.Red() {
		t.Errorf("caught: %v, error: %v; want a green run", caught, err)
	}
}
