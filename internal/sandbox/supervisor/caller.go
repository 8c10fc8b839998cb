//go:build linux

package supervisor

import (
	"bytes"
	"errors"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// A caller is a thread that waits in a system call.
type caller struct {
	thread int
	args   [6]uint64
}

// number returns an argument of C's type int.
func (c caller) number(n int) int { return int(int32(c.args[n])) }

func (c caller) proc(name string) string { return "/proc/" + strconv.Itoa(c.thread) + "/" + name }

// link reads one of the thread's links in /proc. It returns "" if it cannot.
func (c caller) link(name string) string {
	target, _ := os.Readlink(c.proc(name))
	return target
}

// descriptor returns what an open descriptor refers to: a path, or a text such as "socket:[123]".
func (c caller) descriptor(fd int) string { return c.link("fd/" + strconv.Itoa(fd)) }

// shares reports whether the thread is in the supervisor's own namespace of some kind, such as "pid".
func (c caller) shares(kind string) bool {
	own, _ := os.Readlink("/proc/self/ns/" + kind)
	theirs := c.link("ns/" + kind)
	return theirs == own || theirs == ""
}

// read returns up to size bytes of the caller's memory. It returns fewer if the memory ends.
func (c caller) read(address uint64, size int) ([]byte, error) {
	data := make([]byte, size)
	local := []unix.Iovec{{Base: &data[0]}}
	local[0].SetLen(size)
	n, err := unix.ProcessVMReadv(c.thread, local, []unix.RemoteIovec{{Base: uintptr(address), Len: size}}, 0)
	return data[:max(n, 0)], err
}

// text returns a string from the caller's memory.
func (c caller) text(address uint64) (string, error) {
	for _, size := range []int{256, unix.PathMax} {
		data, err := c.read(address, size)
		if end := bytes.IndexByte(data, 0); end >= 0 || err != nil {
			return string(data[:max(end, 0)]), err
		}
	}
	return "", unix.ENAMETOOLONG
}

// A process is what the supervisor needs of /proc/PID/stat.
type process struct {
	name          string
	parent, group int
}

func readProcess(pid int) (process, bool) {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	from, to := bytes.IndexByte(stat, '('), bytes.LastIndexByte(stat, ')')
	fields := strings.Fields(string(stat[to+1:]))
	if err != nil || len(fields) < 3 {
		return process{}, false
	}
	p := process{name: string(stat[from+1 : to])}
	p.parent, _ = strconv.Atoi(fields[1])
	p.group, _ = strconv.Atoi(fields[2])
	return p, true
}

// isOutsider reports whether a process exists and does not descend from this one. A trial's processes all
// do, even daemons, because this process adopts their orphans.
func isOutsider(pid int) bool {
	for next := pid; next > 1; {
		p, exists := readProcess(next)
		switch {
		case !exists && next == pid:
			return !errors.Is(unix.Kill(pid, 0), unix.ESRCH) // /proc may hide other users' processes
		case !exists:
			return !errors.Is(unix.Kill(next, 0), unix.ESRCH) || isOutsider(pid) // an ancestor is hidden, or has just ended
		case p.parent == os.Getpid():
			return false
		}
		next = p.parent
	}
	return true
}

// Descendants returns the processes that descend from this one.
func Descendants() (pids []int) {
	for _, pid := range allProcesses() {
		if !isOutsider(pid) {
			pids = append(pids, pid)
		}
	}
	return pids
}

func allProcesses() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

func errnoOf(err error) unix.Errno {
	if errno, ok := errors.AsType[unix.Errno](err); ok {
		return errno
	}
	return unix.EIO
}
