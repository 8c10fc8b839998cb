package receipt

import (
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"testing"

	"golang.org/x/sys/unix"
)

// Only /proc has files that even root can list but not read.
func TestAFileOrALinkThatCannotBeReadHasNoDigest(t *testing.T) {
	child := exec.Command("true")
	must(t, child.Start())
	defer child.Wait()
	// The /proc links of a process that has exited but not been reaped cannot be read.
	for unix.Waitid(unix.P_PID, child.Process.Pid, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil) == unix.EINTR {
	}
	for op, path := range map[string]string{"readlink": fmt.Sprintf("/proc/%d/exe", child.Process.Pid), "read": "/proc/self/mem"} {
		_, err := readLeaf(path)
		if failure, ok := errors.AsType[*fs.PathError](err); !ok || failure.Op != op {
			t.Errorf("%s: got %v, want a failure to %s", path, err, op)
		}
	}
}
