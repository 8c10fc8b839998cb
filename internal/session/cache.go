package session

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session/cache"
	"github.com/naysay/naysay/internal/sweep"
)

// The cache only saves time, so no failure of it stops a sweep.

// openCache returns nil if a round is to do without.
func (s *Session) openCache(p *Project) *cache.Cache {
	dir, root := CacheDir(), lang.RootOf(p.Config, p.Subjects)
	if s.NoCache || s.EachDetector || dir == "" {
		return nil
	}
	own := lang.Inputs{
		Settings: []string{fmt.Sprintf("%q %q %q", p.TestArgs, p.Skip, p.Config.Sandbox), fmt.Sprint(s.Timeout, s.MaxMemory, s.NoGroups, s.NoSandbox), fmt.Sprintf("%q", p.Config.JavaScript)},
		Ignores:  func(path string) bool { return fspath.Within(dir, path) },
	}
	for _, d := range p.Config.Detectors {
		d.Place = ""
		// naysay itself reads the reasons of fixtures, and looks for the program, where the sandbox does not see it.
		fixtures, _ := detector.Fixtures(cmp.Or(d.From, p.Config.Root), slices.Concat(d.Inputs, d.Valid))
		if own.Settings = append(own.Settings, fmt.Sprintf("%#v %q", d, fixtures)); len(d.Command) > 0 {
			program, _ := detector.Resolve(d.Command[0], p.Config.Root, nil)
			own.Settings = append(own.Settings, program)
		}
	}
	inputs := []lang.Inputs{own}
	for _, subject := range p.Subjects {
		if subject.Inputs != nil {
			inputs = append(inputs, subject.Inputs())
		}
	}
	c, err := cache.Open(cache.Store{Dir: filepath.Join(dir, "verdicts")}, cache.Project{
		Root: root, WorkTree: p.WorkTree(root), Scratch: string(s.Temp), Inputs: inputs, Environ: os.Environ(), Since: s.Stopwatch.started,
	})
	if err != nil {
		return nil
	}
	return c
}

// runCached runs a round, with as much as can be from the cache.
func (s *Session) runCached(ctx context.Context, r Round) (report sweep.Report, err error) {
	if r.cache = s.openCache(r.Project); r.cache == nil {
		return s.Run(ctx, r)
	}
	key := r.describe(s)
	if whole, found := r.cache.Whole(key); found && r.narrowing.ToTests == nil && r.take(whole) {
		s.Result.Timing.Cached += len(whole.Verdicts)
		return whole.Report, nil
	}
	open := slices.DeleteFunc(slices.Clone(r.Mutants), func(m *mutant.Mutant) bool { return !m.Unjudged() })
	stop := saveNowAndThen(r.cache)
	report, err = s.Run(ctx, r)
	stop()
	s.Result.Timing.Cached += report.Recalled
	switch {
	case err == nil && r.narrowing.ToTests == nil:
		whole := cache.Whole{Verdicts: map[string]mutant.Verdict{}, Report: report}
		for _, m := range open {
			// A flaky verdict is left out, so that the next sweep tries the mutant again.
			if m.Status != mutant.Flaky {
				whole.Verdicts[m.ID] = m.Verdict
			}
		}
		_, _ = r.cache.PutWhole(key, whole), r.cache.Save()
	case err == nil, mutant.HasReason(err, mutant.Interrupted, mutant.BudgetSpent):
		_ = r.cache.Save()
	default:
		r.cache.Forget()
	}
	return report, err
}

// describe returns what tells a round from others on the same code.
func (r Round) describe(s *Session) []string {
	key := []string{fmt.Sprintf("%q %q", s.Patterns, s.Language), fmt.Sprint(s.Quick, r.Project.Config.Sweep.OwnTests, r.narrowing.ToMutants)}
	for _, path := range r.narrowing.Changed {
		key = append(key, fspath.Relative(r.Project.Dir, path))
	}
	for _, m := range r.Mutants {
		key = append(key, m.ID, m.Place(), m.Original, m.Replacement, string(m.Status))
	}
	return key
}

// take gives the round's mutants their verdicts, if a whole result has them all.
func (r Round) take(whole cache.Whole) bool {
	if slices.ContainsFunc(r.Mutants, func(m *mutant.Mutant) bool { return m.Unjudged() && whole.Verdicts[m.ID].Status == "" }) {
		return false
	}
	for _, m := range r.Mutants {
		if m.Unjudged() {
			m.Verdict = whole.Verdicts[m.ID]
		}
	}
	return true
}

// saveNowAndThen saves the history in case naysay is killed, seldom enough to take a small part of the sweep's time.
func saveNowAndThen(c *cache.Cache) (stop func()) {
	const least, factor = 3 * time.Second, 50
	stopping := make(chan struct{})
	go func() {
		for wait := least; ; {
			select {
			case <-stopping:
				return
			case began := <-time.After(wait):
				_ = c.Save()
				wait = max(least, factor*time.Since(began))
			}
		}
	}()
	return func() { stopping <- struct{}{} }
}
