package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
)

const (
	fullSweep  = "naysay"
	quickSweep = "naysay --quick"
)

// A race is one run of the rivals command.
type race struct {
	rounds, sample                                       int
	seed                                                 uint64
	assay, release                                       string
	quick                                                bool
	gremlins, mutmut, stryker                            bool
	only                                                 string
	minOracle, minAssay, minMutmut, minStryker, minQuick float64
	minRelease                                           float64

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
	flags.StringVar(&r.release, "release", "", "also measure this `binary`, an earlier release of naysay")
	flags.BoolVar(&r.gremlins, "gremlins", false, "also install and measure gremlins, in one round")
	flags.BoolVar(&r.quick, "quick", false, "also measure naysay --quick")
	flags.BoolVar(&r.mutmut, "mutmut", false, "also install and measure mutmut, on a Python subject")
	flags.BoolVar(&r.stryker, "stryker", false, "also install and measure Stryker, on a JavaScript subject")
	flags.StringVar(&r.only, "only", "", "mutate only this `file` of a Python or JavaScript subject, for a short trial")
	flags.Float64Var(&r.minOracle, "min-oracle", 0, "fail unless a sweep is `X` times as fast as the oracle, over all mutants")
	flags.Float64Var(&r.minAssay, "min-assay", 0, "fail unless a sweep is `X` times as fast as assay, per executed mutant")
	flags.Float64Var(&r.minMutmut, "min-mutmut", 0, "the same `X` against mutmut")
	flags.Float64Var(&r.minStryker, "min-stryker", 0, "the same `X` against Stryker")
	flags.Float64Var(&r.minRelease, "min-release", 0, "the same `X` against the earlier release")
	flags.Float64Var(&r.minQuick, "min-quick", 0, "the same `X` for --quick, against each of those")

	return func(ctx context.Context, b *bench, subjects []subject) error {
		if err := r.checkUsage(b, subjects); err != nil {
			return err
		}
		l, err := openLab(ctx, b, r.equip(subjects[0]))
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
	case !s.isGo() && (r.assay != "" || r.gremlins):
		return s.needGo("-assay or -gremlins")
	case s.python == nil && r.mutmut:
		return fmt.Errorf("%w: -mutmut is for Python, and %s is %s", errUsage, s.name, s.language())
	case s.npm == nil && r.stryker:
		return fmt.Errorf("%w: -stryker is for JavaScript, and %s is %s", errUsage, s.name, s.language())
	case s.isGo() && r.only != "":
		return fmt.Errorf("%w: -only is for Python and JavaScript, and %s is Go", errUsage, s.name)
	case r.assay == "" && r.minAssay > 0, !r.mutmut && r.minMutmut > 0, !r.stryker && r.minStryker > 0, r.release == "" && r.minRelease > 0,
		r.assay == "" && !r.mutmut && !r.stryker && r.minQuick > 0:
		return fmt.Errorf("%w: bounds against a tool need -assay, -mutmut, -stryker or -release", errUsage)
	case r.assay != "" && (s.short || b.short || b.skip != ""):
		// They may be what keeps a test off the network.
		return fmt.Errorf("%w: assay would run the tests that -short or -skip leave out", errUsage)
	}
	return nil
}

// equip gives every tool the same files to mutate, and the same environment.
func (r *race) equip(s subject) subject {
	if r.only != "" {
		s.part = []string{r.only}
	}
	if r.mutmut {
		project := *s.python
		project.requires = slices.Concat(project.requires, mutmutPins)
		s.python = &project
	}
	if r.stryker {
		project := *s.npm
		project.requires = slices.Concat(project.requires, strykerPins)
		s.npm = &project
	}
	return s
}

func (r *race) enter(ctx context.Context, b *bench) error {
	ops := cmp.Or(b.ops, "all")
	r.rivals = []rival{naysayRival(fullSweep, "", ops, &r.full)}
	if r.quick || r.minQuick > 0 {
		r.rivals = append(r.rivals, naysayRival(quickSweep, "", ops, new(result), "--quick"))
	}
	if r.release != "" {
		binary, err := filepath.Abs(r.release)
		if err != nil {
			return err
		}
		r.rivals = append(r.rivals, naysayRival("release", binary, ops, new(result)))
	}
	if r.assay != "" {
		binary, err := filepath.Abs(r.assay)
		if err != nil {
			return err
		}
		r.rivals = append(r.rivals, assayRival(binary))
	}
	if r.mutmut {
		r.rivals = append(r.rivals, mutmutRival())
	}
	if r.stryker {
		r.rivals = append(r.rivals, strykerRival())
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
	if err := r.warm(ctx, box, o); err != nil {
		return err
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

// warm gets what the tools compile, besides the subject, into the caches.
func (r *race) warm(ctx context.Context, box sandbox, o *oracle) error {
	if o.npm != nil {
		// Nothing is compiled ahead, and the oracle's baseline has read Vitest from the disk.
		return nil
	}
	if o.python != nil {
		// pip has compiled the environment, which leaves the standard library.
		_, err := box.baseline(ctx, o.limits, o.tests.uncachedRun())
		return err
	}
	for _, rival := range r.rivals {
		o.logf("warming up: %s", rival.name)
		if _, err := rival.measure(ctx, box, true); err != nil {
			return err
		}
	}
	return nil
}

// figures returns a rival's seconds in each round, and its median milliseconds
// per executed mutant and per mutant.
func (r *race) figures(name string) (seconds []float64, each, eachOfAll float64) {
	var costs, costsOfAll []float64
	for _, t := range r.tallies[name] {
		s := t.elapsed.Seconds()
		seconds = append(seconds, s)
		costs, costsOfAll = append(costs, 1000*s/float64(t.executed)), append(costsOfAll, 1000*s/float64(t.mutants))
	}
	return seconds, median(costs), median(costsOfAll)
}

func (r *race) report(b *bench) error {
	all, executed, err := r.oracle.wall()
	if err != nil {
		return err
	}
	fullSeconds, full, fullOfAll := r.figures(fullSweep)
	rows := [][]any{{"", "mutants", "executed", "wall s", "range s", "ms/executed", "/ naysay", "ms/mutant", "/ naysay"}}
	costs := func(each, full float64) []any {
		return []any{fmt.Sprintf("%.1f", each), fmt.Sprintf("%.2f", each/full)}
	}
	row := func(name string, mutants, executed int, wall float64, spread string, each, eachOfAll float64) {
		rows = append(rows, slices.Concat([]any{name, mutants, executed, fmt.Sprintf("%.2f", wall), spread},
			costs(each, full), costs(eachOfAll, fullOfAll)))
	}
	for _, rival := range r.rivals {
		seconds, each, eachOfAll := r.figures(rival.name)
		last := r.tallies[rival.name][len(seconds)-1]
		row(rival.name, last.mutants, last.executed, median(seconds), span(seconds), each, eachOfAll)
	}
	oracleRow := func(name string, mutants int, wall float64) {
		each := 1000 * wall / float64(mutants)
		row(name, mutants, mutants, wall, "-", each, each)
	}
	oracleRow("oracle, all", r.oracle.executed.mutants+r.oracle.others.mutants, all)
	oracleRow("oracle, executed", r.oracle.executed.mutants, executed)
	b.printTable(rows)
	b.printf("")
	for _, rival := range r.rivals {
		runs := r.tallies[rival.name]
		b.printf("%s: %s", rival.name, runs[len(runs)-1].statuses)
	}

	speedUp := all / median(fullSeconds)
	b.printf("\nThe oracle's time is mean seconds x mutants / workers, from %d runs of executed mutants and %d of others; %d more met a limit, and are left out.",
		len(r.oracle.executed.seconds), len(r.oracle.others.seconds), r.oracle.stopped)
	b.printf("A sweep is %.1f times as fast as the oracle over all mutants, and %.1f times over the executed ones.", speedUp, executed/median(fullSeconds))
	misses := []error{atLeast("a sweep", "the oracle", speedUp, r.minOracle)}
	for name, least := range map[string]float64{"assay": r.minAssay, "mutmut": r.minMutmut, "stryker": r.minStryker, "release": r.minRelease} {
		if r.tallies[name] != nil {
			_, theirs, _ := r.figures(name)
			misses = append(misses, atLeast("a sweep", name, theirs/full, least))
			if r.minQuick > 0 {
				_, quick, _ := r.figures(quickSweep)
				misses = append(misses, atLeast("--quick", name, theirs/quick, r.minQuick))
			}
		}
	}
	return errors.Join(misses...)
}

func atLeast(ours, theirs string, ratio, least float64) error {
	if ratio < least {
		return fmt.Errorf("%w: %s is %.2f times as fast as %s, not %g", errDoesNotHold, ours, ratio, theirs, least)
	}
	return nil
}
