package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
)

func hangsCommand(flags *flag.FlagSet) runFunc {
	most := flags.Float64("max", 0, "fail if a mutant that hangs costs more than this many `seconds`")

	return func(ctx context.Context, b *bench, subjects []subject) error {
		b.jobs = 1
		rows := [][]any{{"subject", "executed", "hangs", "trials s", "s/hang"}}
		var misses []error
		for _, s := range subjects {
			r, err := sweepOnce(ctx, b, s)
			if err != nil {
				return err
			}
			executed, _ := r.executed()
			hangs := len(slices.DeleteFunc(slices.Clone(executed), func(m mutant) bool { return m.Status != "timeout" }))
			if hangs == 0 {
				return fmt.Errorf("no mutant of %s hangs", s.name)
			}
			trials := r.Timing.Phases["trials"] + r.Timing.Phases["controls"]
			each := trials / float64(hangs)
			if rows = append(rows, []any{s.name, len(executed), hangs, fmt.Sprintf("%.2f", trials), fmt.Sprintf("%.2f", each)}); *most > 0 && each > *most {
				misses = append(misses, fmt.Errorf("%w: %s: more than %g s for a hang", errDoesNotHold, s.name, *most))
			}
		}
		b.printTable(rows)
		return errors.Join(misses...)
	}
}

func sweepOnce(ctx context.Context, b *bench, s subject) (result, error) {
	l, err := openLab(ctx, b, s)
	if err != nil {
		return result{}, err
	}
	defer l.close()
	box, err := newRepository(ctx, l, "once")
	if err != nil {
		return result{}, err
	}
	return box.invoke(ctx, "sweep", b.ops)
}
