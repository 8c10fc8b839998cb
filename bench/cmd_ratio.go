package main

import (
	"context"
	"flag"
	"fmt"
	"runtime"
	"slices"
	"time"
)

// A timing is one thing that ratio measures.
type timing struct {
	name    string
	measure func(editor, context.Context) (time.Duration, error)
}

// timings are taken in this order in every round, so that a change in the
// machine's load meets them all. The first is the unit, the second the headline.
var timings = []timing{
	{"edit, go test", editor.cycle},
	{"edit, sweep", editor.editedSweep},
	{"sweep, unchanged", editor.sweep},
}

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
		toolchain, err := goOutput(ctx, ed.dir, ed.env(), "version")
		if err != nil {
			return err
		}
		seconds, err := measureRounds(ctx, ed, *rounds)
		if err != nil {
			return err
		}

		b.printf("%s: %d rounds, %d workers, %d CPUs, %s\n", l.name, *rounds, b.jobs, runtime.NumCPU(), toolchain)
		unit := median(seconds[0])
		rows := [][]any{{"", "median s", "range s", "cycles"}}
		for i, s := range seconds {
			rows = append(rows, []any{
				timings[i].name, fmt.Sprintf("%.2f", median(s)),
				fmt.Sprintf("%.2f-%.2f", slices.Min(s), slices.Max(s)), fmt.Sprintf("%.2f", median(s)/unit),
			})
		}
		b.printTable(rows)
		ratio := median(seconds[1]) / unit
		b.printf("\nA sweep after a fresh edit takes %.2f edit-build-test cycles.", ratio)
		if *most > 0 && ratio > *most {
			return fmt.Errorf("%w: that is more than %g", errDoesNotHold, *most)
		}
		return nil
	}
}

// measureRounds returns the seconds of each timing, after a round that only warms the caches.
func measureRounds(ctx context.Context, ed editor, rounds int) ([][]float64, error) {
	seconds := make([][]float64, len(timings))
	for round := range rounds + 1 {
		for i, t := range timings {
			elapsed, err := t.measure(ed, ctx)
			if err != nil {
				return nil, err
			}
			ed.lab.logf("round %d/%d: %s: %.2f s", round, rounds, t.name, elapsed.Seconds())
			if round > 0 {
				seconds[i] = append(seconds[i], elapsed.Seconds())
			}
		}
		if round == 0 {
			ed.lab.cache.mark()
		}
	}
	return seconds, nil
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
