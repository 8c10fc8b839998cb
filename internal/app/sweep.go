package app

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/redact"
	"github.com/naysay/naysay/internal/scratch"
	"github.com/naysay/naysay/internal/shard"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/usage"
)

// Sweep judges the mutants in scope, and scores the result.
func Sweep(ctx context.Context, request Request) (*mutant.Result, error) {
	return perform(ctx, "sweep", request, func(ctx context.Context, j *job) (err error) {
		var promised *issuance
		if j.Receipt != "" {
			if promised, err = j.prepareReceipt(ctx); err != nil {
				return err
			}
		}
		known, err := j.findPinned(ctx)
		if err == nil && promised != nil {
			err = promised.checkTracked(j.result)
		}
		if err == nil && j.result.Shard != nil {
			err = j.describeShard(ctx)
		}
		if err != nil {
			return err
		}
		judge := j.sweepAll
		if j.Diff != "" {
			judge = j.sweepChange
		}
		if err := judge(ctx); err != nil {
			return err
		}
		if err := j.score(known); err != nil || promised == nil {
			return err
		}
		return j.issue(ctx, promised)
	})
}

// findPinned finds the mutants and holds them to the lock. It returns which of them the ratchet lets pass.
func (j *job) findPinned(ctx context.Context) (known func(id string) bool, err error) {
	if j.Diff != "" {
		err = j.openChange(ctx)
	}
	if err == nil {
		err = j.find(ctx)
	}
	if err != nil {
		return nil, err
	}
	if j.Diff != "" {
		j.compareSites(ctx)
	} else if err := j.checkFloors(); err != nil {
		return nil, err
	}
	if j.result.Scope.Lock, err = j.population.CheckLock(j.Unpinned); err != nil {
		return nil, err
	}
	if j.Ratchet {
		return j.population.Ratchet()
	}
	return func(string) bool { return false }, nil
}

// checkFloors refuses a floor that no score could miss, where the sweep takes in all that the floor could be about.
func (j *job) checkFloors() error {
	if j.Language != "" || !slices.Equal(j.Patterns, []string{everything}) {
		return nil
	}
	// --ops may be what leaves it empty, and then the config is not at fault.
	usual, _ := selectOperators(j.config.Sweep.Ops, "")
	for _, floor := range j.config.Floors {
		scored := func(m *mutant.Mutant) bool {
			return m.Status != mutant.Excluded && floor.Covers(config.Relative(j.config.Root, filepath.Join(j.Dir, m.File)))
		}
		if scratch.Within(j.Dir, filepath.Join(j.config.Root, floor.Path)) && !slices.ContainsFunc(j.result.Mutants, scored) &&
			!slices.ContainsFunc(j.population.Mutants, func(m *mutant.Mutant) bool { return scored(m) && hasOperator(usual, m.Operator) }) {
			return usage.Errorf("%s: there is no mutant to score in %s, so its floor could never be missed", floor.Place, floor.Path).
				WithHint("`naysay list %s` shows its sites; correct the path, have the sweep take it in, or remove the floor", floor.Path)
		}
	}
	return nil
}

func (j *job) sweepAll(ctx context.Context) error {
	r := j.result
	if len(r.Mutants) == 0 {
		return mutant.Invalidf(mutant.NoMutants, "the %d files in scope hold no site for these operators", len(r.Files)).
			WithHint("`naysay list --operators` says what counts as one; the config's \"helpers\" can name more")
	}
	if j.deal(); !slices.ContainsFunc(r.Mutants, unjudged) {
		return nil // all are excluded, so there will be no score
	}
	return j.judge(ctx, round{project: j.project, mutants: j.withProbes(r.Mutants)})
}

func (j *job) score(known func(id string) bool) error {
	r := j.result
	for _, m := range r.Mutants {
		m.Known = m.Status.Against() && m.Lost == nil && known(m.ID)
		if i := slices.IndexFunc(r.Detectors, func(d mutant.Detector) bool { return m.Status.For() && d.Name == m.Witness.Detector }); i >= 0 {
			r.Detectors[i].Caught++
		}
	}
	if r.Shard != nil {
		return shard.Sum(r, j.dealtAway)
	}
	return sweep.Sum(r, j.gate(), j.declared())
}

func (j *job) gate() sweep.Gate {
	gate := sweep.Gate{MinScore: *j.MinScore, FromRoot: config.Relative(j.config.Root, j.Dir)}
	for _, floor := range j.config.Floors {
		gate.Floors = append(gate.Floors, mutant.Floor{Path: floor.Path, MinScore: floor.MinScore})
	}
	return gate
}

func (j *job) declared() (ids []string) {
	for _, m := range j.population.Declared {
		ids = append(ids, m.ID)
	}
	return ids
}

func (j *job) askedFor() mutant.Asked {
	return mutant.Asked{Patterns: j.asked.Patterns, Ops: j.asked.Ops, Language: j.Language, Skip: j.asked.Skip, TestArgs: redact.List(j.asked.TestArgs), Ratchet: j.Ratchet}
}
