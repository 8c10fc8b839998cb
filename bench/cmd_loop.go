package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
)

func loopCommand(flags *flag.FlagSet) runFunc {
	seed := flags.Uint64("seed", 1, "seed for the lines that --diff gets")
	mostAgain := flags.Float64("max-again", 0, "fail if an unchanged sweep takes more than this many `cycles`")
	mostDiff := flags.Float64("max-diff", 0, "fail if a one-line --diff takes more than this many `cycles`")

	return cycleCommand(flags, func(ctx context.Context, ed editor) ([]timing, error) {
		l := ed.lab
		lists := []string{"", "all"}
		if l.bench.ops != "" {
			lists = []string{l.bench.ops}
		}
		var timings []timing
		for i, ops := range lists {
			label := cmp.Or(ops, "default")
			l.logf("cold sweep, %s operators", label)
			p, err := newPull(ctx, l, fmt.Sprint("loop", i), ops, *seed)
			if err != nil {
				return nil, err
			}
			timings = append(timings, timing{"unchanged, " + label, p.again, *mostAgain}, timing{"one-line --diff, " + label, p.diff, *mostDiff})
		}
		return timings, nil
	})
}
