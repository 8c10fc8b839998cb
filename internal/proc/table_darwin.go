package proc

import (
	"bytes"
	"cmp"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func serverSession() *syscall.SysProcAttr { return ownSession() }

// The kernel cannot be asked to kill a process when its parent dies.
const needsGuardian = true

// processes asks ps, since memory and processor time are out of reach without cgo. ps cannot run within another
// program's sandbox. The kernel's own list is then enough to find a tree and to time it, but not to limit its memory.
func processes() []process {
	out, _ := exec.Command("/bin/ps", psArgs...).Output()
	table := parsePS(string(out))
	if len(table) > 0 {
		return table
	}
	const stopped, zombie = 4, 5 // from sys/proc.h
	listed, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for _, p := range listed {
		state := cmp.Or(map[int8]byte{stopped: 'T', zombie: 'Z'}[p.Proc.P_stat], 'S')
		table = append(table, process{pid: int(p.Proc.P_pid), parent: int(p.Eproc.Ppid), session: int(p.Eproc.Pgid), state: state})
	}
	return table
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
