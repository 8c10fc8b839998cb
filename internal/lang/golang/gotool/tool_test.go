package gotool

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/usage"
)

type files = map[string]string

func plant(t *testing.T, tree files) string {
	for name, value := range map[string]string{"GOFLAGS": "-buildvcs=false", "GOWORK": "", "GOPROXY": "off", "GOTOOLCHAIN": "local"} {
		t.Setenv(name, value)
	}
	dir := t.TempDir()
	for name, text := range tree {
		if err := testtree.WriteFile(filepath.Join(dir, name), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func open(t *testing.T, dir string, args ...string) *Tool {
	tool, err := New(t.Context(), proc.NewFamily(), dir, t.TempDir(), args)
	if err != nil {
		t.Fatal(err)
	}
	return tool
}

func paths(packages []*Package) string {
	var all []string
	for _, p := range packages {
		all = append(all, p.ImportPath)
	}
	return strings.Join(all, " ")
}

func wantInvalid(t *testing.T, err error, reason mutant.Reason, detail, output string) {
	t.Helper()
	got, ok := errors.AsType[*mutant.Invalid](err)
	if !ok || got.Reason != reason || !strings.Contains(got.Detail, detail) || !strings.Contains(got.Output, output) {
		t.Errorf("got %#v, want %s: %s, with the output %q", err, reason, detail, output)
	}
}

func TestPackages(t *testing.T) {
	dir := plant(t, files{
		"m/go.mod": "module m", "m/m.go": "package m", "m/a/a.go": "package a", "m/tagged/t.go": "//go:build x\npackage tagged",
		"m/testdata/go.mod": "module data", "m/testdata/d.go": "package d",
		"m/_x/go.mod": "module under\nrequire under/dep v0.0.0\nreplace under/dep => ./dep", "m/_x/dep/go.mod": "module under/dep", "m/_x/dep/d.go": "package d",
		"m/_x/u.go":       "package u",
		"m/nested/go.mod": "module nested", "m/nested/n.go": "package n", "empty/go.mod": "module empty",
		"w/go.work": "go 1.21\nuse (\n.\n./b\n../m/nested\n)", "w/go.mod": "module w", "w/w.go": "package w", "w/b/go.mod": "module b", "w/b/b.go": "package b",
		"bare/go.work": "go 1.21\nuse ../m/testdata",
	})
	if err := os.Symlink("m", filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ dir, args, root, want string }{
		{"m", "", "m", "m m/a"},
		{"m/a", "-tags x", "m", "m m/a m/tagged"},
		{"link", "", "link", "m m/a"},
		{"m/testdata", "", "m/testdata", "data"},
		{"m/_x", "", "m/_x", "under"},
		{"empty", "", "empty", ""},
		{"w/b", "", "w", "b nested w"},
		{"bare", "", "bare", "data"},
	} {
		tool := open(t, filepath.Join(dir, c.dir), words(c.args)...)
		if got, err := tool.Packages(t.Context()); err != nil || paths(got) != c.want || tool.Root() != filepath.Join(dir, c.root) {
			t.Errorf("%+v: got %q below %s, %v", c, paths(got), tool.Root(), err)
		}
	}
	t.Setenv("GOWORK", "off")
	if got, err := open(t, filepath.Join(dir, "w", "b")).Packages(t.Context()); err != nil || paths(got) != "b" {
		t.Errorf("with the workspace off: got %q, %v", paths(got), err)
	}
}

func TestListings(t *testing.T) {
	tool := open(t, plant(t, files{
		"go.mod": "module m", "m.go": `package m; import _ "errors"`, "in_test.go": "package m", "out_test.go": "package m_test", "bad/b.go": "package b; var _ = x",
	}))
	all, err := tool.Packages(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprintf("%s %s %s %s", all[0].Module.Path, all[0].Sources(), all[0].Tests(), all[0].Imports); got != "m [m.go] [in_test.go out_test.go] [errors]" {
		t.Errorf("got %s", got)
	}
	exports, err := tool.Exports(t.Context(), words("m m/bad"))
	if err != nil || paths(exports) != "m m/bad" || exports[0].Export == "" || exports[1].Error == nil || !strings.Contains(exports[1].Error.Err, "undefined: x") {
		t.Errorf("Exports: got %q, %v", paths(exports), err)
	}
	closure, err := tool.Closure(t.Context(), words("m"))
	if err != nil || !slices.ContainsFunc(closure, func(p *Package) bool { return p.ImportPath == "unsafe" && p.Standard }) {
		t.Errorf("Closure: got %q, %v", paths(closure), err)
	}
	// To go list, no package means the one in this folder.
	for _, list := range []func(context.Context, []string) ([]*Package, error){tool.Exports, tool.Closure} {
		if got, err := list(t.Context(), nil); got != nil || err != nil {
			t.Errorf("of nothing: got %q, %v", paths(got), err)
		}
	}
}

func TestBuildIgnoresCoverageInGOFLAGS(t *testing.T) {
	dir := plant(t, files{"go.mod": "module m", "m.go": "package main; func main() {}"})
	t.Setenv("GOFLAGS", "-buildvcs=false -cover")
	if _, err := open(t, dir).Build(t.Context(), "build", "-o", "m"); err != nil {
		t.Fatal(err)
	}
	if out, err := open(t, dir).Run(t.Context(), "version", "-m", "m"); err != nil || strings.Contains(string(out), "-cover=true") {
		t.Errorf("got %s, %v", out, err)
	}
}

func TestRefusals(t *testing.T) {
	dir := plant(t, files{"m/go.mod": "module m", "none/a": "", "w/go.work": "go 1.21\nuse ./missing", "bad/go.mod": "nonsense"})
	start := func(ctx context.Context, name string, args ...string) error {
		_, err := New(ctx, proc.NewFamily(), filepath.Join(dir, name), t.TempDir(), args)
		return err
	}
	for want, err := range map[string]error{"not in a Go module": start(t.Context(), "none"), "-c cannot be used": start(t.Context(), "m", "-c")} {
		if _, ok := errors.AsType[*usage.Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	_, err := open(t, filepath.Join(dir, "w")).Packages(t.Context())
	wantInvalid(t, err, mutant.BuildFailed, "workspace cannot be loaded", "missing")
	_, err = open(t, filepath.Join(dir, "bad")).Packages(t.Context())
	wantInvalid(t, err, mutant.BuildFailed, "cannot load the module", "nonsense")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := start(ctx, "m"); err != context.Canceled {
		t.Errorf("got %v, want the context's own error", err)
	}
	t.Setenv("GOTOOLCHAIN", "nonsense")
	wantInvalid(t, start(t.Context(), "m"), mutant.BuildFailed, "does not work here", "GOTOOLCHAIN")
	t.Setenv("PATH", dir)
	wantInvalid(t, start(t.Context(), "m"), mutant.ToolFailed, "not on PATH", "")
}

// The real go command cannot be made to answer like this.
func TestRefusalsOfABrokenGoCommand(t *testing.T) {
	dir := plant(t, files{"go.work": "go 1.21"})
	tool := open(t, dir)
	t.Setenv("PATH", dir)
	become := func(script string) {
		if err := os.WriteFile(filepath.Join(dir, "go"), []byte("#!/bin/sh\n"+script), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	become(`case "$*" in *" -e "*) ;; *) echo junk; esac`)
	if _, err := New(t.Context(), tool.Procs, dir, dir, nil); err == nil || !strings.HasPrefix(err.Error(), "reading go env: ") {
		t.Errorf("New: got %v", err)
	}
	if _, err := tool.Packages(t.Context()); err == nil || !strings.HasPrefix(err.Error(), "reading go list: ") {
		t.Errorf("Packages: got %v", err)
	}
	become("exit 7")
	_, err := tool.Packages(t.Context())
	wantInvalid(t, err, mutant.BuildFailed, "cannot be loaded", "exit status 7")
}
