// Package app is naysay's operations, and the one place that wires its parts
// together. An operation returns an error only for wrong usage; a measurement
// that failed is a result that says why.
package app

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/population"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/redact"
	"github.com/naysay/naysay/internal/scratch"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/usage"
)

// A Request is what the user asked for. Zero values leave the choice to the config.
type Request struct {
	Dir       string
	Patterns  []string
	Ops       []string
	Language  string
	TestArgs  []string
	Skip      string
	MinScore  *float64
	Timeout   time.Duration
	MaxMemory int64
	Budget    time.Duration
	Workers   int
	Unpinned  bool
	NoGroups  bool
	Quick     bool
	NoCache   bool
	Ratchet   bool
	// Confined refuses patterns that take in a file outside Dir, as an import path may.
	Confined bool
	// EachDetector also scores each detector by itself.
	EachDetector bool
	// Diff is the ref whose merge base a change is judged against.
	Diff string
	// Receipt is the folder for one, and Key the SSH key that signs it. Passphrase asks for the key's.
	Receipt, Key string
	Passphrase   func() ([]byte, error)
	// Shard counts from 1 to Shards, which is 0 for a whole sweep.
	Shard, Shards int
	// Output is the file to which the result goes, and Reports the others that the command writes.
	Output  string
	Reports []string
	// Spared has more files that are no part of the source.
	Spared []string
	// Version is naysay's own.
	Version string
	// Progress and Notice may be nil.
	Progress sweep.Progress
	Notice   func(text string)
}

// A job is one operation under way.
type job struct {
	Request
	// asked is the request before the config filled it in.
	asked Request
	// own is the project's config. Under --diff, config is the stricter of that and the merge base's.
	own, config *config.Config
	// change is set by a sweep under --diff.
	change *changeUnderTest
	procs  *proc.Family
	temp   scratch.Dir
	// folders counts the folders made in temp.
	folders atomic.Int64
	// opened has all subjects, to be closed.
	opened    []lang.Subject
	stopwatch *stopwatch
	result    *mutant.Result

	// find sets these.
	project    *project
	population *population.Population
	// dealtAway has the mutants of other shards.
	dealtAway []*mutant.Mutant
}

// perform sets a job up, lets work fill in its result, and leaves nothing behind.
func perform(ctx context.Context, command string, request Request, work func(context.Context, *job) error) (*mutant.Result, error) {
	j := &job{Request: request, procs: proc.NewFamily(), stopwatch: newStopwatch(request.Progress)}
	j.result = &mutant.Result{
		Format:   mutant.Format(command),
		Controls: []mutant.Control{}, Exclusions: []mutant.Exclusion{}, Files: []mutant.File{}, Mutants: []*mutant.Mutant{},
	}
	if request.Shards > 0 {
		j.result.Shard, j.NoCache = &mutant.Shard{Index: request.Shard, Count: request.Shards}, true
	}
	if request.Budget > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, request.Budget,
			mutant.Invalidf(mutant.BudgetSpent, "the budget of %s ran out", request.Budget).WithHint("raise --budget, or name fewer packages"))
		defer cancel()
	}
	err := j.configure()
	if err == nil {
		if j.temp, err = scratch.NewDir(); err == nil {
			err = work(ctx, j)
			for _, subject := range j.opened {
				subject.Close()
			}
			j.procs.Close()
			j.temp.Discard()
		}
	}
	if mistake, ok := errors.AsType[*usage.Error](err); ok {
		return nil, mistake
	}
	j.conclude(ctx, err)
	redact.Fields(j.result)
	return j.result, nil
}

// configure settles each setting between the request, the config and the default.
func (j *job) configure() (err error) {
	if j.Dir, err = scratch.RealPath(j.Dir); err != nil {
		return usage.Errorf("%v", err).WithHint("name the project's folder with -C")
	}
	redact.Around(j.Dir)
	if j.Language, err = languageNamed(j.Language); err != nil {
		return err
	}
	if j.config, err = config.Load(j.Dir); err != nil {
		return err
	}
	j.own, j.asked = j.config, j.Request
	return j.applyConfig()
}

// applyConfig fills in what the request leaves open.
func (j *job) applyConfig() error {
	j.Ops, j.MinScore, j.Timeout, j.MaxMemory = j.asked.Ops, j.asked.MinScore, j.asked.Timeout, j.asked.MaxMemory
	settings, place := j.config.Sweep, "--ops"
	if j.Ops == nil {
		j.Ops, place = settings.Ops, settings.OpsPlace
	}
	operators, err := selectOperators(j.Ops, place)
	if err != nil {
		return err
	}
	if len(j.Patterns) == 0 {
		j.Patterns = []string{everything}
	}
	j.TestArgs, j.Skip = j.testSettings(j.config)
	j.MinScore = cmp.Or(j.MinScore, settings.MinScore, new(1.0))
	j.Timeout, j.MaxMemory = cmp.Or(j.Timeout, settings.Timeout), cmp.Or(j.MaxMemory, settings.MaxMemory)
	j.result.Scope = mutant.Scope{
		Patterns: j.Patterns, Operators: operators, Tags: []string{}, Languages: []string{}, TestArgs: append([]string{}, j.TestArgs...), Skip: j.Skip, Unpinned: j.Unpinned, Quick: j.Quick,
		OwnTests: settings.OwnTests,
	}
	return nil
}

// testSettings says how tests run under a config.
func (j *job) testSettings(c *config.Config) (args []string, skip string) {
	return slices.Concat(c.Sweep.TestArgs, j.asked.TestArgs), cmp.Or(j.asked.Skip, c.Sweep.Skip)
}

func (j *job) conclude(ctx context.Context, err error) {
	r := j.result
	r.Timing.Seconds, r.Timing.Phases = j.stopwatch.stop()
	r.Timing.PeakMemory = proc.OwnPeakMemory()
	if r.Valid = err == nil; r.Valid {
		return
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx) // whatever else failed may have been cut short
	}
	var known bool
	if r.Invalid, known = errors.AsType[*mutant.Invalid](err); !known {
		r.Invalid = mutant.Invalidf(mutant.ToolFailed, "%v", err)
	}
	r.Score, r.Gate, r.Detectors, r.Invariants = nil, nil, nil, nil
	if r.Invalid.Reason == mutant.BudgetSpent || r.Invalid.Reason == mutant.Interrupted {
		return
	}
	// The instrument is in doubt, and so is everything that it said.
	for _, m := range r.Mutants {
		if m.Status != mutant.Excluded {
			m.Verdict = mutant.Verdict{}
		}
	}
}

// newFolder returns an empty temporary folder. If it cannot be made, its first use says why.
func (j *job) newFolder() string {
	dir := filepath.Join(string(j.temp), strconv.FormatInt(j.folders.Add(1), 10))
	_ = j.temp.MkdirAll(dir)
	return dir
}
