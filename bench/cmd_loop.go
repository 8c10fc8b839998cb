package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
)

func loopCommand(flags *flag.FlagSet) runFunc {
	rounds := flags.Int("rounds", 5, "measurements of each kind")
	file := flags.String("edit", "", "the `file` to edit for a cycle (default: one of the root package)")
	seed := flags.Uint64("seed", 1, "seed for the lines that --diff gets")
	mostAgain := flags.Float64("max-again", 0, "fail if an unchanged sweep takes more than this many `cycles`")
	mostDiff := flags.Float64("max-diff", 0, "fail if a one-line --diff takes more than this many `cycles`")

	return func(ctx context.Context, b *bench, subjects []subject) error {
		if len(subjects) != 1 || *rounds < 1 {
			return fmt.Errorf("%w: loop needs one subject and at least one round", errUsage)
		}
		l, err := openLab(ctx, b, subjects[0])
		if err != nil {
			return err
		}
		defer l.close()
		ed, err := newEditor(ctx, l, *file)
		if err != nil {
			return err
		}
		lists := []string{"", "all"}
		if b.ops != "" {
			lists = []string{b.ops}
		}
		var timings []timing
		var bounds []float64
		for i, ops := range lists {
			label := cmp.Or(ops, "default")
			l.logf("cold sweep, %s operators", label)
			p, err := newPull(ctx, l, fmt.Sprint("loop", i), ops, *seed)
			if err != nil {
				return err
			}
			timings = append(timings, timing{"unchanged, " + label, p.again}, timing{"one-line --diff, " + label, p.diff})
			bounds = append(bounds, *mostAgain, *mostDiff)
		}
		cycles, err := measureCycles(ctx, ed, *rounds, timings)
		if err != nil {
			return err
		}
		var misses []error
		for i, most := range bounds {
			if most > 0 && cycles[i] > most {
				misses = append(misses, fmt.Errorf("%w: %s: more than %g cycles", errDoesNotHold, timings[i].name, most))
			}
		}
		return errors.Join(misses...)
	}
}
