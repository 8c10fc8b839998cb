package proc

import (
	"bytes"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func serverSession() *syscall.SysProcAttr { return ownSession() }

// processes asks ps, since memory and processor time are out of reach without cgo.
func processes() []process {
	out, _ := exec.Command("/bin/ps", psArgs...).Output()
	return parsePS(string(out))
}

func processesSince(int) []process { return processes() }

// runnable can use the process's own state, since ps reports that of its busiest thread.
func (p process) runnable() bool { return busy(p.state) }

// waitsBeyond cannot tell: ps does not show timeouts.
func (process) waitsBeyond(time.Duration) bool { return false }

func marked(pid int, mark string) bool {
	argsAndEnvironment, _ := unix.SysctlRaw("kern.procargs2", pid)
	return bytes.Contains(argsAndEnvironment, []byte(mark))
}

// OwnPeakMemory returns the most bytes that naysay itself has had resident.
func OwnPeakMemory() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return usage.Maxrss
}
