package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A selection holds the flags that oracle and fill share: which mutants, under which limits.
type selection struct {
	file      string
	sample    uint
	every     string
	seed      uint64
	timeout   time.Duration
	memoryMiB uint
}

func (sel *selection) declare(flags *flag.FlagSet) {
	flags.StringVar(&sel.file, "result", "", "take the mutants from this JSON `file` and do not run naysay")
	flags.UintVar(&sel.sample, "sample", 0, "take only `N` mutants of each subject")
	flags.StringVar(&sel.every, "every", "", "take every mutant of this `family`, and the -sample from the others")
	flags.Uint64Var(&sel.seed, "seed", 1, "seed for -sample")
	flags.DurationVar(&sel.timeout, "timeout", 0, "time limit for one run of the tests (default: 30s and five baselines)")
	flags.UintVar(&sel.memoryMiB, "memory", 4096, "memory limit for one run of the tests, in `MiB`")
}

// each calls use for every subject in turn, with an oracle and the mutants
// selected from the output of the given naysay command.
func (sel *selection) each(ctx context.Context, b *bench, subjects []subject, command string, use func(*oracle, result) error) error {
	if sel.file != "" && len(subjects) > 1 {
		return fmt.Errorf("%w: -result describes one subject", errUsage)
	}
	one := func(s subject) error {
		l, err := openLab(ctx, b, s)
		if err != nil {
			return err
		}
		defer l.close()
		o, err := newOracle(ctx, l, limits{time: sel.timeout, memory: int64(sel.memoryMiB) << 20})
		if err != nil {
			return err
		}
		r, err := sel.load(ctx, l, command)
		if err != nil {
			return err
		}
		if r.Mutants, err = sel.choose(l, r.Mutants); err != nil {
			return err
		}
		return use(o, r)
	}
	// One subject's trouble need not cost the others their long runs.
	var errs []error
	for _, s := range subjects {
		if err := one(s); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", s.name, err))
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	return errors.Join(errs...)
}

func (sel *selection) load(ctx context.Context, l *lab, command string) (result, error) {
	if sel.file != "" {
		return readResult(sel.file, command)
	}
	l.logf("naysay %s", command)
	box := l.sandbox("swept")
	if err := box.reset(); err != nil {
		return result{}, err
	}
	return box.naysay(ctx, command)
}

// choose checks every mutant against the source, sampled or not.
func (sel *selection) choose(l *lab, mutants []mutant) ([]mutant, error) {
	for _, m := range mutants {
		if _, err := m.apply(l.source); err != nil {
			return nil, err
		}
	}
	total := len(mutants)
	mutants = slices.DeleteFunc(mutants, func(m mutant) bool { return m.Status == "excluded" })
	if len(mutants) < total {
		l.logf("leaving out %d excluded mutants", total-len(mutants))
	}
	if sel.every == "" {
		return sample(mutants, int(sel.sample), sel.seed), nil
	}
	var family, others []mutant
	for _, m := range mutants {
		if strings.HasPrefix(m.Operator, sel.every+".") {
			family = append(family, m)
		} else {
			others = append(others, m)
		}
	}
	if len(family) == 0 {
		return nil, fmt.Errorf("no mutant is of the family %q", sel.every)
	}
	if len(others) == 0 && sel.sample > 0 {
		return nil, fmt.Errorf("every mutant is of the family %q, which leaves none to sample; try -ops all", sel.every)
	}
	chosen := sample(others, int(sel.sample), sel.seed)
	l.logf("all %d %s mutants, and %d of %d others", len(family), sel.every, len(chosen), len(others))
	return append(family, chosen...), nil
}
