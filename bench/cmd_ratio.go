package main

import (
	"context"
	"flag"
	"fmt"
)

func ratioCommand(flags *flag.FlagSet) runFunc {
	rounds := flags.Int("rounds", 5, "measurements of each kind")
	file := flags.String("edit", "", "the `file` to edit (default: one of the root package)")
	most := flags.Float64("max", 0, "fail if an edit and a sweep take more than this many `cycles`")

	return func(ctx context.Context, b *bench, subjects []subject) error {
		if len(subjects) != 1 || *rounds < 1 {
			return fmt.Errorf("%w: ratio needs one subject and at least one round", errUsage)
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
		// The second shows what go's build cache saves.
		cycles, err := measureCycles(ctx, ed, *rounds, []timing{{"edit, sweep", ed.editedSweep}, {"sweep, unchanged", ed.sweep}})
		if err != nil {
			return err
		}
		ratio := cycles[0]
		b.printf("\nA sweep after a fresh edit takes %.2f edit-build-test cycles.", ratio)
		if *most > 0 && ratio > *most {
			return fmt.Errorf("%w: that is more than %g", errDoesNotHold, *most)
		}
		return nil
	}
}
