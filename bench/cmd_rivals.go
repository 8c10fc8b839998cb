package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
)

const (
	fullSweep  = "naysay"
	quickSweep = "naysay --quick"
)

// A race is one run of the rivals command.
type race struct {
	rounds, sample                int
	seed                          uint64
	assay                         string
	gremlins                      bool
	minOracle, minAssay, minQuick float64

	rivals  []rival
	tallies map[string][]tally
	full    result // the latest full sweep, whose mutants the oracle samples
	oracle  estimate
}

func rivalsCommand(flags *flag.FlagSet) runFunc {
	r := &race{tallies: map[string][]tally{}}
	flags.IntVar(&r.rounds, "rounds", 3, "runs of each tool")
	flags.IntVar(&r.sample, "sample", 16, "time the oracle on `N` executed mutants in each round")
	flags.Uint64Var(&r.seed, "seed", 1, "seed for -sample")
	flags.StringVar(&r.assay, "assay", "", "also measure this `binary` of assay")
	flags.BoolVar(&r.gremlins, "gremlins", false, "also install and measure gremlins, in one round")
	flags.Float64Var(&r.minOracle, "min-oracle", 0, "fail unless a sweep is `X` times as fast as the oracle, over all mutants")
	flags.Float64Var(&r.minAssay, "min-assay", 0, "fail unless a sweep is `X` times as fast as assay, per executed mutant")
	flags.Float64Var(&r.minQuick, "min-quick", 0, "the same `X` for --quick")

	return func(ctx context.Context, b *bench, subjects []subject) error {
		if err := r.checkUsage(b, subjects); err != nil {
			return err
		}
		l, err := openLab(ctx, b, subjects[0])
		if err != nil {
			return err
		}
		defer l.close()
		if err := r.enter(ctx, b); err != nil {
			return err
		}
		box := l.sandbox("raced")
		if err := r.run(ctx, box); err != nil {
			return err
		}
		if err := box.printHeading(ctx, r.rounds); err != nil {
			return err
		}
		return r.report(b)
	}
}

func (r *race) checkUsage(b *bench, subjects []subject) error {
	switch s := subjects[0]; {
	case len(subjects) != 1 || r.rounds < 1 || r.sample < 1:
		return fmt.Errorf("%w: rivals needs one subject, at least one round and a sample", errUsage)
	case s.part != nil:
		return fmt.Errorf("%w: only a part of %s is swept, and the rivals take whole modules", errUsage, s.name)
	case r.assay == "" && (r.minAssay > 0 || r.minQuick > 0):
		return fmt.Errorf("%w: -min-assay and -min-quick need -assay", errUsage)
	case r.assay != "" && (s.short || b.short || b.skip != ""):
		// They may be what keeps a test off the network.
		return fmt.Errorf("%w: assay would run the tests that -short or -skip leave out", errUsage)
	}
	return nil
}

func (r *race) enter(ctx context.Context, b *bench) error {
	ops := cmp.Or(b.ops, "all")
	r.rivals = []rival{naysayRival(fullSweep, ops, &r.full), naysayRival(quickSweep, ops, new(result), "--quick")}
	if r.assay != "" {
		binary, err := filepath.Abs(r.assay)
		if err != nil {
			return err
		}
		r.rivals = append(r.rivals, assayRival(binary))
	}
	if r.gremlins {
		gremlins, err := gremlinsRival(ctx, b)
		if err != nil {
			return err
		}
		r.rivals = append(r.rivals, gremlins)
	}
	return nil
}

// run takes every rival and the oracle in turn in each round, so that a change
// in the machine's load meets them all.
func (r *race) run(ctx context.Context, box sandbox) error {
	l := box.lab
	o, err := newOracle(ctx, l, limits{memory: 4 << 30})
	if err != nil {
		return err
	}
	for _, rival := range r.rivals {
		l.logf("warming up: %s", rival.name)
		if _, err := rival.measure(ctx, box, true); err != nil {
			return err
		}
	}
	l.cache.mark()
	for round := range r.rounds {
		for _, rival := range r.rivals {
			if rival.once && round > 0 {
				continue
			}
			t, err := rival.measure(ctx, box, false)
			if err != nil {
				return err
			}
			l.logf("round %d/%d: %s: %d executed in %.2f s", round+1, r.rounds, rival.name, t.executed, t.elapsed.Seconds())
			r.tallies[rival.name] = append(r.tallies[rival.name], t)
		}
		l.logf("round %d/%d: the oracle", round+1, r.rounds)
		if err := r.oracle.add(ctx, o, r.full.Mutants, r.sample, r.seed+uint64(round)); err != nil {
			return err
		}
		l.cache.trim()
	}
	return nil
}

// figures returns a rival's seconds in each round, and its median milliseconds per executed mutant.
func (r *race) figures(name string) (seconds []float64, each float64) {
	var costs []float64
	for _, t := range r.tallies[name] {
		seconds, costs = append(seconds, t.elapsed.Seconds()), append(costs, 1000*t.elapsed.Seconds()/float64(t.executed))
	}
	return seconds, median(costs)
}

func (r *race) report(b *bench) error {
	all, executed, err := r.oracle.wall()
	if err != nil {
		return err
	}
	fullSeconds, full := r.figures(fullSweep)
	_, quick := r.figures(quickSweep)
	rows := [][]any{{"", "mutants", "executed", "wall s", "range s", "ms each", "/ naysay", "/ --quick"}}
	row := func(name string, mutants, executed int, wall float64, spread string, each float64) {
		rows = append(rows, []any{
			name, mutants, executed, fmt.Sprintf("%.2f", wall), spread,
			fmt.Sprintf("%.1f", each), fmt.Sprintf("%.2f", each/full), fmt.Sprintf("%.2f", each/quick),
		})
	}
	for _, rival := range r.rivals {
		seconds, each := r.figures(rival.name)
		last := r.tallies[rival.name][len(seconds)-1]
		row(rival.name, last.mutants, last.executed, median(seconds), span(seconds), each)
	}
	ran, total := r.oracle.executed.mutants, r.oracle.executed.mutants+r.oracle.others.mutants
	row("oracle, all", total, total, all, "-", 1000*all/float64(total))
	row("oracle, executed", ran, ran, executed, "-", 1000*executed/float64(ran))
	b.printTable(rows)

	speedUp := all / median(fullSeconds)
	b.printf("\nThe oracle's time is mean seconds x mutants / workers, from %d runs of executed mutants and %d of others; %d more met a limit, and are left out.",
		len(r.oracle.executed.seconds), len(r.oracle.others.seconds), r.oracle.stopped)
	b.printf("A sweep is %.1f times as fast as the oracle over all mutants, and %.1f times over the executed ones.", speedUp, executed/median(fullSeconds))
	misses := []error{atLeast("a sweep", "the oracle", speedUp, r.minOracle)}
	if r.assay != "" {
		_, assay := r.figures("assay")
		misses = append(misses, atLeast("a sweep", "assay", assay/full, r.minAssay), atLeast("--quick", "assay", assay/quick, r.minQuick))
	}
	return errors.Join(misses...)
}

func atLeast(ours, theirs string, ratio, least float64) error {
	if ratio < least {
		return fmt.Errorf("%w: %s is %.2f times as fast as %s, not %g", errDoesNotHold, ours, ratio, theirs, least)
	}
	return nil
}
