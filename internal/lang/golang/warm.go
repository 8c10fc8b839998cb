package golang

import (
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/probe/woven/warm"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
)

// A warmProcess is a test binary that runs package warm. Each workspace keeps those of the last few suites.
type warmProcess struct {
	*proc.Server
	of *suite
}

const warmPerWorkspace = 3

// warming is what a suite has learned about its warm processes.
type warming struct {
	// spoiled counts, by name, how often a test has failed there with no mutant.
	spoiled sync.Map // of *atomic.Int32
	// starts and trials count the processes, and the trials that they ran. refused is set if one did not get ready.
	starts, trials atomic.Int32
	refused        atomic.Bool
}

const (
	// A test is left out once it has been spoiled this often: it may not bear running twice.
	mostSpoiled = 3
	// Warm processes save nothing if most trials need a new one, but the first few starts prove little.
	freeStarts = 12
)

func (t *suite) warms() bool {
	args := t.part.tool.Args
	return runtime.GOOS == "linux" && len(args.Exec) == 0 && !strings.Contains(args.Run, "/") && !filtersSubtests(args.Skip+"|"+t.part.Skip) &&
		!t.refused.Load() && t.starts.Load() < freeStarts+t.trials.Load()/2
}

func (t *suite) spoiledCount(test string) *atomic.Int32 {
	count, _ := t.spoiled.LoadOrStore(test, new(atomic.Int32))
	return count.(*atomic.Int32)
}

// runWarm runs a Warm trial. Its outcome is green unless there is a lead.
func (t *suite) runWarm(ctx context.Context, tr trial.Trial) (*trial.Outcome, error) {
	tr.Tests = slices.DeleteFunc(slices.Clone(tr.Tests), func(test string) bool {
		return !strings.HasPrefix(test, "Test") || t.spoiledCount(test).Load() >= mostSpoiled
	})
	// While this trial waited for its worker, another may have shown that warm processes are of no use.
	if len(tr.Tests) == 0 || !t.warms() {
		return &trial.Outcome{}, nil
	}
	p, err := t.takeWarm(ctx, tr)
	if p == nil {
		return &trial.Outcome{}, err
	}
	run, err := t.part.stage.Begin(tr, len(t.tests))
	if err != nil {
		p.Close()
		return nil, err
	}
	defer run.End()
	t.trials.Add(1)
	ended, err := p.Ask(ctx, strings.Join(tr.Tests, " "), io.Discard, tr.Limits)
	outcome, reading, readErr := run.Read()
	if err := errors.Join(err, readErr); err != nil {
		p.Close()
		return nil, err
	}
	w := &mutant.Witness{Detector: t.Detector(), Suite: t.Name()}
	kind, stopped := lang.Stopped(ended)
	answer, usable := max(ended.Code, -1-ended.Code), ended.Code >= 0 && !stopped && !p.Ended()
	switch position, how := (answer-warm.Failure)/warm.Outcomes, (answer-warm.Failure)%warm.Outcomes; {
	case stopped || p.Ended():
		w.Test, w.Kind = t.running(reading), cmp.Or(kind, mutant.Crash)
	case answer == warm.NoFailure:
	case how == warm.Spoiled:
		usable = false
		t.spoiledCount(tr.Tests[position]).Add(1)
	default:
		w.Test, w.Kind = tr.Tests[position], map[int]mutant.Failure{warm.Failed: mutant.Assertion, warm.Panicked: mutant.Crash}[how]
	}
	if outcome.Elapsed = ended.Elapsed; w.Test != "" {
		outcome.Witness = w
	}
	t.part.keepWarm(tr.Home, p, usable)
	return outcome, nil
}

// takeWarm returns the suite's warm process in a trial's workspace, or nil if none can be started. The caller must
// close it, or pass it to keepWarm.
func (t *suite) takeWarm(ctx context.Context, in trial.Trial) (*warmProcess, error) {
	s := t.part
	kept := s.warmIn(in.Home)
	if i := slices.IndexFunc(kept, func(p *warmProcess) bool { return p.of == t }); i >= 0 {
		p := kept[i]
		if s.warm.Store(in.Home, slices.Delete(kept, i, i+1)); !p.Ended() {
			return p, nil
		}
		p.Close()
	}
	t.starts.Add(1)
	if err := in.Restore(); err != nil {
		return nil, err
	}
	// The first test to start turns into the server.
	tr := trial.Trial{Workspace: in.Workspace, Tests: in.Tests[:1]}
	var err error
	if tr.TempDir, err = in.NewFolder(); err != nil {
		return nil, err
	}
	run, err := s.stage.Begin(tr, len(t.tests))
	if err != nil {
		return nil, err
	}
	defer run.End()
	s.addToolchain(run, s.overlay)
	server, err := run.Serve(ctx, proc.Command{
		Args: slices.Concat([]string{t.binary}, t.flags(tr)), Dir: tr.InMirror(t.pkg.Dir),
		Env:    slices.Concat(run.Environ(), s.tool.Environ, []string{warm.Variable + "=" + run.SwitchPath}),
		Output: io.Discard, Limits: proc.Limits{Time: 5*time.Second + in.Limits.Time, Memory: in.Limits.Memory},
	})
	if errors.Is(err, proc.ErrServerGone) && ctx.Err() == nil {
		t.refused.Store(true)
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	run.CleanUp(proc.Result{Pid: server.Pid()})
	return &warmProcess{server, t}, nil
}

// warmIn returns a workspace's warm processes, with the most recently used last. Only its worker may call it.
func (s *part) warmIn(home string) []*warmProcess {
	stored, _ := s.warm.Load(home)
	kept, _ := stored.([]*warmProcess)
	return kept
}

func (s *part) keepWarm(home string, p *warmProcess, usable bool) {
	if !usable {
		p.Close()
		return
	}
	kept := append(s.warmIn(home), p)
	if len(kept) > warmPerWorkspace {
		kept[0].Close()
		kept = kept[1:]
	}
	s.warm.Store(home, kept)
}

// closeWarm frees what naysay holds of the warm processes, which have ended with their sandbox.
func (s *part) closeWarm() {
	for home := range s.warm.Range {
		for _, p := range s.warmIn(home.(string)) {
			p.Close()
		}
	}
}
