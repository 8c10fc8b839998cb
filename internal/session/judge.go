package session

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/session/cache"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
)

// A Round is one call of package sweep, with its own build, baseline and controls. It judges the mutants that
// have no status yet.
type Round struct {
	Project   *Project
	Mutants   []*mutant.Mutant
	narrowing lang.Narrowing
	onOutput  func(m int, output string)
	// OnProbes, if set, gets the mutants that each test fires, and the round ends there with no verdicts.
	OnProbes func(trial.Test)
	// cache may be nil.
	cache *cache.Cache
}

// Run runs a round.
func (s *Session) Run(ctx context.Context, r Round) (sweep.Report, error) {
	if !proc.Supported {
		return sweep.Report{}, mutant.Invalidf(mutant.ToolFailed, "naysay cannot stop a runaway mutant on %s, so it runs none", runtime.GOOS).
			WithHint("sweep on Linux or macOS; on Windows, WSL will do")
	}
	timing := &s.Result.Timing
	timing.Workers = s.WorkerCount()
	options := sweep.Options{
		Timeout: s.Timeout, MaxMemory: s.MaxMemory, Budget: s.Budget, NoGroups: s.NoGroups, Quick: s.Quick, NoSandbox: s.NoSandbox,
		EachDetector: s.EachDetector && r.Project == s.Project, Progress: s.Stopwatch, Skip: s.Skip, Notice: s.Notice, OnOutput: r.onOutput, OnProbes: r.OnProbes,
	}
	open := slices.DeleteFunc(slices.Clone(r.Mutants), func(m *mutant.Mutant) bool { return m.Status == mutant.Excluded })
	for ; ; options.Cold = true {
		stage := r.Project.Stage(r.Mutants, r.narrowing)
		done := s.contain(stage.Template, r.cache != nil)
		if options.Executor = trial.NewExecutor(stage.Template, s.NewFolder(), timing.Workers); r.cache != nil {
			stage.Units, options.Executor.Tracer, options.History = r.cache.Units, r.cache.Trace, r.cache
		}
		report, err := sweep.Run(ctx, stage, r.Mutants, options)
		done()
		timing.Runs += options.Executor.Runs()
		// If the closing control failed after forked trials, state loaded before the fork may have expired,
		// such as a token made at import. So the round is run again, with a new process for each trial.
		if !report.Forked || !slices.ContainsFunc(report.Controls, func(c mutant.Control) bool { return c.Name == sweep.StillGreen && !c.Passed }) {
			return report, err
		}
		for _, m := range open {
			m.Verdict = mutant.Verdict{}
		}
		if r.cache != nil {
			r.cache.Forget()
		}
	}
}

// WorkerCount is how many trials run at once.
func (s *Session) WorkerCount() int {
	if s.Result.Scope.Serial {
		return 1
	}
	return cmp.Or(s.Workers, runtime.GOMAXPROCS(0))
}

// judge runs the round that the result is about.
func (s *Session) judge(ctx context.Context, r Round) error {
	report, err := s.runCached(ctx, r)
	// A changed source would explain most other failures, so it comes first.
	err = cmp.Or(s.checkUnchanged(), err)
	result := s.Result
	result.Tests, result.Controls, result.Timing.InPlace = report.Tests, append(result.Controls[:0], report.Controls...), report.InPlace
	result.Sandbox = cmp.Or(report.Sandbox, result.Sandbox)
	result.Detectors, result.Timing.Cold = slices.Clone(report.Detectors), report.Cold
	return err
}

// JudgeSome judges a few mutants, and builds and runs no more than they need.
func (s *Session) JudgeSome(ctx context.Context, some []*mutant.Mutant, narrowing lang.Narrowing, onOutput func(int, string)) error {
	folders := map[string]bool{}
	for _, m := range some {
		folders[path.Dir(m.File)] = true
	}
	near := s.watching(some, func(m *mutant.Mutant) bool { return folders[path.Dir(m.File)] })
	err := s.judge(ctx, Round{Project: s.Project, Mutants: near, narrowing: narrowing, onOutput: onOutput})
	if !untested(err) {
		return err
	}
	// No test loads the code near these mutants, so they are unfired. To tell that from probes that do not
	// work, the round is run again with the whole project woven.
	return s.judge(ctx, Round{Project: s.Project, Mutants: s.watching(some, func(*mutant.Mutant) bool { return true }), onOutput: onOutput})
}

// watching returns some mutants together with other refusals that are woven but not judged. Their probes show
// which refusal masks a survivor.
func (s *Session) watching(some []*mutant.Mutant, wanted func(*mutant.Mutant) bool) []*mutant.Mutant {
	all, judged := slices.Clone(some), map[*mutant.Mutant]bool{}
	for _, m := range some {
		judged[m] = true
	}
	for _, m := range s.Population.Mutants {
		if m.IsRefusal() && !m.Retired && !judged[m] && wanted(m) {
			all = append(all, asProbe(m))
		}
	}
	slices.SortStableFunc(all, mutant.Compare)
	return all
}

// asProbe returns a copy of a mutant that will be woven but not judged.
func asProbe(m *mutant.Mutant) *mutant.Mutant {
	probe := *m
	probe.Verdict = mutant.Verdict{Status: mutant.Excluded}
	return &probe
}

// untested reports whether err says only that no test ran the code.
func untested(err error) bool { return mutant.HasReason(err, mutant.NoTests, mutant.CodeNotLoaded) }

func (s *Session) checkUnchanged() error {
	for _, file := range s.Result.Files {
		content, _ := os.ReadFile(filepath.Join(s.Dir, file.Path))
		if mutant.FileOf(file.Path, content) != file {
			return mutant.Invalidf(mutant.SourceChanged, "%s changed during the sweep, so the verdicts are not about the code as it stands", file.Path).
				WithHint("run it again; if a test writes that file, leave the test out with --skip")
		}
	}
	return nil
}
