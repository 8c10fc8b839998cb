// Package proc starts all of naysay's child processes. It runs each in a session of its own, holds it
// and its descendants to limits on time and memory, and leaves none of them running.
//
// A descendant can escape both its session and its parent, as a daemon does. So each process also gets
// a mark: a unique environment variable, which descendants inherit and by which they can be found.
package proc

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// A Command is a program to run.
type Command struct {
	Args []string
	Dir  string
	// Env is added to naysay's own environment, from which the variables that tell git where a
	// repository is are first removed.
	Env []string
	// Input names a file to use as standard input. If it is empty, Pipe may give an open one.
	Input string
	Pipe  *os.File
	// Output receives standard output, and standard error unless Errors is set.
	Output, Errors io.Writer
	// BatchOutput reads standard output at intervals, which is cheaper if it comes in many small writes.
	BatchOutput bool
	Limits      Limits
	// Starter, if set, starts the process in place of [StartHere].
	Starter Starter
}

// Limits bound a whole process tree. Zero means no limit.
type Limits struct {
	// Time does not count the time that the tree spends waiting for a processor or a disk.
	Time time.Duration
	// Stuck, if set, is a shorter Time for a tree that shows the signs of a hang: it has computed for that long, or
	// all its threads wait with no timeout that would end within Time.
	Stuck time.Duration
	// Memory is resident bytes.
	Memory int64
	// Unmeasured, if there is neither limit, saves the cost of sampling the tree. The result's PeakMemory is then 0.
	Unmeasured bool
}

// A Stop is the limit at which a process tree was killed.
type Stop int

// The limits that can be passed.
const (
	NotStopped Stop = iota
	OutOfTime
	OutOfMemory
)

// A Result is how a process ended.
type Result struct {
	Pid int
	// Code is the exit status, or -1 after a signal.
	Code int
	// State says the same in words, such as "signal: killed".
	State   string
	Stopped Stop
	Elapsed time.Duration
	// PeakMemory is the most resident bytes seen; 0 for a brief run.
	PeakMemory int64
}

// A Family runs processes, and can later find and kill their descendants, even those that detached themselves.
type Family struct {
	// mark is the start, "NAME=", of the variable that marks the family's processes. The name is
	// unique, and not just the value, so that a naysay run by a test does not overwrite the mark of
	// the outer one.
	mark    string
	runs    atomic.Int64
	guarded sync.Once
}

// NewFamily returns a Family, which the caller must Close.
func NewFamily() *Family { return &Family{mark: "NAYSAY_RUN_" + rand.Text()[:10] + "="} }

// Close kills every process that the family's processes left running.
func (f *Family) Close() { killTree(0, f.mark) }

// newMark returns the mark of one run. It ends in a dot, so that the mark of run 1 is not a prefix of that of run 10.
func (f *Family) newMark() string { return fmt.Sprintf("%s%d.", f.mark, f.runs.Add(1)) }

func (f *Family) command(c Command) (cmd *exec.Cmd, mark string) {
	if needsGuardian {
		f.guarded.Do(func() { guard(f.mark) })
	}
	cmd, mark = exec.Command(c.Args[0], c.Args[1:]...), f.newMark()
	cmd.Dir = c.Dir
	cmd.Env = slices.Concat(slices.DeleteFunc(cmd.Environ(), LocatesRepository), c.Env, []string{mark})
	cmd.SysProcAttr = ownSession()
	return cmd, mark
}

// drainWait is how long to wait for the end of the output after the process group has been killed. If
// it is still open then, a detached descendant holds it.
const drainWait = time.Second

var errNoProgram = errors.New("the command names no program")

// Run runs c to its end. It returns an error if c cannot start or ctx ends, but not for an exit status other than 0.
func (f *Family) Run(ctx context.Context, c Command) (Result, error) {
	if ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	}
	if len(c.Args) == 0 {
		return Result{}, errNoProgram
	}
	cmd, mark := f.command(c)
	if c.Input != "" {
		input, err := os.Open(c.Input)
		if err != nil {
			return Result{}, err
		}
		defer input.Close()
		cmd.Stdin = input
	} else if c.Pipe != nil {
		cmd.Stdin = c.Pipe
	}
	var streams streams
	started := time.Now()
	process, err := streams.start(cmd, c)
	defer streams.close()
	if err != nil {
		return Result{}, err
	}
	result := Result{Pid: process.Pid}
	var status syscall.WaitStatus
	exited := make(chan struct{})
	go func() {
		status = process.Wait()
		close(exited)
	}()
	if !watch(ctx, exited, c.Limits, &result) {
		// The stuck process is often a grandchild.
		killTree(result.Pid, mark)
		process.Kill()
		<-exited
	}
	result.Elapsed = time.Since(started)
	result.setStatus(status)
	killGroup(result.Pid)
	if !streams.drained(drainWait) {
		killTree(result.Pid, mark)
		streams.drained(drainWait)
	}
	return result, context.Cause(ctx)
}

// An ExitError says that a tool exited with a status other than 0.
type ExitError struct {
	Args   []string
	State  string
	Stderr string
}

func (e *ExitError) Error() string {
	return fmt.Sprintf("%s: %s: %s", e.Args[0], e.State, e.Stderr)
}

// Output runs a tool and returns its standard output. Failure is an *ExitError.
func (f *Family) Output(ctx context.Context, c Command) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	c.Output, c.Errors = &stdout, &stderr
	result, err := f.Run(ctx, c)
	if err != nil {
		return nil, err
	}
	if result.Code != 0 {
		return stdout.Bytes(), &ExitError{c.Args, result.State, string(bytes.TrimSpace(stderr.Bytes()))}
	}
	return stdout.Bytes(), nil
}

// streams copies a process's output through pipes of our own. With exec.Cmd's pipes, Wait would block
// until every descendant had closed them.
type streams struct {
	readers []io.Closer
	copies  sync.WaitGroup
}

func (s *streams) start(cmd *exec.Cmd, c Command) (*Process, error) {
	for i, to := range []io.Writer{c.Output, c.Errors} {
		if to == nil {
			continue
		}
		pipe, w, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		defer w.Close()
		r := io.ReadCloser(pipe)
		if c.BatchOutput && i == 0 {
			r = batched(pipe)
		}
		s.readers = append(s.readers, r)
		s.copies.Go(func() {
			if _, err := io.Copy(to, r); err != nil {
				_, _ = io.Copy(io.Discard, r) // a full pipe would look like a hang
			}
		})
		cmd.Stderr = w
		if i == 0 {
			cmd.Stdout = w
		}
	}
	return c.start(cmd)
}

func (s *streams) drained(wait time.Duration) bool {
	done := make(chan struct{})
	go func() {
		s.copies.Wait()
		close(done)
	}()
	select {
	case <-done:
		return true
	case <-time.After(wait):
		return false
	}
}

func (s *streams) close() {
	for _, r := range s.readers {
		r.Close()
	}
	s.copies.Wait()
}
