//go:build linux || darwin

package sandbox

import "syscall"

// signalHarmlessly sends a signal that a process ignores unless it asks for it.
func signalHarmlessly(pid int) error { return syscall.Kill(pid, syscall.SIGWINCH) }
