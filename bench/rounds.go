package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"time"
)

// A timing is one thing to measure in edit-build-test cycles.
type timing struct {
	name    string
	measure func(context.Context) (time.Duration, error)
	most    float64 // the bound on its median, in cycles; zero for none
}

// cycleCommand is a command that measures the timings of plan on one subject,
// prints their table, and fails if one passes its bound.
func cycleCommand(flags *flag.FlagSet, plan func(context.Context, editor) ([]timing, error)) runFunc {
	rounds := flags.Int("rounds", 5, "measurements of each kind")
	file := flags.String("edit", "", "the `file` to edit for a cycle (default: one of the root package)")

	return func(ctx context.Context, b *bench, subjects []subject) error {
		if len(subjects) != 1 || *rounds < 1 {
			return fmt.Errorf("%w: %s needs one subject and at least one round", errUsage, flags.Name())
		}
		if err := subjects[0].needGo(flags.Name()); err != nil {
			return err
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
		timings, err := plan(ctx, ed)
		if err != nil {
			return err
		}
		cycles, err := measureCycles(ctx, ed, *rounds, timings)
		if err != nil {
			return err
		}
		var misses []error
		for i, t := range timings {
			if t.most > 0 && cycles[i] > t.most {
				misses = append(misses, fmt.Errorf("%w: %s: more than %g cycles", errDoesNotHold, t.name, t.most))
			}
		}
		return errors.Join(misses...)
	}
}

// measureCycles prints a table of the timings, and returns each one's median
// in cycles. Every round takes a cycle and then all of them, so that a change
// in the machine's load meets them all. One more round first warms the caches.
func measureCycles(ctx context.Context, ed editor, rounds int, timings []timing) ([]float64, error) {
	timings = slices.Concat([]timing{{name: "edit, go test", measure: ed.cycle}}, timings)
	seconds := make([][]float64, len(timings))
	for round := range rounds + 1 {
		for i, t := range timings {
			elapsed, err := t.measure(ctx)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", t.name, err)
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

	if err := ed.printHeading(ctx, rounds); err != nil {
		return nil, err
	}
	var cycles []float64
	rows := [][]any{{"", "median s", "range s", "cycles"}}
	for i, s := range seconds {
		cycles = append(cycles, median(s)/median(seconds[0]))
		rows = append(rows, []any{timings[i].name, fmt.Sprintf("%.2f", median(s)), span(s), fmt.Sprintf("%.2f", cycles[i])})
	}
	ed.lab.bench.printTable(rows)
	return cycles[1:], nil
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func span(values []float64) string {
	return fmt.Sprintf("%.2f-%.2f", slices.Min(values), slices.Max(values))
}
