package app

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sweep"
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
	if err := j.find(ctx); err != nil {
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

func (j *job) sweepAll(ctx context.Context) error {
	r := j.result
	if len(r.Mutants) == 0 {
		return mutant.Invalidf(mutant.NoMutants, "the %d files in scope hold no site for these operators", len(r.Files)).
			WithHint("`naysay list --operators` says what counts as one; the config's \"helpers\" can name more")
	}
	if !slices.ContainsFunc(r.Mutants, unjudged) {
		return nil // all are excluded, so there will be no score
	}
	return j.judge(ctx, round{project: j.project, mutants: r.Mutants})
}

func (j *job) score(known func(id string) bool) (err error) {
	r := j.result
	for _, m := range r.Mutants {
		m.Known = m.Status.Against() && m.Lost == nil && known(m.ID)
		if i := slices.IndexFunc(r.Detectors, func(d mutant.Detector) bool { return m.Status.For() && d.Name == m.Witness.Detector }); i >= 0 {
			r.Detectors[i].Caught++
		}
	}
	r.Invariants = j.invariants()
	if j.Diff != "" && !slices.ContainsFunc(r.Mutants, func(m *mutant.Mutant) bool { return m.Status != mutant.Excluded }) {
		r.Score, r.Gate = &mutant.Score{}, &mutant.Gate{Passed: true, MinScore: *j.MinScore}
		return nil
	}
	var floors []sweep.Floor
	for _, floor := range j.config.Floors {
		floors = append(floors, sweep.Floor{Path: floor.Path, MinScore: floor.MinScore, Covers: func(file string) bool {
			return floor.Covers(config.Relative(j.config.Root, filepath.Join(j.Dir, file)))
		}})
	}
	r.Score, r.Gate, err = sweep.Score(r.Mutants, *j.MinScore, floors)
	return err
}

// invariants sums up the declared mutants, in the config's order.
func (j *job) invariants() []mutant.Invariant {
	var all []mutant.Invariant
	for _, m := range j.population.Declared {
		i := slices.IndexFunc(all, func(invariant mutant.Invariant) bool { return invariant.Name == m.Invariant })
		if i < 0 {
			i, all = len(all), append(all, mutant.Invariant{Name: m.Invariant, Guarded: true, Witnesses: []string{}})
		}
		invariant := &all[i]
		invariant.Mutants, invariant.Guarded = append(invariant.Mutants, m.ID), invariant.Guarded && m.Status.For()
		if m.Status.For() {
			if name := cmp.Or(m.Witness.Test, m.Witness.Suite); !slices.Contains(invariant.Witnesses, name) {
				invariant.Witnesses = append(invariant.Witnesses, name)
			}
		}
	}
	return all
}
