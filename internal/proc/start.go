package proc

import (
	"os/exec"
	"strconv"
	"syscall"
)

// A Starter starts a command, as exec.Cmd's Start does. The command's standard streams are nil or files. A
// sandbox has a Starter that starts it inside.
type Starter func(*exec.Cmd) (*Process, error)

// A Process is one that a Starter has started.
type Process struct {
	Pid int
	// Wait waits for its end, and may be called once. Kill ends it, unless it has ended.
	Wait func() syscall.WaitStatus
	Kill func()
}

// StartHere is the Starter that makes the process a child of naysay's own.
func StartHere(cmd *exec.Cmd) (*Process, error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	wait := func() syscall.WaitStatus {
		_ = cmd.Wait() // the exit status is read from ProcessState
		return cmd.ProcessState.Sys().(syscall.WaitStatus)
	}
	return &Process{Pid: cmd.Process.Pid, Wait: wait, Kill: func() { _ = cmd.Process.Kill() }}, nil
}

func (c Command) start(cmd *exec.Cmd) (*Process, error) {
	if c.Starter == nil {
		return StartHere(cmd)
	}
	return c.Starter(cmd)
}

// setStatus records how the process ended.
func (r *Result) setStatus(status syscall.WaitStatus) {
	r.Code, r.State = status.ExitStatus(), "exit status "+strconv.Itoa(status.ExitStatus())
	if status.Signaled() {
		r.State = "signal: " + status.Signal().String()
	}
}
