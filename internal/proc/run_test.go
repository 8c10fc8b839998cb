//go:build linux || darwin

package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience is the longest wait for something that happens at once unless the test is failing.
const patience = time.Minute

func TestMain(m *testing.M) {
	if len(os.Args) > 3 && os.Args[1] == "member" {
		member(os.Args[2], strings.Split(os.Args[3], ","), os.Args[4:])
	}
	os.Exit(m.Run())
}

// member is one process in a chain of parents and children. It holds a shared lock for as long as it
// lives, starts the rest of the chain, waits until that is running, and then behaves as its traits
// say.
func member(lock string, traits, rest []string) {
	must := func(err error) {
		if err != nil {
			panic(err)
		}
	}
	fd, err := syscall.Open(lock, syscall.O_WRONLY|syscall.O_APPEND|syscall.O_CLOEXEC, 0)
	must(err)
	must(syscall.Flock(fd, syscall.LOCK_SH))
	if len(rest) > 0 {
		child := exec.Command(os.Args[0], append([]string{"member", lock}, rest...)...)
		child.SysProcAttr = &syscall.SysProcAttr{Setsid: strings.Contains(rest[0], "setsid"), Setpgid: strings.Contains(rest[0], "setpgid")}
		if strings.Contains(rest[0], "noenv") {
			child.Env = []string{}
		}
		if strings.Contains(rest[0], "piped") {
			child.Stdout = os.Stdout
		}
		must(child.Start())
		eventually(func() bool { return started(lock) == len(rest) })
	}
	_, err = syscall.Write(fd, []byte{'.'})
	must(err)
	var ballast []byte
	switch end := time.Now().Add(2 * patience); {
	case slices.Contains(traits, "exit"):
		syscall.Exit(0)
	case slices.Contains(traits, "hog"):
		ballast = bytes.Repeat([]byte{1}, 160<<20)
	case slices.Contains(traits, "stop"):
		must(syscall.Kill(os.Getpid(), syscall.SIGSTOP))
	case slices.Contains(traits, "spin"):
		for time.Now().Before(end) {
		}
	}
	time.Sleep(2 * patience)
	runtime.KeepAlive(ballast)
	os.Exit(1)
}

// chain returns the command for a chain of members, and their lock.
func chain(t *testing.T, members string) (Command, string) {
	lock := filepath.Join(t.TempDir(), "lock")
	self, err := os.Executable()
	if err := errors.Join(err, os.WriteFile(lock, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	return Command{Args: append([]string{self, "member", lock}, strings.Fields(members)...), Output: io.Discard}, lock
}

func started(lock string) int {
	marks, _ := os.ReadFile(lock)
	return len(marks)
}

// allDead finds out through the lock whether all members have ended. It cannot use the process table,
// which is what is being tested.
func allDead(lock string) bool {
	f, err := os.Open(lock)
	if err != nil {
		return false
	}
	defer f.Close()
	return syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil
}

func eventually(condition func() bool) bool {
	for end := time.Now().Add(patience); !condition(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(end) {
			return false
		}
	}
	return true
}

func family(t *testing.T) *Family {
	f := NewFamily()
	t.Cleanup(f.Close)
	return f
}

func sh(script string) Command { return Command{Args: []string{"sh", "-c", script}} }

func TestRunLeavesNoProcess(t *testing.T) {
	t.Parallel()
	brief, small := Limits{Time: 500 * time.Millisecond}, Limits{Memory: 150 << 20}
	for name, c := range map[string]struct {
		members string
		limits  Limits
		want    Stop
	}{
		"sleeping hang":       {"sleep sleep setsid noenv,setsid", brief, OutOfTime},
		"spinning grandchild": {"sleep setpgid setsid,spin", brief, OutOfTime},
		"hang with a daemon":  {"sleep exit setsid", brief, OutOfTime},
		"stopped grandchild":  {"sleep sleep stop", Limits{Time: 200 * time.Millisecond}, OutOfTime},
		"hog of a grandchild": {"sleep setsid,hog sleep", small, OutOfMemory},
		"child left behind":   {"exit noenv", Limits{}, NotStopped},
		"daemon holds output": {"exit setsid,piped", Limits{}, NotStopped},
		"orphan holds output": {"exit setpgid,noenv,piped", Limits{}, NotStopped},
	} {
		if runtime.GOOS == "darwin" && name == "orphan holds output" {
			c.members = "exit setpgid,piped" // ps does not print sessions, so only the mark can find it
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			command, lock := chain(t, c.members)
			command.Limits = c.limits
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			result, err := family(t).Run(ctx, command)
			if err != nil || result.Stopped != c.want || (result.Code == 0) != (c.want == NotStopped) {
				t.Errorf("got %+v, %v; want Stopped = %d", result, err, c.want)
			}
			if c.want == OutOfMemory && result.PeakMemory <= c.limits.Memory {
				t.Errorf("stopped at %d bytes", result.PeakMemory)
			}
			if started(lock) == 0 {
				t.Error("the last member never started")
			}
			if !eventually(func() bool { return allDead(lock) }) {
				t.Error("a process is left")
			}
		})
	}
}

func TestCancelKillsOnlyItsOwnRun(t *testing.T) {
	t.Parallel()
	f, cause := family(t), errors.New("interrupted")
	start := func(members string) (lock string, stop func() error) {
		command, lock := chain(t, members)
		ctx, cancel := context.WithCancelCause(t.Context())
		done := make(chan error, 1)
		go func() {
			_, err := f.Run(ctx, command)
			done <- err
		}()
		if !eventually(func() bool { return started(lock) == len(strings.Fields(members)) }) {
			t.Error("the chain never started")
		}
		return lock, func() error { cancel(cause); return <-done }
	}
	first, stopFirst := start("sleep exit setsid noenv,setsid")
	f.runs.Store(9) // the mark of run 10 starts like that of run 1
	second, stopSecond := start("sleep")
	if err := stopFirst(); err != cause || !eventually(func() bool { return allDead(first) }) || allDead(second) {
		t.Errorf("got %v; first dead: %v, second dead: %v", err, allDead(first), allDead(second))
	}
	if err := stopSecond(); err != cause {
		t.Errorf("got %v, want %v", err, cause)
	}
}

func TestCloseKillsOnlyItsOwnDaemons(t *testing.T) {
	t.Parallel()
	f := family(t)
	command, lock := chain(t, "exit setsid noenv")
	if result, err := f.Run(t.Context(), command); err != nil || result.Code != 0 {
		t.Fatalf("got %+v, %v", result, err)
	}
	if NewFamily().Close(); allDead(lock) {
		t.Fatal("the daemon died before its family was closed")
	}
	if f.Close(); !eventually(func() bool { return allDead(lock) }) {
		t.Error("the daemon is left")
	}
}

func TestRunReportsTheEnd(t *testing.T) {
	for script, want := range map[string]string{
		"true":          "0 exit status 0",
		"exit 3":        "3 exit status 3",
		"kill -KILL $$": "-1 signal: killed",
	} {
		result, err := family(t).Run(t.Context(), sh(script))
		if got := fmt.Sprint(result.Code, " ", result.State); err != nil || got != want || result.Pid == 0 || result.Stopped != NotStopped {
			t.Errorf("%s: got %+v, %v; want %s", script, result, err, want)
		}
	}
}

func TestRunPassesFolderEnvironmentAndOutput(t *testing.T) {
	t.Setenv("INHERITED", "a")
	t.Setenv("REPLACED", "old")
	var out bytes.Buffer
	c := sh(`echo $INHERITED $REPLACED; echo "$PWD" >&2; cat`)
	c.Dir, c.Env, c.Output = t.TempDir(), []string{"REPLACED=b"}, &out
	if _, err := family(t).Run(t.Context(), c); err != nil || out.String() != "a b\n"+c.Dir+"\n" {
		t.Errorf("got %q, %v", &out, err)
	}
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestBrokenWriterDoesNotBlockTheProcess(t *testing.T) {
	c := sh("head -c 1000000 /dev/zero")
	c.Output, c.Limits.Time = brokenWriter{}, 5*time.Second
	if result, err := family(t).Run(t.Context(), c); err != nil || result.Code != 0 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestOutput(t *testing.T) {
	f := family(t)
	if out, err := f.Output(t.Context(), sh("echo out; echo err >&2")); err != nil || string(out) != "out\n" {
		t.Errorf("got %q, %v", out, err)
	}
	out, err := f.Output(t.Context(), sh("echo out; echo err >&2; exit 2"))
	if _, ok := errors.AsType[*ExitError](err); !ok || err.Error() != "sh: exit status 2: err" || string(out) != "out\n" {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestRefusalsToStart(t *testing.T) {
	f, missing := family(t), filepath.Join(t.TempDir(), "missing")
	for want, c := range map[error]Command{
		exec.ErrNotFound: {Args: []string{"naysay-no-such-program"}},
		fs.ErrNotExist:   {Args: []string{"sh"}, Dir: missing},
		errNoProgram:     {},
	} {
		if _, err := f.Output(t.Context(), c); !errors.Is(err, want) {
			t.Errorf("%+v: got %v, want %v", c, err, want)
		}
	}
	cause := errors.New("interrupted")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(cause)
	if result, err := f.Run(ctx, sh("true")); err != cause || result.Pid != 0 {
		t.Errorf("got %+v, %v; want no process and %v", result, err, cause)
	}
}

func TestRealPS(t *testing.T) {
	out, err := family(t).Output(t.Context(), Command{Args: append([]string{"ps"}, psArgs...)})
	if err != nil || !slices.ContainsFunc(parsePS(string(out)), func(p process) bool {
		return p.pid == os.Getpid() && p.parent == os.Getppid() && p.session == syscall.Getpgrp() && p.memory > 1<<20
	}) {
		t.Errorf("this process is not in the table: %v\n%s", err, out)
	}
}

func TestOwnPeakMemoryIsInBytes(t *testing.T) {
	if peak := OwnPeakMemory(); peak < 1<<20 || peak > 1<<30 {
		t.Errorf("got %d", peak)
	}
}
