package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
)

func editsCommand(flags *flag.FlagSet) runFunc {
	rounds := flags.Int("rounds", 3, "edits of each kind")
	seed := flags.Uint64("seed", 1, "seed for the places to edit")
	most := flags.Float64("max", 0, "fail if a kind of edit takes more than this `share` of a cold sweep's runs")

	return func(ctx context.Context, b *bench, subjects []subject) error {
		if len(subjects) != 1 || *rounds < 1 {
			return fmt.Errorf("%w: edits needs one subject and at least one round", errUsage)
		}
		if err := subjects[0].needGo("edits"); err != nil {
			return err
		}
		l, err := openLab(ctx, b, subjects[0])
		if err != nil {
			return err
		}
		defer l.close()
		e, err := newEditing(ctx, l, *seed)
		if err != nil {
			return err
		}
		rows := [][]any{{"", "runs", "share", "range", "median s"}, {"cold", e.cold.Timing.Runs, "1.00", "-", fmt.Sprintf("%.2f", e.cold.elapsed.Seconds())}}
		var misses []error
		for _, kind := range []struct {
			name string
			make func() (change, error)
		}{{"comment", e.comment}, {"function", e.statement}, {"new test", e.newTest}, {"deleted test", e.deletedTest}} {
			var runs, shares, seconds []float64
			for round := range *rounds {
				r, err := e.after(ctx, kind.make, round == 0)
				if err != nil {
					return fmt.Errorf("%s: %w", kind.name, err)
				}
				runs, seconds = append(runs, float64(r.Timing.Runs)), append(seconds, r.elapsed.Seconds())
				shares = append(shares, float64(r.Timing.Runs)/float64(e.cold.Timing.Runs))
			}
			rows = append(rows, []any{kind.name, median(runs), fmt.Sprintf("%.2f", median(shares)), span(shares), fmt.Sprintf("%.2f", median(seconds))})
			if *most > 0 && median(shares) > *most {
				misses = append(misses, fmt.Errorf("%w: %s: more than %g of the runs", errDoesNotHold, kind.name, *most))
			}
		}
		if err := e.box.printHeading(ctx, *rounds); err != nil {
			return err
		}
		b.printTable(rows)
		return errors.Join(misses...)
	}
}

// An editing is a repository that has been swept once.
type editing struct {
	*changer
	box  sandbox
	ops  string
	cold result
	// filled is the cache as that sweep left it.
	filled string
}

func newEditing(ctx context.Context, l *lab, seed uint64) (e *editing, err error) {
	e = &editing{ops: cmp.Or(l.bench.ops, "all")}
	if e.box, err = newRepository(ctx, l, "edits"); err != nil {
		return nil, err
	}
	l.logf("cold sweep")
	if e.cold, err = e.box.invoke(ctx, "sweep", e.ops); err != nil {
		return nil, err
	}
	if e.cold.Timing.Runs == 0 {
		return nil, errors.New("the result has no timing.runs")
	}
	e.filled = e.box.cacheFolder("NAYSAY_CACHE") + ".filled"
	if err := cmp.Or(removeTree(e.filled), os.CopyFS(e.filled, os.DirFS(e.box.cacheFolder("NAYSAY_CACHE")))); err != nil {
		return nil, err
	}
	e.changer, err = newChanger(l.source, e.cold, seed)
	return e, err
}

// after sweeps after one edit, with nothing in the cache but the first sweep. With check, a sweep with no cache must
// then give the same verdicts.
func (e *editing) after(ctx context.Context, edit func() (change, error), check bool) (result, error) {
	c, err := edit()
	if err != nil {
		return result{}, err
	}
	cache := e.box.cacheFolder("NAYSAY_CACHE")
	if err := cmp.Or(removeTree(cache), os.CopyFS(cache, os.DirFS(e.filled)), e.box.edit(c.file, c.data)); err != nil {
		return result{}, err
	}
	r, err := e.box.invoke(ctx, "sweep", e.ops)
	if err != nil {
		return r, err
	}
	e.box.lab.logf("%s: %d runs in %.2f s", c.about, r.Timing.Runs, r.elapsed.Seconds())
	if check {
		cold, err := e.box.invoke(ctx, "sweep", e.ops, "--no-cache")
		if err != nil {
			return r, err
		}
		for _, m := range cold.Mutants {
			if !slices.Contains(r.Mutants, m) {
				return r, fmt.Errorf("%w: %v is %s only with no cache", errDoesNotHold, m, m.Status)
			}
		}
	}
	return r, e.box.edit(c.file, e.source[c.file].data)
}
