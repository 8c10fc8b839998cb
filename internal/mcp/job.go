package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/naysay/naysay/internal/report"
	"github.com/naysay/naysay/internal/session"
)

// longestWait is how long a call waits for a job. Many clients give up on a call after 60 seconds.
const longestWait = 45 * time.Second

// A job is work that goes on between calls.
type job struct {
	tool   string
	cancel context.CancelFunc
	// done is closed once answer and err are set.
	done   chan struct{}
	answer jobOutput
	err    error

	mu           sync.Mutex // guards what follows
	phase, count string
}

type waiting struct {
	Wait *uint32 `json:"wait_seconds,omitempty" jsonschema:"answer after this long even if the work is not done; the default and the most is 45"`
}

type jobOutput struct {
	Running  bool         `json:"running" jsonschema:"if true, there is no result yet: call poll"`
	Progress string       `json:"progress,omitempty"`
	Sweep    *sweepOutput `json:"sweep,omitempty"`
	Gaps     *gapsOutput  `json:"gaps,omitempty"`
	Proof    *proofOutput `json:"proof,omitempty"`
}

func (w waiting) patience() time.Duration {
	if w.Wait == nil {
		return longestWait
	}
	return min(time.Duration(*w.Wait)*time.Second, longestWait)
}

// addJob registers a tool that starts a job, and waits a while for it.
func addJob[In interface{ patience() time.Duration }](all *sdk.Server, s *server, name, description string, work func(context.Context, session.Request, In) (jobOutput, error)) {
	register(all, s, name, description+" If the answer has running set, call poll.", runsTests, func(ctx context.Context, request session.Request, in In) (jobOutput, error) {
		background, cancel := context.WithCancel(s.stopping)
		j := &job{tool: name, cancel: cancel, done: make(chan struct{})}
		// Two calls may come at once.
		for old := s.job.Load(); ; old = s.job.Load() {
			if err := old.refuseIfRunning(); err != nil {
				cancel()
				return jobOutput{}, err
			}
			if s.job.CompareAndSwap(old, j) {
				break
			}
		}
		request.Progress = j
		go func() {
			defer close(j.done)
			defer cancel()
			select {
			case s.busy <- struct{}{}:
				defer func() { <-s.busy }()
				j.answer, j.err = work(background, request, in)
			case <-background.Done():
			}
			if background.Err() != nil {
				j.answer, j.err = jobOutput{}, fmt.Errorf("%s was cancelled, so it has no result", name)
			}
		}()
		return j.wait(ctx, in.patience())
	})
}

// refuseIfRunning may be called on nil.
func (j *job) refuseIfRunning() error {
	if j != nil {
		select {
		case <-j.done:
		default:
			return fmt.Errorf("%s is still running: call poll, which can also cancel it", j.tool)
		}
	}
	return nil
}

func (j *job) wait(ctx context.Context, patience time.Duration) (jobOutput, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	select {
	case <-j.done:
	case <-ctx.Done():
	}
	select {
	case <-j.done:
		return j.answer, j.err
	default:
		j.mu.Lock()
		defer j.mu.Unlock()
		return jobOutput{Running: true, Progress: cmp.Or(j.phase, report.PhaseName("")) + j.count}, nil
	}
}

func (j *job) Phase(name string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.phase, j.count = report.PhaseName(name), ""
}

func (j *job) Advance(share float64, judged, total int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.count = fmt.Sprintf(": %.0f%%", math.Ceil(100*share)); judged > 0 {
		j.count += fmt.Sprintf(", %d of %d", judged, total)
	}
}

type pollInput struct {
	waiting
	Cancel bool `json:"cancel,omitempty" jsonschema:"stop the work, with no result"`
}

func (s *server) poll(ctx context.Context, _ session.Request, in pollInput) (jobOutput, error) {
	j := s.job.Load()
	if j == nil {
		return jobOutput{}, errors.New("nothing has been started: call start_sweep")
	}
	if in.Cancel {
		j.cancel()
	}
	return j.wait(ctx, in.patience())
}
