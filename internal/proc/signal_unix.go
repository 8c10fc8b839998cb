//go:build linux || darwin

package proc

import "syscall"

// Supported reports whether process trees can be held to limits on this system.
const Supported = true

// The process may be gone already, so errors say nothing here.

func freeze(pid int)       { _ = syscall.Kill(pid, syscall.SIGSTOP) }
func kill(pid int)         { _ = syscall.Kill(pid, syscall.SIGKILL) }
func killGroup(leader int) { _ = syscall.Kill(-leader, syscall.SIGKILL) }
