//go:build linux || darwin

package probe

import (
	"bytes"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/lang/probe/woven"
)

const variable, mutants, tests = "SUBJECT_SWITCH", 16, 13

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// plant writes the subject, with package woven in it.
func plant(t *testing.T, goLine string) string {
	dir := t.TempDir()
	subject, err := txtar.ParseFile("testdata/subject.txtar")
	must(t, err, testtree.WriteFile(dir+"/go.mod", []byte("module subject\n"+goLine)))
	for _, f := range subject.Files {
		must(t, testtree.WriteFile(filepath.Join(dir, f.Name), f.Data))
	}
	for name, data := range Source("subject/woven", variable, dir+"/live") {
		must(t, testtree.WriteFile(filepath.Join(dir, "woven", name), data))
	}
	return dir
}

func goCommand(t *testing.T, dir string, env []string, args ...string) {
	cmd := exec.Command("go", args...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(cmd.Environ(), []string{"GOFLAGS=-buildvcs=false", "GOWORK=off", "GOPROXY=off", "GOTOOLCHAIN=local"}, env)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v go %v: %v\n%s", env, args, err, out)
	}
}

// summary is a Reading less its times and its tests that did not run.
func summary(r *Reading) string {
	text := fmt.Sprint("hits ", r.Hits)
	if len(r.Follows) > 0 {
		text += fmt.Sprint(" follows ", r.Follows)
	}
	if len(r.Outside) > 0 {
		text += fmt.Sprint(" outside ", r.Outside)
	}
	if r.Current != -1 {
		text += fmt.Sprint(" current ", r.Current)
	}
	for i, test := range r.Tests {
		if test.State != woven.NotRun {
			text += fmt.Sprintf("; %d %s", i, []string{woven.Running: "running", woven.Passed: "passed", woven.Failed: "failed", woven.Skipped: "skipped"}[test.State])
		}
		if len(test.Hits) > 0 {
			text += fmt.Sprint(" ", test.Hits)
		}
	}
	return strings.ReplaceAll(text, "map", "")
}

const (
	idleOutput  = "false false <nil> no true false true false false false\n"
	watchOutput = "true false <nil> no true false true false false false\n"
	onOutput    = "true true <nil> <nil> true true false false false false\n"
)

func modes(modes ...byte) Settings {
	return Settings{Modes: append(modes, make([]byte, mutants-len(modes))...), Tests: tests}
}

func recording(mode byte) Settings {
	return Settings{Modes: bytes.Repeat([]byte{mode}, mutants), Tests: tests, Recording: true}
}

// Each trial's script runs as the leader of a session. In it, t runs the named tests.
var trials = map[string]struct {
	script   string
	settings Settings
	status   int
	output   string
	want     string
}{
	"idle":  {"t TestModes", modes(), 0, idleOutput, "hits []; 0 passed"},
	"watch": {"t TestModes", modes(woven.Watch), 0, watchOutput, "hits [0:1]; 0 passed"},
	"count": {"t TestModes", modes(woven.Count), 0, watchOutput, "hits [0:4]; 0 passed"},
	"on":    {"t TestModes", modes(woven.On), 0, onOutput, "hits [0:1]; 0 passed"},
	"crash": {"t TestModes", modes(woven.Crash), woven.CrashStatus, "forced crash", "hits [0:1] current 0; 0 running"},

	"crash in a test":     {"t TestModes", Settings{Tests: tests, CrashInTest: true}, woven.CrashStatus, "forced crash", "hits []"},
	"crash in an example": {"t Example", Settings{Tests: tests, CrashInTest: true}, woven.CrashStatus, "forced crash", "hits []"},
	"attribution": {
		"t 'TestFails|TestSkips|TestParallel.*|TestCallsOthers|Example' -test.parallel=4", recording(woven.Watch), 1, "FAIL: TestFails",
		"hits [1:1 3:1 4:1 5:1 7:1 15:1] outside [15:1]; 1 failed [1:1]; 2 skipped; 3 passed [3:1]; 4 passed [4:1]; 5 passed [5:1]; 7 passed [7:1]",
	},
	"a later pass":        {"t TestFails -test.count=2", modes(), 1, "FAIL: TestFails", "hits []; 1 failed"},
	"panic":               {"t TestPanics", modes(), 2, "panic: meant", "hits []; 8 failed"},
	"panic in an example": {"t Example_panics", modes(), 2, "panic: meant", "hits []; 9 failed"},
	"exit":                {"t TestExits", recording(woven.Count), 3, "", "hits [10:1 15:1] outside [15:1] current 10; 10 running [10:1]"},
	"followers": {
		"t TestFollows", modes(woven.On, woven.Count, woven.Count, woven.Count, woven.Count), 0, "PASS",
		"hits [0:1 1:1 2:2 3:1 4:1] follows [1:2 2:1]; 11 passed",
	},
	"child with no environment": {"t TestChild", modes(woven.On), 0, onOutput, "hits [0:1]; 12 passed"},
	"child below a wrapper":     {"(t TestChild); exit", modes(woven.On), 0, onOutput, "hits [0:1]; 12 passed"},
	"child in its own session":  {`[ "$(uname)" = Linux ] && export SETSID=1; t TestChild`, modes(woven.On), 0, onOutput, "hits [0:1]; 12 passed"},
	"second test process":       {"(t TestCalled); t TestModes", modes(woven.On), 0, onOutput, "hits [0:1]; 6 passed"},
	"tests of another suite":    {"t 'TestModes|Example'", Settings{Modes: []byte{woven.On}}, 0, onOutput, "hits [0:1]"},
}

func runTrial(t *testing.T, dir, path, script string) (status int, output string) {
	cmd := exec.Command("sh", "-c", `t() { run=$1; shift; exec ./subject.test -test.run="^($run)\$" "$@"; }; `+script)
	cmd.Dir, cmd.SysProcAttr = dir, &syscall.SysProcAttr{Setsid: true}
	cmd.Env = append(cmd.Environ(), variable+"="+path)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return cmd.ProcessState.ExitCode(), string(out)
}

func TestWovenCodeUnderOldGoLines(t *testing.T) {
	for name, goLine := range map[string]string{"no go line": "", "go 1.12": "go 1.12"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := plant(t, goLine)
			goCommand(t, dir, nil, "test", "-c", "-vet=off", "-gcflags=subject/...=-d=checkptr")
			for name, c := range trials {
				path := filepath.Join(t.TempDir(), "switch")
				s, err := Create(path, c.settings)
				must(t, err)
				status, output := runTrial(t, dir, path, c.script)
				r, err := s.Read()
				s.Remove()
				must(t, err)
				if got := summary(r); got != c.want || status != c.status || !strings.Contains(output, c.output) || !r.Attached || !r.CodeLoaded {
					t.Errorf("%s: exit status %d, attached %v, loaded %v\n got %s\nwant %s\n%s", name, status, r.Attached, r.CodeLoaded, got, c.want, output)
				}
			}
			must(t, os.WriteFile(dir+"/empty", nil, 0o600), os.WriteFile(dir+"/short", []byte("12345"), 0o600),
				os.WriteFile(dir+"/junk", bytes.Repeat([]byte{1}, 99), 0o600))
			for _, noSwitch := range []string{"missing", "empty", "short", "junk"} {
				if status, output := runTrial(t, dir, noSwitch, "t 'TestModes|TestParallel|Example'"); status != 0 || !strings.Contains(output, idleOutput) {
					t.Errorf("with the switch %s: exit status %d\n%s", noSwitch, status, output)
				}
			}
		})
	}
}

func TestWovenCodeCrossCompiles(t *testing.T) {
	t.Parallel()
	dir := plant(t, "go 1.12")
	for _, target := range [][]string{{"GOOS=windows", "GOARCH=amd64"}, {"GOOS=darwin", "GOARCH=arm64"}, {"GOOS=linux", "GOARCH=386"}} {
		goCommand(t, dir, target, "build", ".")
	}
}

// Any other import could lead back to the subject, or change the order of its initialisation.
func TestWovenCodeImportsNothingAboveSyscall(t *testing.T) {
	for name, data := range Source("subject/woven", variable, "live") {
		if strings.HasPrefix(name, "warm/") {
			continue // only a test binary's main package imports it
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, data, parser.ImportsOnly)
		must(t, err)
		for _, spec := range file.Imports {
			if !slices.Contains([]string{`"runtime"`, `"sync/atomic"`, `"syscall"`, `"unsafe"`}, spec.Path.Value) {
				t.Errorf("%s imports %s", name, spec.Path.Value)
			}
		}
	}
}

func TestSwitchThatNobodyMapped(t *testing.T) {
	path := filepath.Join(t.TempDir(), "switch")
	s, err := Create(path, recording(woven.On))
	must(t, err)
	if r, err := s.Read(); err != nil || r.Attached || r.CodeLoaded || summary(r) != "hits []" {
		t.Errorf("got %+v, %v", r, err)
	}
	if _, err := Create(path, Settings{}); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second Create: got %v", err)
	}
	for _, size := range []int{s.layout.Words - 1, 1} {
		must(t, os.Truncate(path, 4*int64(size)))
		if _, err := s.Read(); !errors.Is(err, io.EOF) {
			t.Errorf("cut to %d words: got %v", size, err)
		}
		s.settings.Recording = false
	}
	s.Remove()
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("after Remove: got %v", err)
	}
}

func TestFailedCreateLeavesNoFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "switch")
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	_, err := Create(path, Settings{Tests: 1 << 20})
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	if _, left := os.Stat(path); !errors.Is(err, syscall.EFBIG) || left == nil {
		t.Errorf("got %v; the file is left: %v", err, left == nil)
	}
}
