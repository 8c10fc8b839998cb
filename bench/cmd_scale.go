package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

func scaleCommand(flags *flag.FlagSet) runFunc {
	most := flags.Float64("max-memory", 0, "fail if naysay itself takes more than this many `MiB`")
	sizes := []int{0} // the subject as it is
	flags.Func("copies", "sweep a module of `N` copies of the subject; 1,10 sweeps two such", func(list string) error {
		sizes = nil
		for text := range strings.SplitSeq(list, ",") {
			n, err := strconv.Atoi(text)
			if err != nil || n < 1 {
				return errors.New("not a list of positive numbers")
			}
			sizes = append(sizes, n)
		}
		return nil
	})

	return func(ctx context.Context, b *bench, subjects []subject) error {
		rows := [][]any{{"subject", "lines", "swept", "mutants", "executed", "wall s", "peak MiB", "suite s", "suite runs"}}
		var errs []error
		for _, s := range subjects {
			for _, copies := range sizes {
				name := s.name
				if copies > 0 {
					name += fmt.Sprint(" x", copies)
				}
				// One subject's trouble need not cost the others their figures.
				row, peak, err := scale(ctx, b, s, copies)
				if err == nil {
					rows = append(rows, append([]any{name}, row...))
					if *most > 0 && peak > *most {
						err = fmt.Errorf("%w: naysay took more than %g MiB", errDoesNotHold, *most)
					}
				}
				if err != nil {
					errs = append(errs, fmt.Errorf("%s: %w", name, err))
				}
			}
		}
		if len(rows) > 1 {
			b.printf("%d workers, %d CPUs", b.jobs, runtime.NumCPU())
			b.printTable(rows)
		}
		return errors.Join(errs...)
	}
}

// scale sweeps a subject once, with only its dependencies in go's build cache.
func scale(ctx context.Context, b *bench, s subject, copies int) (row []any, peakMiB float64, err error) {
	if err := s.needGo("scale"); err != nil {
		return nil, 0, err
	}
	if copies > 0 && s.part != nil {
		return nil, 0, fmt.Errorf("%w: -copies needs a subject that is swept whole", errUsage)
	}
	l, err := openLab(ctx, b, s)
	if err != nil {
		return nil, 0, err
	}
	defer l.close()
	if copies > 0 {
		if l.source, err = l.source.replicate(copies); err != nil {
			return nil, 0, err
		}
	}
	box := l.sandbox("scaled")
	r, err := freshSweep(ctx, box)
	if err != nil {
		return nil, 0, err
	}
	suite, err := timeSuite(ctx, box)
	if err != nil {
		return nil, 0, err
	}
	executed, err := r.executed()
	if r.Timing.PeakMemory <= 0 {
		err = errors.New("the result has no timing.peak_memory")
	}
	if err := errors.Join(err, checkCopies(r.Mutants, copies)); err != nil {
		return nil, 0, err
	}
	var swept []string
	for _, file := range r.Files {
		swept = append(swept, file.Path)
	}
	peakMiB = float64(r.Timing.PeakMemory) / (1 << 20)
	return []any{
		l.source.lines(l.source.names()), l.source.lines(swept), len(r.Mutants), len(executed),
		fmt.Sprintf("%.1f", r.elapsed.Seconds()), fmt.Sprintf("%.0f", peakMiB),
		fmt.Sprintf("%.1f", suite.Seconds()), fmt.Sprintf("%.1f", r.elapsed.Seconds()/suite.Seconds()),
	}, peakMiB, nil
}

// timeSuite times a run of the swept packages' tests, once they are compiled.
func timeSuite(ctx context.Context, box sandbox) (time.Duration, error) {
	if _, err := box.succeed(ctx, slices.Concat(compileOnly[:len(compileOnly)-1], box.lab.patterns())...); err != nil {
		return 0, err
	}
	test := box.lab.goTest("-count=1")
	e, err := box.succeed(ctx, slices.Concat(test[:len(test)-1], box.lab.patterns())...)
	return e.elapsed, err
}

func freshSweep(ctx context.Context, box sandbox, flags ...string) (result, error) {
	l := box.lab
	l.logf("compiling the dependencies")
	if err := box.reset(); err != nil {
		return result{}, err
	}
	if _, err := box.succeed(ctx, slices.Concat(compileOnly[:len(compileOnly)-1], l.patterns())...); err != nil {
		return result{}, err
	}
	l.cache.mark()
	if err := box.freshen(); err != nil {
		return result{}, err
	}
	box, err := box.withEmptyCache("NAYSAY_CACHE")
	if err != nil {
		return result{}, err
	}
	l.logf("sweeping")
	return box.invoke(ctx, "sweep", l.bench.ops, flags...)
}

// lines counts the lines of the named files that are Go, and neither tests nor their data.
func (t tree) lines(names []string) (n int) {
	for _, name := range names {
		if isGoSource(name) && !strings.HasSuffix(name, "_test.go") {
			n += bytes.Count(t[name].data, []byte("\n"))
		}
	}
	return n
}
