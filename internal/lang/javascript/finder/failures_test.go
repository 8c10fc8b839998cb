package finder_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/lang/javascript/finder"
)

// withLimit runs work under a limit of the system's. Permissions would not stop root.
func withLimit(t *testing.T, resource int, most uint64, work func() error) error {
	var old syscall.Rlimit
	if syscall.Getrlimit(resource, &old) != nil || syscall.Setrlimit(resource, &syscall.Rlimit{Cur: most, Max: old.Max}) != nil {
		t.Fatal("the limit cannot be set")
	}
	defer syscall.Setrlimit(resource, &old)
	return work()
}

func TestAQuestionThatCannotBeWrittenIsNotAsked(t *testing.T) {
	r := finder.Request{Node: executable(t, t.TempDir(), "node", "echo []"), Temp: t.TempDir(), Procs: family(t)}
	ask := func() error {
		_, err := finder.Check(t.Context(), r, []finder.Text{{Path: "a.js", Bytes: make([]byte, 1<<20)}})
		return err
	}
	// The request is too large for the first, and the script's own files cannot be opened under the second.
	if err := withLimit(t, syscall.RLIMIT_FSIZE, 1<<20, ask); !strings.Contains(fmt.Sprint(err), "request.json: file too large") {
		t.Errorf("got %v", err)
	}
	if err := withLimit(t, syscall.RLIMIT_NOFILE, 0, ask); !strings.Contains(fmt.Sprint(err), ".cjs: too many open files") {
		t.Errorf("got %v", err)
	}
	r.Temp = filepath.Join(r.Temp, "gone")
	if err := ask(); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), r.Temp) {
		t.Errorf("got %v", err)
	}
}

func TestACacheThatCannotBeWrittenIsNamed(t *testing.T) {
	node, cache := nodeWith(t, workingNPM), t.TempDir()
	install := func() error {
		_, err := finder.Parser(t.Context(), family(t), node, nil, cache, func(string) {})
		return err
	}
	if err := withLimit(t, syscall.RLIMIT_NOFILE, 0, install); !strings.Contains(fmt.Sprint(err), "package.json: too many open files") {
		t.Errorf("got %v", err)
	}
	cache = filepath.Join(write(t, "file", ""), "cache")
	if err := install(); !strings.Contains(fmt.Sprint(err), "file: not a directory") {
		t.Errorf("got %v", err)
	}
	// The longest path there can be has no room for a folder within it.
	cache = t.TempDir()
	for _, name := range []string{strings.Repeat("n", 200), "n"} {
		for os.Mkdir(filepath.Join(cache, name), 0o700) == nil {
			cache = filepath.Join(cache, name)
		}
	}
	if err := install(); !strings.Contains(fmt.Sprint(err), "mkdir "+filepath.Join(cache, "draft")) {
		t.Errorf("got %.200v", err)
	}
}

func TestAnInterruptedInstallIsNoFaultOfNPM(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := finder.Parser(ctx, family(t), nodeWith(t, workingNPM), nil, t.TempDir(), func(string) { cancel() }); err != context.Canceled {
		t.Errorf("got %v", err)
	}
}

func TestAParserWithADamagedManifestIsPassedOver(t *testing.T) {
	dir := testtree.Write(t, map[string]string{
		"node_modules/@babel/parser/package.json":   `{"version": "7.26.0"}`,
		"a/node_modules/@babel/parser/package.json": `{"version": "7.26.0", "version": 8}`,
	})
	got, err := finder.Parser(t.Context(), family(t), nodeWith(t, "exit 1"), []string{filepath.Join(dir, "a")}, t.TempDir(), func(notice string) { t.Error(notice) })
	if want := filepath.Join(dir, "node_modules", "@babel", "parser"); err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
