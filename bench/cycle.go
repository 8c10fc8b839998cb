package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"
)

// An editor works on one file of a sandbox as a developer would.
type editor struct {
	sandbox
	file string
}

// newEditor makes a clean copy in which to edit file, or else a file of the root package.
func newEditor(ctx context.Context, l *lab, file string) (editor, error) {
	ed := editor{l.sandbox("edited"), file}
	if err := ed.reset(); err != nil {
		return ed, err
	}
	if file == "" {
		var err error
		if ed.file, err = goOutput(ctx, ed.dir, ed.env(), "list", "-f", "{{index .GoFiles 0}}", "."); err != nil {
			return ed, fmt.Errorf("%w: no root package; name a file with -edit: %w", errUsage, err)
		}
	}
	if e, ok := l.source[ed.file]; !ok || !e.mode.IsRegular() {
		return ed, fmt.Errorf("%w: the subject has no file %s", errUsage, ed.file)
	}
	return ed, nil
}

// freshCode is an edit that no cache has seen. A comment or an unused function
// would not do: the test binary could come out the same, and its result cached.
func freshCode() []byte {
	return fmt.Appendf(nil, "\nvar benchEdit uint64\n\nfunc init() { benchEdit = %d }\n", rand.Uint64())
}

func (ed editor) change() error {
	return ed.edit(ed.file, slices.Concat(ed.lab.source[ed.file].data, freshCode()))
}

// cycle times one edit, build and test.
func (ed editor) cycle(ctx context.Context) (time.Duration, error) {
	if err := ed.change(); err != nil {
		return 0, err
	}
	e, err := ed.run(ctx, limits{}, ed.lab.goTest()...)
	if err != nil {
		return 0, err
	}
	if !e.ok() {
		return 0, fmt.Errorf("the tests are red: %v", e)
	}
	output, err := os.ReadFile(ed.log())
	if err != nil {
		return 0, err
	}
	for line := range strings.Lines(string(output)) {
		if strings.HasPrefix(line, "ok ") && !strings.Contains(line, "(cached)") {
			return e.elapsed, nil
		}
	}
	return 0, fmt.Errorf("no test ran after an edit to %s:\n%s", ed.file, e.output)
}

// sweep times a sweep of the copy as it stands.
func (ed editor) sweep(ctx context.Context) (time.Duration, error) {
	r, err := ed.naysay(ctx, "sweep")
	return r.elapsed, err
}

// editedSweep times a sweep whose woven build go cannot have cached. It makes
// an edit of its own, so that it gains nothing from the last cycle's build.
func (ed editor) editedSweep(ctx context.Context) (time.Duration, error) {
	if err := ed.change(); err != nil {
		return 0, err
	}
	return ed.sweep(ctx)
}
