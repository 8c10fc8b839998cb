//go:build linux || darwin

package proc

import (
	"os"
	"syscall"
)

// Supported reports whether process trees can be held to limits on this system.
const Supported = true

// These ignore errors, since the process may already be gone.

func freeze(pid int)       { _ = syscall.Kill(pid, syscall.SIGSTOP) }
func kill(pid int)         { _ = syscall.Kill(pid, syscall.SIGKILL) }
func killGroup(leader int) { _ = syscall.Kill(-leader, syscall.SIGKILL) }

// detached starts a process that a signal to naysay's own group does not reach.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// readWaiting returns what a pipe holds now, without waiting for more.
func readWaiting(pipe *os.File) []byte {
	buffer, n := make([]byte, 64<<10), 0
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { n, _ = syscall.Read(int(fd), buffer) })
	}
	return buffer[:max(n, 0)]
}

func waitStatus(number int) syscall.WaitStatus { return syscall.WaitStatus(number) }
