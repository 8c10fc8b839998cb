package main

import (
	"context"
	"fmt"
	"strings"
)

type pytestHarness struct{ *lab }

func (pytestHarness) command() string { return "pytest" }

// prime caches the bytecode of the unmutated copy outside it, and forbids
// later runs to write any. Python knows a source by its size and second, so
// one mutant could otherwise run as the last one. Against this cache an edit
// always shows, since a clean copy's files are dated copyTime.
func (h pytestHarness) prime(ctx context.Context, w sandbox, lim limits) (sandbox, error) {
	w, err := w.withEmptyCache("PYTHONPYCACHEPREFIX")
	if err != nil {
		return w, err
	}
	if _, err := w.baseline(ctx, lim, h.firstRun()); err != nil {
		return w, err
	}
	w = w.with("PYTHONDONTWRITEBYTECODE=1")
	for _, name := range h.python.packages {
		if err := h.checkImported(ctx, w, lim, name+"/__init__.py"); err != nil {
			return w, err
		}
	}
	return w, nil
}

// checkImported is the control against stale bytecode and against an installed
// copy: an edit that keeps the file's size must be what the tests run.
func (h pytestHarness) checkImported(ctx context.Context, w sandbox, lim limits, file string) error {
	const code = 77
	original := string(h.source[file].data)
	stop := fmt.Sprintf("%-*s", len(original), fmt.Sprintf("import os; os._exit(%d)", code))
	control := mutant{File: file, End: len(original), Original: original, Replacement: stop}
	e, err := w.runMutated(ctx, control, lim, h.firstRun()...)
	if err == nil && e.code != code {
		err = fmt.Errorf("the tests do not import the edited copy of %s: %v", file, e)
	}
	return err
}

func (h pytestHarness) firstRun() []string { return h.uncachedRun() }

func (h pytestHarness) uncachedRun() []string {
	return []string{h.venv.bin("python"), "-m", "pytest", "-x", "-q", "-p", "no:cacheprovider"}
}

func (h pytestHarness) compile(file string) []string {
	return []string{h.venv.bin("python"), "-I", "-c", `import sys; compile(open(sys.argv[1], "rb").read(), sys.argv[1], "exec")`, file}
}

func (h pytestHarness) toolchain(ctx context.Context, w sandbox) (string, error) {
	return output(ctx, w.dir, w.env(), h.venv.bin("python"), "-I", "-c", `import importlib.metadata as m, sys
print(sys.version, sys.platform, sorted(f"{d.metadata['Name']}=={d.version}" for d in m.distributions()))`)
}

// excerpt keeps the end, where pytest sums up.
func (pytestHarness) excerpt(output string) string {
	lines := strings.Split(output, "\n")
	var kept []string
	for _, line := range lines[max(0, len(lines)-8):] {
		kept = append(kept, fmt.Sprintf("%.200s", line))
	}
	return strings.Join(kept, "\n")
}
