package finder_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/lang/hosted/findertest"
	"github.com/naysay/naysay/internal/lang/javascript/finder"
	"github.com/naysay/naysay/internal/mutant"
)

const workingNPM = `mkdir -p node_modules/@babel/parser && echo '{"version": "7.99.0"}' > node_modules/@babel/parser/package.json`

// nodeWith returns the path of a node that has the script for its npm.
func nodeWith(t *testing.T, npm string) string {
	t.Helper()
	return filepath.Join(filepath.Dir(executable(t, t.TempDir(), "npm", npm)), "node")
}

func TestParserOfTheSubject(t *testing.T) {
	t.Parallel()
	dir := testtree.Write(t, map[string]string{
		"node_modules/@babel/parser/package.json":         `{"version": "7.26.0"}`,
		"new/node_modules/@babel/parser/package.json":     `{"version": "8.30.0"}`,
		"new/old/node_modules/@babel/parser/package.json": `{"version": "7.9.0"}`,
	})
	got, err := finder.Parser(t.Context(), findertest.Family(t), nodeWith(t, "exit 1"), []string{filepath.Join(dir, "new", "old")}, t.TempDir(), func(notice string) { t.Error(notice) })
	if want := filepath.Join(dir, "node_modules", "@babel", "parser"); err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestParserThatCameWithNaysay(t *testing.T) {
	dir := testtree.Write(t, map[string]string{
		"own/package.json": `{"version": "7.29.0"}`,
		"project/node_modules/@babel/parser/package.json": `{"version": "7.26.0"}`,
	})
	cache := t.TempDir()
	for _, c := range []struct{ own, project, want string }{
		{"own", "bare", filepath.Join(dir, "own")},
		{"own", "project", filepath.Join(dir, "project")},
		{"parser.zip/parser", "bare", cache},
	} {
		t.Setenv(finder.ParserVariable, filepath.Join(dir, c.own))
		got, err := finder.Parser(t.Context(), findertest.Family(t), nodeWith(t, workingNPM), []string{filepath.Join(dir, c.project)}, cache, func(string) {})
		if err != nil || !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func TestParserIsInstalledOnce(t *testing.T) {
	t.Parallel()
	node, cache, procs := nodeWith(t, workingNPM), t.TempDir(), findertest.Family(t)
	notices := make(chan string, 4)
	get := func(say func(string)) {
		path, err := finder.Parser(t.Context(), procs, node, nil, cache, say)
		if _, missing := os.Stat(path); err != nil || missing != nil || !strings.HasPrefix(path, cache) {
			t.Errorf("got %q: %v, %v", path, err, missing)
		}
	}
	var racers sync.WaitGroup
	for range cap(notices) {
		racers.Go(func() { get(func(notice string) { notices <- notice }) })
	}
	racers.Wait()
	get(func(notice string) { t.Errorf("again: %s", notice) })
	if left, err := os.ReadDir(cache); err != nil || len(left) != 1 || len(notices) == 0 {
		t.Errorf("after %d notices the cache holds %v: %v", len(notices), left, err)
	}
}

func TestParserCannotBeInstalled(t *testing.T) {
	fails := func(node, cache, want string) {
		t.Helper()
		_, err := finder.Parser(t.Context(), findertest.Family(t), node, nil, cache, func(string) {})
		invalid, ok := errors.AsType[*mutant.Invalid](err)
		if !ok || invalid.Reason != mutant.ToolFailed || !strings.Contains(invalid.Detail, want) || invalid.Hint == "" {
			t.Errorf("got %#v, want %q and a hint", err, want)
		}
	}
	fails(nodeWith(t, "echo offline >&2; exit 1"), t.TempDir(), "offline")
	fails(nodeWith(t, "true"), t.TempDir(), "installed no parser")

	node, cache := nodeWith(t, workingNPM), t.TempDir()
	path, err := finder.Parser(t.Context(), findertest.Family(t), node, nil, cache, func(string) {})
	if err := errors.Join(err, os.Remove(filepath.Join(path, "package.json"))); err != nil {
		t.Fatal(err)
	}
	fails(node, cache, "is damaged")

	t.Setenv("PATH", t.TempDir())
	fails("node", t.TempDir(), `"npm": executable file not found`)
}

func TestAnInterruptedInstallIsNoFaultOfNPM(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := finder.Parser(ctx, findertest.Family(t), nodeWith(t, workingNPM), nil, t.TempDir(), func(string) { cancel() }); err != context.Canceled {
		t.Errorf("got %v", err)
	}
}

func TestAParserWithADamagedManifestIsPassedOver(t *testing.T) {
	dir := testtree.Write(t, map[string]string{
		"node_modules/@babel/parser/package.json":   `{"version": "7.26.0"}`,
		"a/node_modules/@babel/parser/package.json": `{"version": "7.26.0", "version": 8}`,
	})
	got, err := finder.Parser(t.Context(), findertest.Family(t), nodeWith(t, "exit 1"), []string{filepath.Join(dir, "a")}, t.TempDir(), func(notice string) { t.Error(notice) })
	if want := filepath.Join(dir, "node_modules", "@babel", "parser"); err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
