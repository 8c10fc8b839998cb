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
	// warm has the suites that it has run, and whether the process that ran them is still there.
	warm map[*suite]bool
}

// mostServers bounds those of one mirror. Each can take hundreds of megabytes.
const mostServers = 3

// servers holds those that are idle, the last to be used last.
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
	if len(neighbours) > mostServers {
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
	command := r.commandFor(run, "serve", output)
	command.Env, command.Limits = append(command.Env, "TMPDIR="+r.NewFolder()), proc.Limits{Time: hosted.LongestLoad}
	started, err := run.Serve(ctx, command)
	if errors.Is(err, proc.ErrServerGone) && ctx.Err() == nil {
		return nil, r.unlisted(output.String(), nil)
	}
	return &server{Server: started, of: r, home: run.Home, warm: map[*suite]bool{}}, err
}

// ask has the mirror's server carry out an order.
func (t *suite) ask(ctx context.Context, run *lang.Run, o *request, output *proc.Capture) (proc.Result, *journal, error) {
	s := t.servers.take(t.runner, run.Home)
	if s != nil && o.Afresh && !t.Reuses {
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
		limits = t.allow(limits, !known || len(o.Edited) > 0)
	}
	ended, err := s.Ask(ctx, "run", output, limits)
	report := readJournal(o.Journal)
	if s.warm[t] = s.warm[t] || !t.Reuses || !o.Cold; report.spent || o.Afresh {
		for other := range s.warm {
			s.warm[other] = false
		}
	}
	if err != nil || report.retire || s.Ended() {
		s.Close()
	} else {
		t.servers.put(s)
	}
	return ended, report, err
}
