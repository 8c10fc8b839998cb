package proc

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// forever is the timeout of a call that has none.
const forever = time.Duration(math.MaxInt64)

// waitsBeyond reports whether each of a process's threads is in a system call that only another thread or process
// can end before limit has passed.
func (p process) waitsBeyond(limit time.Duration) bool {
	dir := "/proc/" + strconv.Itoa(p.pid)
	for _, thread := range numberedEntries(dir + "/task") {
		// The file has the call's number and six arguments, or else "running".
		line, _ := os.ReadFile(fmt.Sprint(dir, "/task/", thread, "/syscall"))
		c := call{memory: dir + "/mem"}
		if n, _ := fmt.Fscan(strings.NewReader(string(line)), &c.number, &c.args[0], &c.args[1], &c.args[2], &c.args[3]); n < 5 || c.timeout() <= limit {
			return false
		}
	}
	return true
}

// A call is a system call under way. memory is the file that has its process's memory.
type call struct {
	number uint64
	args   [4]uint64
	memory string
}

// timeout returns how long the call waits if nothing happens, or 0 if that is not known.
func (c call) timeout() time.Duration {
	const futexWaitUntil, futexRealTime, futexCommand = 9, 256, 127
	switch c.number {
	case unix.SYS_READ, unix.SYS_WRITE, unix.SYS_WAIT4, unix.SYS_WAITID, unix.SYS_FLOCK:
		return forever
	case unix.SYS_EPOLL_PWAIT, epollWait:
		if milliseconds := int32(c.args[3]); milliseconds >= 0 {
			return time.Duration(milliseconds) * time.Millisecond
		}
		return forever
	case unix.SYS_FUTEX:
		timeout := c.timespec(c.args[3])
		if c.args[1]&futexCommand != futexWaitUntil || timeout == forever {
			return timeout
		}
		var now unix.Timespec
		_ = unix.ClockGettime(map[bool]int32{true: unix.CLOCK_REALTIME, false: unix.CLOCK_MONOTONIC}[c.args[1]&futexRealTime != 0], &now)
		return timeout - time.Duration(now.Nano())
	}
	return 0
}

func (c call) timespec(address uint64) time.Duration {
	if address == 0 {
		return forever
	}
	memory, err := os.Open(c.memory)
	if err != nil {
		return 0
	}
	defer memory.Close()
	var t unix.Timespec
	_ = binary.Read(io.NewSectionReader(memory, int64(address), int64(binary.Size(t))), binary.NativeEndian, &t) // it then stays 0
	return time.Duration(t.Nano())
}
