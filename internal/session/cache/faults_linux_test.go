package cache

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// A child that has ended, and not been waited for, has a link that is there but cannot be read.
func TestALinkThatCannotBeRead(t *testing.T) {
	child := exec.Command("true")
	must(t, child.Start())
	defer func() { must(t, child.Wait()) }()
	for unix.Waitid(unix.P_PID, child.Process.Pid, nil, unix.WEXITED|unix.WNOWAIT, nil) == unix.EINTR {
	}
	if _, err := Key(Inputs{Files: []string{fmt.Sprintf("/proc/%d/exe", child.Process.Pid)}}); err == nil || !strings.HasPrefix(err.Error(), "readlink ") {
		t.Errorf("got %v", err)
	}
}
