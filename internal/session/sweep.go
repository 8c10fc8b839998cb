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
func (j *Session) Sweep(ctx context.Context, found func(*mutant.Result) error) error {
	known, err := j.FindPinned(ctx)
	if err == nil && found != nil {
		err = found(j.Result)
	}
	if err == nil && j.Result.Shard != nil {
		err = j.describeShard(ctx)
	}
	if err != nil {
		return err
	}
	judge := j.SweepAll
	if j.Diff != "" {
		judge = j.SweepChange
	}
	if err := judge(ctx); err != nil {
		return err
	}
	return j.score(known)
}

// FindPinned finds the mutants and compares them with the lock. It returns a function that says which of them
// the ratchet leaves out of the gate.
func (j *Session) FindPinned(ctx context.Context) (known func(id string) bool, err error) {
	if j.Diff != "" {
		err = j.openChange(ctx)
	}
	if err == nil {
		err = j.Find(ctx)
	}
	if err != nil {
		return nil, err
	}
	if j.Diff != "" {
		j.compareSites(ctx)
	} else if err := j.checkFloors(); err != nil {
		return nil, err
	}
	if j.Result.Scope.Lock, err = j.Population.CheckLock(j.Unpinned); err != nil {
		return nil, err
	}
	if j.Ratchet {
		return j.Population.Ratchet()
	}
	return func(string) bool { return false }, nil
}

// checkFloors refuses a floor that has no mutant under it, since that could never be missed. It does so only
// in a whole sweep: narrower patterns may rightly leave a floor empty.
func (j *Session) checkFloors() error {
	// A Go module may be named whole by its import path.
	module := j.Project.whole() && len(j.Project.Subjects) == 1 && j.Project.Subjects[0].Root == j.Config.Root && strings.HasSuffix(j.Patterns[0], "/...")
	if j.Language != "" || !slices.Equal(j.Patterns, []string{everything}) && !module {
		return nil
	}
	// A floor that is empty only because of --ops is no mistake in the config.
	usual, _ := languages.Select(j.Config.Sweep.Ops, "")
	for _, floor := range j.Config.Floors {
		scored := func(m *mutant.Mutant) bool {
			return m.Status != mutant.Excluded && floor.Covers(fspath.Relative(j.Config.Root, filepath.Join(j.Dir, m.File)))
		}
		if fspath.Within(j.Dir, filepath.Join(j.Config.Root, floor.Path)) && !slices.ContainsFunc(j.Result.Mutants, scored) &&
			!slices.ContainsFunc(j.Population.Mutants, func(m *mutant.Mutant) bool { return scored(m) && languages.Has(usual, m.Operator) }) {
			return usage.Errorf("%s: there is no mutant to score in %s, so its floor could never be missed", floor.Place, floor.Path).
				WithHint("`naysay list %s` shows its sites; correct the path, have the sweep take it in, or remove the floor", floor.Path)
		}
	}
	return nil
}

// SweepAll judges every mutant that was found.
func (j *Session) SweepAll(ctx context.Context) error {
	r := j.Result
	if len(r.Mutants) == 0 {
		return mutant.Invalidf(mutant.NoMutants, "the %d files in scope hold no site for these operators", len(r.Files)).
			WithHint("`naysay list --operators` says what counts as one; the config's \"helpers\" can name more")
	}
	if j.assignShard(); !slices.ContainsFunc(r.Mutants, (*mutant.Mutant).Unjudged) {
		return nil // all are excluded, so there will be no score
	}
	return j.judge(ctx, Round{Project: j.Project, Mutants: j.withProbes(r.Mutants)})
}

func (j *Session) score(known func(id string) bool) error {
	r := j.Result
	for _, m := range r.Mutants {
		m.Known = m.Status.Against() && m.Lost == nil && known(m.ID)
		if i := slices.IndexFunc(r.Detectors, func(d mutant.Detector) bool { return m.Status.For() && d.Name == m.Witness.Detector }); i >= 0 {
			r.Detectors[i].Caught++
		}
	}
	if r.Shard != nil {
		return shard.Sum(r, j.otherShards)
	}
	return sweep.Sum(r, j.Gate(), j.declared())
}

// Gate returns what the score is held to.
func (j *Session) Gate() sweep.Gate {
	gate := sweep.Gate{MinScore: *j.MinScore, FromRoot: fspath.Relative(j.Config.Root, j.Dir)}
	for _, floor := range j.Config.Floors {
		gate.Floors = append(gate.Floors, mutant.Floor{Path: floor.Path, MinScore: floor.MinScore})
	}
	return gate
}

func (j *Session) declared() (ids []string) {
	for _, m := range j.Population.Declared {
		ids = append(ids, m.ID)
	}
	return ids
}

// AskedFor returns what the command line adds to the config.
func (j *Session) AskedFor() mutant.Asked {
	return mutant.Asked{Patterns: j.Asked.Patterns, Ops: j.Asked.Ops, Language: j.Language, Skip: j.Asked.Skip, TestArgs: redact.List(j.Asked.TestArgs), Ratchet: j.Ratchet}
}
