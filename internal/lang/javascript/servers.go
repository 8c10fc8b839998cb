package javascript

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/proc"
)

// A server is a runner that stays loaded in one mirror.
type server struct {
	*proc.Server
	of   *runner
	home string
	// warm has a key for each suite that the server has run. The value is true while the worker process that
	// ran it is alive.
	warm map[*suite]bool
}

// maxServers limits the idle servers of one workspace. Each can take hundreds of megabytes.
const maxServers = 3

// servers holds the idle servers, with the most recently used last.
type servers struct {
	mu   sync.Mutex
	idle []*server
}

// take returns the runner's server in a home, or nil. The caller must put it back, or close it.
func (all *servers) take(of *runner, home string) *server {
	all.mu.Lock()
	defer all.mu.Unlock()
	i := slices.IndexFunc(all.idle, func(s *server) bool { return s.of == of && s.home == home })
	if i < 0 {
		return nil
	}
	s := all.idle[i]
	all.idle = slices.Delete(all.idle, i, i+1)
	return s
}

func (all *servers) put(s *server) {
	all.mu.Lock()
	all.idle = append(all.idle, s)
	neighbours := slices.DeleteFunc(slices.Clone(all.idle), func(other *server) bool { return other.home != s.home })
	all.mu.Unlock()
	if len(neighbours) > maxServers {
		all.take(neighbours[0].of, s.home).Close()
	}
}

func (all *servers) closeAll() {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, s := range all.idle {
		s.Close()
	}
	all.idle = nil
}

// serve starts a server, whose temporary folder outlives any trial's.
func (r *runner) serve(ctx context.Context, run *lang.Run, output *proc.Capture) (*server, error) {
	temp, err := run.NewFolder()
	if err != nil {
		return nil, err
	}
	command := r.commandFor(run, "serve", output)
	command.Env, command.Limits = append(command.Env, "TMPDIR="+temp), proc.Limits{Time: hosted.LongestLoad}
	started, err := run.Serve(ctx, command)
	if errors.Is(err, proc.ErrServerGone) && ctx.Err() == nil {
		return nil, r.startFailure(output.String(), nil)
	}
	return &server{Server: started, of: r, home: run.Home, warm: map[*suite]bool{}}, err
}

// ask runs a request in the workspace's server, starting one if need be.
func (t *suite) ask(ctx context.Context, run *lang.Run, o *request, output *proc.Capture) (proc.Result, *journal, error) {
	s := t.servers.take(t.runner, run.Home)
	if s != nil && o.Fresh && !t.Reuses {
		s.Close()
		s = nil
	}
	if s == nil {
		var err error
		if s, err = t.serve(ctx, run, output); err != nil {
			return proc.Result{}, nil, err
		}
	}
	limits := run.Limits
	if warm, known := s.warm[t]; !warm || t.Reuses && o.Cold || len(o.Edited) > 0 {
		limits = t.extendLimits(limits, !known || len(o.Edited) > 0)
	}
	ended, err := s.Ask(ctx, "run", output, limits)
	report := readJournal(o.Journal)
	if s.warm[t] = s.warm[t] || !t.Reuses || !o.Cold; report.workerDone || o.Fresh {
		for other := range s.warm {
			s.warm[other] = false
		}
	}
	if err != nil || report.closeServer || s.Ended() {
		s.Close()
	} else {
		t.servers.put(s)
	}
	return ended, report, err
}
