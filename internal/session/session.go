// Package session judges the mutants of one project: it opens the project, finds
// its mutants, takes what it can from the cache, has package sweep judge the rest,
// and holds the score to the gate. Every command that runs mutants does so in a Session.
package session

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/languages"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/redact"
	"github.com/naysay/naysay/internal/session/population"
	"github.com/naysay/naysay/internal/usage"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A Session is one operation under way.
type Session struct {
	// Request is filled in from the config, and Asked is as the user gave it.
	Request
	Asked Request
	// Config is the project's. Under --diff it is the stricter of that, which is then own, and the merge base's.
	Config, own *config.Config
	Procs       *proc.Family
	Temp        scratch.Dir
	Stopwatch   *Stopwatch
	Result      *mutant.Result

	// Find sets these.
	Project    *Project
	Population *population.Population

	// change is set by a sweep under --diff.
	change *changeUnderTest
	// otherShards has the mutants of other shards.
	otherShards []*mutant.Mutant
	// opened has all subjects, to be closed, and folders counts the folders made in Temp.
	opened  []*lang.Subject
	folders atomic.Int64
}

// Perform sets a session up, lets work fill in its result, and leaves nothing behind. It
// returns an error only for wrong usage; a measurement that failed is a result that says why.
func Perform(ctx context.Context, command string, request Request, work func(context.Context, *Session) error) (*mutant.Result, error) {
	s := &Session{Request: request, Procs: proc.NewFamily(), Stopwatch: NewStopwatch(request.Progress)}
	s.Result = &mutant.Result{
		Format:   mutant.Format(command),
		Controls: []mutant.Control{}, Exclusions: []mutant.Exclusion{}, Files: []mutant.File{}, Mutants: []*mutant.Mutant{},
	}
	if request.Shards > 0 {
		s.Result.Shard, s.NoCache = &mutant.Shard{Index: request.Shard, Count: request.Shards}, true
	}
	if request.Budget > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, request.Budget,
			mutant.Invalidf(mutant.BudgetSpent, "the budget of %s ran out", request.Budget).WithHint("raise --budget, or name fewer packages"))
		defer cancel()
	}
	err := s.configure()
	if err == nil {
		if s.Temp, err = scratch.NewDir(); err == nil {
			err = work(ctx, s)
			for _, subject := range s.opened {
				if subject.Close != nil {
					subject.Close()
				}
			}
			s.Procs.Close()
			s.Temp.Discard()
		}
	}
	if mistake, ok := errors.AsType[*usage.Error](err); ok {
		return nil, mistake
	}
	s.conclude(ctx, err)
	redact.Fields(s.Result)
	return s.Result, nil
}

// configure settles each setting between the request, the config and the default.
func (s *Session) configure() (err error) {
	if s.Dir, err = fspath.RealPath(s.Dir); err != nil {
		return usage.Errorf("%v", err).WithHint("name the project's folder with -C")
	}
	redact.Around(s.Dir)
	if s.Language, err = languages.Named(s.Language); err != nil {
		return err
	}
	load := config.Load
	if s.NoConfig {
		load = config.Blank
	}
	if s.Config, err = load(s.Dir); err != nil {
		return err
	}
	if s.own, s.Asked = s.Config, s.Request; s.NoSandbox {
		s.Result.Sandbox = &mutant.Sandbox{Mode: mutant.SandboxOff}
	}
	return s.applyConfig()
}

// applyConfig fills in what the request leaves open.
func (s *Session) applyConfig() error {
	s.Ops, s.MinScore, s.Timeout, s.MaxMemory = s.Asked.Ops, s.Asked.MinScore, s.Asked.Timeout, s.Asked.MaxMemory
	settings, place := s.Config.Sweep, "--ops"
	if s.Ops == nil {
		s.Ops, place = settings.Ops, settings.OpsPlace
	}
	operators, err := languages.Select(s.Ops, place)
	if err != nil {
		return err
	}
	operators = slices.DeleteFunc(operators, func(o mutant.Operator) bool { return s.FirstOperators && mutant.IsLater(o.Name) })
	if len(s.Patterns) == 0 {
		s.Patterns = []string{everything}
	}
	s.TestArgs, s.Skip = s.testSettings(s.Config)
	s.MinScore = cmp.Or(s.MinScore, settings.MinScore, new(1.0))
	s.Timeout, s.MaxMemory = cmp.Or(s.Timeout, settings.Timeout), cmp.Or(s.MaxMemory, settings.MaxMemory)
	s.Result.Scope = mutant.Scope{
		Patterns: s.Patterns, Operators: operators, Tags: []string{}, Languages: []string{}, TestArgs: append([]string{}, s.TestArgs...), Skip: s.Skip, Unpinned: s.Unpinned, Quick: s.Quick,
		OwnTests: settings.OwnTests,
	}
	return nil
}

// testSettings says how tests run under a config.
func (s *Session) testSettings(c *config.Config) (args []string, skip string) {
	return slices.Concat(c.Sweep.TestArgs, s.Asked.TestArgs), cmp.Or(s.Asked.Skip, c.Sweep.Skip)
}

func (s *Session) conclude(ctx context.Context, err error) {
	r := s.Result
	r.Timing.Seconds, r.Timing.Phases = s.Stopwatch.stop()
	r.Timing.PeakMemory = proc.OwnPeakMemory()
	if r.Valid = err == nil; r.Valid {
		return
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx) // whatever else failed may have been cut short
	}
	r.Invalid = mutant.AsInvalid(err)
	r.Score, r.Gate, r.Detectors, r.Invariants = nil, nil, nil, nil
	if r.Invalid.Reason == mutant.BudgetSpent || r.Invalid.Reason == mutant.Interrupted {
		return
	}
	// The run is invalid, so nothing that it found can be trusted.
	for _, m := range r.Mutants {
		if m.Status != mutant.Excluded {
			m.Verdict = mutant.Verdict{}
		}
	}
}

// NewFolder returns an empty temporary folder. If it cannot be made, its first use says why.
func (s *Session) NewFolder() string {
	dir := filepath.Join(string(s.Temp), strconv.FormatInt(s.folders.Add(1), 10))
	_ = s.Temp.MkdirAll(dir)
	return dir
}
