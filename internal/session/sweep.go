package session

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang/languages"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/redact"
	"github.com/naysay/naysay/internal/session/shard"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/usage"
)

// Sweep judges the mutants in scope, and scores the result. found, if set, may refuse the mutants before any test runs.
func (s *Session) Sweep(ctx context.Context, found func(*mutant.Result) error) error {
	known, err := s.FindPinned(ctx)
	if err == nil && found != nil {
		err = found(s.Result)
	}
	if err == nil && s.Result.Shard != nil {
		err = s.describeShard(ctx)
	}
	if err != nil {
		return err
	}
	judge := s.SweepAll
	if s.Diff != "" {
		judge = s.SweepChange
	}
	if err := judge(ctx); err != nil {
		return err
	}
	return s.score(known)
}

// FindPinned finds the mutants and compares them with the lock. It returns a function that says which of them
// the ratchet leaves out of the gate.
func (s *Session) FindPinned(ctx context.Context) (known func(id string) bool, err error) {
	if s.Diff != "" {
		err = s.openChange(ctx)
	}
	if err == nil {
		err = s.Find(ctx)
	}
	if err == nil && s.Diff != "" {
		err = s.checkChangeIsPresent()
	}
	if err != nil {
		return nil, err
	}
	if s.Diff != "" {
		s.compareSites(ctx)
	} else if err := s.checkFloors(); err != nil {
		return nil, err
	}
	if s.Result.Scope.Lock, err = s.Population.CheckLock(s.Unpinned); err != nil {
		return nil, err
	}
	if s.Ratchet {
		return s.Population.Ratchet()
	}
	return func(string) bool { return false }, nil
}

// checkFloors refuses a floor that has no mutant under it, since that could never be missed. It does so only
// in a whole sweep: narrower patterns may rightly leave a floor empty.
func (s *Session) checkFloors() error {
	// A Go module may be named whole by its import path.
	module := s.Project.whole() && len(s.Project.Subjects) == 1 && s.Project.Subjects[0].Root == s.Config.Root && strings.HasSuffix(s.Patterns[0], "/...")
	if s.Language != "" || !slices.Equal(s.Patterns, []string{everything}) && !module {
		return nil
	}
	// A floor that is empty only because of --ops is no mistake in the config.
	usual, _ := languages.Select(s.Config.Sweep.Ops, "")
	for _, floor := range s.Config.Floors {
		scored := func(m *mutant.Mutant) bool {
			return m.Status != mutant.Excluded && !m.Retired && floor.Covers(fspath.Relative(s.Config.Root, filepath.Join(s.Dir, m.File)))
		}
		if fspath.Within(s.Dir, filepath.Join(s.Config.Root, floor.Path)) && !slices.ContainsFunc(s.Result.Mutants, scored) &&
			!slices.ContainsFunc(s.Population.Mutants, func(m *mutant.Mutant) bool { return scored(m) && languages.Has(usual, m.Operator) }) {
			return usage.Errorf("%s: there is no mutant to score in %s, so its floor could never be missed", floor.Place, floor.Path).
				WithHint("`naysay list %s` shows its sites; correct the path, have the sweep take it in, or remove the floor", floor.Path)
		}
	}
	return nil
}

// SweepAll judges every mutant that was found.
func (s *Session) SweepAll(ctx context.Context) error {
	r := s.Result
	if len(r.Mutants) == 0 {
		hint := "`naysay list --operators` says what counts as one; the config's \"helpers\" can name more"
		if !slices.Contains(s.Ops, "all") {
			hint += "; to mutate other code than refusals, pass --ops all"
		}
		return mutant.Invalidf(mutant.NoMutants, "the %d files in scope hold no site for these operators", len(r.Files)).WithHint("%s", hint)
	}
	if s.assignShard(); !slices.ContainsFunc(r.Mutants, (*mutant.Mutant).Unjudged) {
		return nil // all are excluded, so there will be no score
	}
	return s.judge(ctx, Round{Project: s.Project, Mutants: s.withProbes(r.Mutants)})
}

func (s *Session) score(known func(id string) bool) error {
	r := s.Result
	for _, m := range r.Mutants {
		m.Known = m.Status.Against() && m.Lost == nil && known(m.ID)
		if i := slices.IndexFunc(r.Detectors, func(d mutant.Detector) bool { return m.Status.For() && d.Name == m.Witness.Detector }); i >= 0 {
			r.Detectors[i].Caught++
		}
	}
	if r.Shard != nil {
		return shard.Sum(r, s.otherShards)
	}
	return sweep.Sum(r, s.Gate(), s.declared())
}

// Gate returns what the score is held to.
func (s *Session) Gate() sweep.Gate {
	gate := sweep.Gate{MinScore: *s.MinScore, FromRoot: fspath.Relative(s.Config.Root, s.Dir)}
	for _, floor := range s.Config.Floors {
		gate.Floors = append(gate.Floors, mutant.Floor{Path: floor.Path, MinScore: floor.MinScore})
	}
	return gate
}

func (s *Session) declared() (ids []string) {
	for _, m := range s.Population.Declared {
		ids = append(ids, m.ID)
	}
	return ids
}

// AskedFor returns what the command line adds to the config.
func (s *Session) AskedFor() mutant.Asked {
	return mutant.Asked{Patterns: s.Asked.Patterns, Ops: s.Asked.Ops, Language: s.Language, Skip: s.Asked.Skip, TestArgs: redact.List(s.Asked.TestArgs), Ratchet: s.Ratchet}
}
