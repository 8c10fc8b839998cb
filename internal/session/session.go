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
	j := &Session{Request: request, Procs: proc.NewFamily(), Stopwatch: NewStopwatch(request.Progress)}
	j.Result = &mutant.Result{
		Format:   mutant.Format(command),
		Controls: []mutant.Control{}, Exclusions: []mutant.Exclusion{}, Files: []mutant.File{}, Mutants: []*mutant.Mutant{},
	}
	if request.Shards > 0 {
		j.Result.Shard, j.NoCache = &mutant.Shard{Index: request.Shard, Count: request.Shards}, true
	}
	if request.Budget > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, request.Budget,
			mutant.Invalidf(mutant.BudgetSpent, "the budget of %s ran out", request.Budget).WithHint("raise --budget, or name fewer packages"))
		defer cancel()
	}
	err := j.configure()
	if err == nil {
		if j.Temp, err = scratch.NewDir(); err == nil {
			err = work(ctx, j)
			for _, subject := range j.opened {
				if subject.Close != nil {
					subject.Close()
				}
			}
			j.Procs.Close()
			j.Temp.Discard()
		}
	}
	if mistake, ok := errors.AsType[*usage.Error](err); ok {
		return nil, mistake
	}
	j.conclude(ctx, err)
	redact.Fields(j.Result)
	return j.Result, nil
}

// configure settles each setting between the request, the config and the default.
func (j *Session) configure() (err error) {
	if j.Dir, err = fspath.RealPath(j.Dir); err != nil {
		return usage.Errorf("%v", err).WithHint("name the project's folder with -C")
	}
	redact.Around(j.Dir)
	if j.Language, err = languages.Named(j.Language); err != nil {
		return err
	}
	load := config.Load
	if j.NoConfig {
		load = config.Blank
	}
	if j.Config, err = load(j.Dir); err != nil {
		return err
	}
	j.own, j.Asked = j.Config, j.Request
	return j.applyConfig()
}

// applyConfig fills in what the request leaves open.
func (j *Session) applyConfig() error {
	j.Ops, j.MinScore, j.Timeout, j.MaxMemory = j.Asked.Ops, j.Asked.MinScore, j.Asked.Timeout, j.Asked.MaxMemory
	settings, place := j.Config.Sweep, "--ops"
	if j.Ops == nil {
		j.Ops, place = settings.Ops, settings.OpsPlace
	}
	operators, err := languages.Select(j.Ops, place)
	if err != nil {
		return err
	}
	if len(j.Patterns) == 0 {
		j.Patterns = []string{everything}
	}
	j.TestArgs, j.Skip = j.testSettings(j.Config)
	j.MinScore = cmp.Or(j.MinScore, settings.MinScore, new(1.0))
	j.Timeout, j.MaxMemory = cmp.Or(j.Timeout, settings.Timeout), cmp.Or(j.MaxMemory, settings.MaxMemory)
	j.Result.Scope = mutant.Scope{
		Patterns: j.Patterns, Operators: operators, Tags: []string{}, Languages: []string{}, TestArgs: append([]string{}, j.TestArgs...), Skip: j.Skip, Unpinned: j.Unpinned, Quick: j.Quick,
		OwnTests: settings.OwnTests,
	}
	return nil
}

// testSettings says how tests run under a config.
func (j *Session) testSettings(c *config.Config) (args []string, skip string) {
	return slices.Concat(c.Sweep.TestArgs, j.Asked.TestArgs), cmp.Or(j.Asked.Skip, c.Sweep.Skip)
}

func (j *Session) conclude(ctx context.Context, err error) {
	r := j.Result
	r.Timing.Seconds, r.Timing.Phases = j.Stopwatch.stop()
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
func (j *Session) NewFolder() string {
	dir := filepath.Join(string(j.Temp), strconv.FormatInt(j.folders.Add(1), 10))
	_ = j.Temp.MkdirAll(dir)
	return dir
}
