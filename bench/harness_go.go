package main

import (
	"context"
	"fmt"
	"strings"
)

// compileOnly compiles every package and its tests, and links and runs nothing.
var compileOnly = []string{"go", "list", "-test", "-export", "-f", "{{/* print nothing */}}", "./..."}

type goHarness struct{ subject }

func (goHarness) command() string { return "go test" }

// prime is needed in every worker, since go's caches are keyed by folder.
func (h goHarness) prime(ctx context.Context, w sandbox, lim limits) (sandbox, error) {
	for _, args := range [][]string{h.firstRun(), compileOnly} {
		if _, err := w.baseline(ctx, lim, args); err != nil {
			return w, err
		}
	}
	return w, nil
}

func (h goHarness) firstRun() []string {
	if h.cacheable {
		return h.goTest("-failfast")
	}
	return h.uncachedRun()
}

func (h goHarness) uncachedRun() []string { return h.goTest("-failfast", "-count=1") }

func (goHarness) compile(string) []string { return compileOnly }

func (goHarness) toolchain(ctx context.Context, w sandbox) (string, error) {
	return goOutput(ctx, w.dir, w.env(), "env", "GOVERSION", "GOOS", "GOARCH", "GOFLAGS", "GOEXPERIMENT", "CGO_ENABLED")
}

func (goHarness) excerpt(output string) string {
	var kept []string
	for line := range strings.SplitSeq(output, "\n") {
		if len(kept) < 8 && !strings.HasPrefix(line, "ok ") && !strings.HasPrefix(line, "? ") {
			kept = append(kept, fmt.Sprintf("%.200s", line))
		}
	}
	return strings.Join(kept, "\n")
}
