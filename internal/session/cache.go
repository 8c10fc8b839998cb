package session

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session/cache"
	"github.com/naysay/naysay/internal/sweep"
)

// A cacheEntry is one round's entry in the verdict cache. A nil one does nothing. The cache only saves time,
// so no failure of it stops a sweep.
type cacheEntry struct {
	session *Session
	round   Round
	store   cache.Store
	key     string
	// rekey computes the key afresh, or returns "" if it cannot.
	rekey func() string
	// interval is the least time between saves. It is long enough that saving takes a small part of the
	// sweep's time.
	interval time.Duration

	mu       sync.Mutex // guards what follows
	entry    cache.Entry
	observed bool
	saved    time.Time
}

func (s *Session) cacheEntryFor(ctx context.Context, r Round) *cacheEntry {
	dir := CacheDir()
	if s.NoCache || s.EachDetector || dir == "" {
		return nil
	}
	settings := []string{
		fmt.Sprintf("%q %q %q %q %q", s.Dir, s.Patterns, s.TestArgs, s.Skip, s.Language),
		fmt.Sprint(s.Timeout, s.MaxMemory, s.Quick, s.NoGroups, r.narrowing.ToMutants, r.narrowing.Changed),
		fmt.Sprintf("%v %q", s.NoSandbox, s.own.Sandbox),
	}
	for _, m := range r.Mutants {
		settings = append(settings, m.ID, m.Replacement, string(m.Status))
	}
	m := &cacheEntry{session: s, round: r, store: cache.Store{Dir: filepath.Join(dir, "verdicts")}, saved: time.Now()}
	m.entry.Verdicts = map[string]mutant.Verdict{}
	// Verdicts reached before Ctrl-C are saved after it, so the key must be computable then too.
	ctx = context.WithoutCancel(ctx)
	var keyer cache.Keyer
	m.rekey = func() string {
		files, _ := git.Checkout{Dir: s.Dir, Procs: s.Procs}.Files(ctx)
		slices.Sort(files)
		inputs, ok := r.Project.inputs(files)
		if !ok {
			return ""
		}
		inputs.Settings = append(inputs.Settings, settings...)
		key, _ := keyer.Key(inputs)
		return key
	}
	if m.key = m.rekey(); m.key == "" {
		return nil
	}
	m.interval = max(2*time.Second, 50*time.Since(m.saved))
	return m
}

// load gives the mutants their cached verdicts, and reports whether that leaves nothing to run.
func (m *cacheEntry) load() (report sweep.Report, complete bool) {
	if m == nil {
		return report, false
	}
	entry, ok := m.store.Get(m.key, os.Environ())
	if !ok {
		return report, false
	}
	for _, mut := range m.round.Mutants {
		if verdict, ok := entry.Verdicts[mut.ID]; ok && mut.Unjudged() {
			mut.Verdict, m.entry.Verdicts[mut.ID] = verdict, verdict
			m.session.Result.Timing.Cached++
		}
	}
	return sweep.Report{Sandbox: entry.Sandbox, Tests: entry.Tests, Controls: entry.Controls, Detectors: entry.Detectors},
		entry.Complete && !slices.ContainsFunc(m.round.Mutants, (*mutant.Mutant).Unjudged)
}

// note records a verdict. It saves the entry now and then, in case naysay is killed.
func (m *cacheEntry) note(judged *mutant.Mutant) {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.add(judged); time.Since(m.saved) > m.interval {
		m.save()
	}
}

func (m *cacheEntry) add(judged *mutant.Mutant) {
	// A flaky verdict is not cached, so that the next sweep tries the mutant again.
	if judged.Status != mutant.Flaky && judged.Status != mutant.Excluded {
		m.entry.Verdicts[judged.ID] = judged.Verdict
	}
}

// drop discards the verdicts that a round has reached so far.
func (m *cacheEntry) drop() {
	if m != nil {
		clear(m.entry.Verdicts)
		m.session.Result.Timing.Cached = 0
		m.store.Drop(m.key)
	}
}

// finish saves a round's verdicts. If the round is invalid for any reason but being stopped, it deletes the
// entry.
func (m *cacheEntry) finish(report sweep.Report, err error) {
	switch {
	case m == nil:
	case err == nil:
		for _, judged := range m.round.Mutants {
			m.add(judged)
		}
		m.entry.Sandbox = report.Sandbox
		m.entry.Complete, m.entry.Tests, m.entry.Controls, m.entry.Detectors = true, report.Tests, report.Controls, report.Detectors
		m.save()
	case !mutant.HasReason(err, mutant.Interrupted, mutant.BudgetSpent):
		m.store.Drop(m.key)
	case report.Tests != nil: // before the baseline ends, it is not known which files the tests read
		m.save()
	}
}

func (m *cacheEntry) save() {
	if !m.observed {
		var variables, paths []string
		for _, subject := range m.round.Project.Subjects {
			if subject.Reads == nil {
				continue
			}
			names, files := subject.Reads()
			variables, paths = append(variables, names...), append(paths, files...)
		}
		m.entry.Seen, m.observed = cache.Observe(variables, paths, os.Environ()), true
	}
	// If a file changed during the sweep, the verdicts are of neither the old tree nor the new one, and are
	// not saved.
	if m.rekey() == m.key {
		_ = m.store.Put(m.key, &m.entry)
	}
	m.saved = time.Now()
}
