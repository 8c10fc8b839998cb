package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

func weaveCommand(*flag.FlagSet) runFunc {
	return func(ctx context.Context, b *bench, subjects []subject) error {
		b.jobs = 1
		l, err := openLab(ctx, b, subjects[0])
		if err != nil {
			return err
		}
		defer l.close()
		path := filepath.Join(b.temp, "times")
		box := l.sandbox("woven").with("BENCH_TIMES=" + path)
		if err := box.reset(); err != nil {
			return err
		}
		if _, err := box.succeed(ctx, l.goTest("-count=1")...); err != nil {
			return err
		}
		if _, err := box.invoke(ctx, "sweep", "all", "--no-cache", "--quick", "--sandbox=off", "--timeout=1s"); err != nil {
			return err
		}
		text, _ := os.ReadFile(path)
		rows, err := slowdowns(string(text))
		if err == nil {
			b.printTable(rows)
		}
		return err
	}
}

// slowdowns takes a line of times for each run: the plain one, the two baselines, and the trials.
func slowdowns(text string) ([][]any, error) {
	var loops [][]float64
	for line := range strings.Lines(text) {
		for i, field := range strings.Fields(line) {
			if i == len(loops) {
				loops = append(loops, nil)
			}
			nanoseconds, _ := strconv.ParseFloat(field, 64)
			loops[i] = append(loops[i], nanoseconds)
		}
	}
	if len(loops) == 0 || slices.ContainsFunc(loops, func(times []float64) bool { return len(times) < 4 }) {
		return nil, errors.New("the subject's test must append a line of times to $BENCH_TIMES in every run")
	}
	rows := [][]any{{"loop", "baseline", "median trial", "slowest trial"}}
	for i, times := range loops {
		ratio := func(t float64) string { return fmt.Sprintf("%.1f", t/times[0]) }
		rows = append(rows, []any{i + 1, ratio(median(times[1:3])), ratio(median(times[3:])), ratio(slices.Max(times[3:]))})
	}
	return rows, nil
}
