package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// A rival is one way to judge a subject's mutants. Adding one takes a file.
type rival struct {
	name string
	// run judges a fresh copy. With warm set it need only do enough to get
	// what it compiles besides the subject into go's build cache.
	run func(ctx context.Context, box sandbox, warm bool) (tally, error)
	// once is for a tool that is too slow to take part in every round.
	once bool
}

// A tally is one run of a rival.
type tally struct {
	mutants, executed int
	elapsed           time.Duration
	statuses          string // how many of each, in the tool's own words
}

func summarise(statuses []string) string {
	counts := map[string]int{}
	for _, status := range statuses {
		counts[status]++
	}
	var parts []string
	for _, status := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(counts[status], " ", status))
	}
	return strings.Join(parts, ", ")
}

// count tallies a tool's statuses. ran says of each known one whether it took a run of the tests.
func count(statuses []string, ran map[string]bool, elapsed time.Duration) (tally, error) {
	t := tally{mutants: len(statuses), elapsed: elapsed, statuses: summarise(statuses)}
	for _, status := range statuses {
		executed, known := ran[status]
		if !known {
			return t, fmt.Errorf("unknown status %q", status)
		}
		if executed {
			t.executed++
		}
	}
	if t.executed == 0 {
		return t, fmt.Errorf("it executed none of its %d mutants", t.mutants)
	}
	return t, nil
}

// measure runs the rival on a copy of which no cache knows anything.
func (r rival) measure(ctx context.Context, box sandbox, warm bool) (tally, error) {
	if err := box.freshen(); err != nil {
		return tally{}, err
	}
	if err := box.allowGenerics(ctx); err != nil {
		return tally{}, err
	}
	if err := box.commit(ctx); err != nil {
		return tally{}, err
	}
	t, err := r.run(ctx, box, warm)
	if err != nil {
		return t, fmt.Errorf("%s: %w", r.name, err)
	}
	return t, nil
}

// naysayRival sweeps with ops and flags, and leaves its latest result in last. binary is "" for the naysay to measure.
func naysayRival(name, binary, ops string, last *result, flags ...string) rival {
	return rival{name: name, run: func(ctx context.Context, box sandbox, warm bool) (tally, error) {
		box, err := box.withEmptyCache("NAYSAY_CACHE")
		if err != nil {
			return tally{}, err
		}
		if box.binary = binary; warm {
			_, err := box.invoke(ctx, "sweep", box.lab.bench.ops, "--quick")
			return tally{}, err
		}
		r, err := box.invoke(ctx, "sweep", ops, flags...)
		if err != nil {
			return tally{}, err
		}
		if quick := slices.Contains(flags, "--quick"); r.Scope.Quick != quick || r.Timing.Cached > 0 {
			return tally{}, fmt.Errorf("not the sweep that was asked for: quick is %t, and %d verdicts were cached", r.Scope.Quick, r.Timing.Cached)
		}
		*last = r
		executed, err := r.executed()
		var statuses []string
		for _, m := range r.Mutants {
			statuses = append(statuses, m.Status)
		}
		return tally{len(r.Mutants), len(executed), r.elapsed, summarise(statuses)}, err
	}}
}
