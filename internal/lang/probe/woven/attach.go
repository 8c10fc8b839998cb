//go:build linux || darwin
// +build linux darwin

package woven

import (
	"syscall"
	"unsafe"
)

// Attach maps the trial's switch. Without one, woven code behaves as the original.
//
// The environment variable holds the switch's path. But a test may start a child with a cleared
// environment. So a process that has the variable makes a link to the switch, named live plus its session
// id. A process without the variable looks for a link named after its session, or after one of its
// ancestors.
func Attach(variable, live string) {
	if path, ok := syscall.Getenv(variable); ok && Map(path) {
		// Any process makes the link, because the session's leader may be a wrapper that has no woven code.
		if link := live + decimal(session()); !linksTo(link, path) {
			_ = syscall.Unlink(link)
			_ = syscall.Symlink(path, link)
		}
		return
	}
	if Map(live + decimal(session())) {
		return
	}
	for pid := syscall.Getppid(); pid > 1; pid = parentOf(pid) {
		if Map(live + decimal(pid)) {
			return
		}
	}
}

func linksTo(link, path string) bool {
	target := make([]byte, len(path)+1)
	n, err := syscall.Readlink(link, target)
	return err == nil && string(target[:n]) == path
}

// Map maps the switch at path, in place of any other.
func Map(path string) bool {
	fd, err := syscall.Open(path, syscall.O_RDWR|syscall.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	var info syscall.Stat_t
	_ = syscall.Fstat(fd, &info)
	memory, err := syscall.Mmap(fd, 0, int(info.Size), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	_ = syscall.Close(fd)
	if err != nil || len(memory) < 4*HeaderWords {
		return false
	}
	all := (*[1 << 28]uint32)(unsafe.Pointer(&memory[0]))[: len(memory)/4 : len(memory)/4]
	l := LayoutOf(int(all[Mutants]), int(all[Tests]), all[Recording] != 0)
	if l.Words != len(all) {
		return false
	}
	words, layout = all, l
	modes = memory[4*layout.Modes:][:words[Mutants]]
	hits = words[layout.Hits:layout.Follows]
	firstLive, lastLive = len(modes), -1
	for id, mode := range modes {
		if mode == On || mode == Crash || words[Recording] != 0 {
			if lastLive = id; id < firstLive {
				firstLive = id
			}
		}
	}
	words[Attached] = 1
	return true
}

// parentOf returns 0 where there is no /proc to ask.
func parentOf(pid int) int {
	fd, err := syscall.Open("/proc/"+decimal(pid)+"/stat", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return 0
	}
	var line [128]byte
	n, _ := syscall.Read(fd, line[:])
	_ = syscall.Close(fd)
	// The line reads "pid (name) state parent".
	for n > 0 && line[n-1] != ')' {
		n--
	}
	parent := 0
	for i := n + len(" S "); i < len(line) && '0' <= line[i] && line[i] <= '9'; i++ {
		parent = parent*10 + int(line[i]-'0')
	}
	return parent
}

func decimal(n int) string {
	if n < 10 {
		return "0123456789"[n : n+1]
	}
	return decimal(n/10) + decimal(n%10)
}

func microseconds() int64 {
	var now syscall.Timeval
	_ = syscall.Gettimeofday(&now)
	return now.Nano() / 1000
}

// crash exits rather than panics, because the subject could recover from a panic.
func crash() {
	_, _ = syscall.Write(2, []byte("naysay: forced crash, to see the tests go red\n"))
	syscall.Exit(CrashStatus)
}
