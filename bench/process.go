package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// limits bound a command together with its children. Zero means none.
type limits struct {
	time   time.Duration
	memory int64 // resident bytes
}

// An exit is the way a command ended.
type exit struct {
	code    int    // -1 after a signal
	stopped string // the limit that it passed, if any
	elapsed time.Duration
	output  string // only the end
}

func (e exit) ok() bool { return e.code == 0 && e.stopped == "" }

func (e exit) String() string {
	if e.stopped != "" {
		return fmt.Sprintf("stopped at the %s limit\n%s", e.stopped, e.output)
	}
	return fmt.Sprintf("exit status %d\n%s", e.code, e.output)
}

// execute runs a command in a process group of its own and leaves none of the
// group running. An error means that there is no answer, not that it failed.
func execute(ctx context.Context, dir string, env []string, logPath string, lim limits, args []string) (exit, error) {
	if ctx.Err() != nil {
		return exit{}, context.Cause(ctx)
	}
	// A file, since a stray grandchild would hold a pipe open.
	log, err := os.Create(logPath)
	if err != nil {
		return exit{}, err
	}
	defer log.Close() //nolint:errcheck // Only the child writes to it.

	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, log, log
	cmd.Env = append(cmd.Environ(), env...)
	// Ask first: only naysay can stop the groups that it has started.
	cmd.Cancel = func() error { return interruptGroup(cmd.Process) }
	cmd.WaitDelay = 10 * time.Second
	ownGroup(cmd)

	start := time.Now()
	if err := cmd.Start(); err != nil {
		return exit{}, err
	}
	done, stopped := make(chan struct{}), make(chan string)
	go func() { stopped <- enforce(cmd.Process, lim, done) }()
	err = cmd.Wait()
	e := exit{elapsed: time.Since(start)}
	close(done)
	e.stopped = <-stopped
	killGroup(cmd.Process)

	if ctx.Err() != nil {
		return exit{}, context.Cause(ctx)
	}
	if cmd.ProcessState == nil {
		return exit{}, err
	}
	e.code = cmd.ProcessState.ExitCode()
	e.output, err = tail(log, 8<<10)
	return e, err
}

// enforce kills p's group if it passes a limit before done, and names that limit.
func enforce(p *os.Process, lim limits, done <-chan struct{}) string {
	var deadline, poll <-chan time.Time
	if lim.time > 0 {
		deadline = time.After(lim.time)
	}
	if lim.memory > 0 {
		poll = time.Tick(200 * time.Millisecond)
	}
	for {
		select {
		case <-done:
			return ""
		case <-deadline:
			killGroup(p)
			return "time"
		case <-poll:
			if groupMemory(p.Pid) > lim.memory {
				killGroup(p)
				return "memory"
			}
		}
	}
}

func tail(f *os.File, n int64) (string, error) {
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(io.NewSectionReader(f, max(0, info.Size()-n), n))
	return strings.TrimSpace(string(data)), err
}

// goOutput runs a go command that executes none of the subject's code.
func goOutput(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	return output(ctx, dir, env, "go", args...)
}

// output runs a command that runs no tests, and so needs no limits.
func output(ctx context.Context, dir string, env []string, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s%s", filepath.Base(program), strings.Join(args, " "), err, out, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}
