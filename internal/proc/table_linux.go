package proc

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
	"time"
)

// ownSession starts a process in a new session, and has the kernel kill it if naysay dies.
func ownSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}

const needsGuardian = false

// serverSession is like ownSession, but sends SIGTERM, so that a server can kill its child first.
func serverSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGTERM}
}

// userHertz is the unit of the times in /proc, the same on every architecture that Go supports.
const userHertz = 100

func processes() []process { return processesSince(0) }

// processesSince returns the process table, but may leave out processes that started before the one
// with the pid first. Pids are given out in order, and reading each process's state is most of the
// cost of a sample.
func processesSince(first int) []process {
	load, _ := os.ReadFile("/proc/loadavg")
	if latest, _ := strconv.Atoi(string(bytes.TrimSpace(load[bytes.LastIndexByte(load, ' ')+1:]))); latest < first {
		first = 0 // process ids have wrapped around
	}
	var table []process
	for _, pid := range numberedEntries("/proc") {
		if pid < first {
			continue
		}
		if p, ok := readStat("/proc/" + strconv.Itoa(pid) + "/stat"); ok {
			p.pid = pid
			table = append(table, p)
		}
	}
	return table
}

func numberedEntries(dir string) []int {
	f, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer f.Close()
	names, _ := f.Readdirnames(-1)
	var numbers []int
	for _, name := range names {
		if name[0] > '9' {
			continue
		}
		if n, err := strconv.Atoi(name); err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// readStat reads a file laid out as proc_pid_stat(5) says. It runs for every
// process on every tick, hence the bare system calls.
func readStat(path string) (process, bool) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return process{}, false
	}
	defer syscall.Close(fd)
	var buffer [1024]byte
	n, _ := syscall.Read(fd, buffer[:])
	line := buffer[:max(n, 0)]
	// The second field is the program's name, which may hold anything.
	fields := bytes.Fields(line[bytes.LastIndexByte(line, ')')+1:])
	if len(fields) < 22 {
		return process{}, false
	}
	field := func(number int) int64 {
		value, _ := strconv.ParseInt(string(fields[number-3]), 10, 64)
		return value
	}
	return process{
		state:   fields[0][0],
		parent:  int(field(4)),
		session: int(field(6)),
		cpu:     time.Duration(field(14)+field(15)+field(16)+field(17)) * time.Second / userHertz,
		memory:  field(24) * int64(os.Getpagesize()),
	}, true
}

// runnable looks at each thread, since the state of a process is only that of its first thread.
func (p process) runnable() bool {
	dir := "/proc/" + strconv.Itoa(p.pid) + "/task/"
	for _, id := range numberedEntries(dir) {
		if thread, ok := readStat(dir + strconv.Itoa(id) + "/stat"); ok && busy(thread.state) {
			return true
		}
	}
	return false
}

// marked reports whether a process has mark in its environment.
func marked(pid int, mark string) bool {
	environment, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return bytes.Contains(environment, []byte(mark))
}

// OwnPeakMemory returns the most bytes that naysay itself has had resident.
func OwnPeakMemory() int64 {
	// getrusage will not do: its figure starts at that of the parent process.
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := bytes.Cut(status, []byte("VmHWM:"))
	rest, _, _ = bytes.Cut(rest, []byte("kB"))
	kib, _ := strconv.ParseInt(string(bytes.TrimSpace(rest)), 10, 64)
	return kib << 10
}
