//go:build linux

package sandbox

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/files/fspath"
)

// without runs naysay as on a kernel that lacks some system calls.
func without(t *testing.T, calls []uint32, args ...string) (code int, output string) {
	done := make(chan error)
	command := exec.Command("naysay", args...)
	go func() {
		runtime.LockOSThread() // and so the thread ends with this goroutine
		filter := []unix.SockFilter{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}}
		for _, call := range calls {
			filter = append(filter, unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ, K: call, Jf: 1}, unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)})
		}
		filter = append(filter, unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW})
		program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
		err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
		if _, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(&program))); errno != 0 {
			err = errno
		}
		if err == nil {
			printed, _ := command.CombinedOutput()
			output = string(printed)
		}
		done <- err
	}()
	if err := <-done; err != nil {
		t.Fatal(err)
	}
	return command.ProcessState.ExitCode(), output
}

func TestWithNoSandboxNothingRuns(t *testing.T) {
	dir := testtree.Write(t, map[string]string{
		"naysay.toml": "[sandbox]\nwrite = ['.']\n[[detector]]\nname = 't'\nkind = 'tests'\ncommand = ['sh', '-c', 'touch \"$PROJECT/ran\"; ! sh gate.sh']\n",
		"gate.sh":     "[ -n \"$1\" ] || exit 1\n", "input.json": `{"a": 1}`,
	})
	t.Setenv("PROJECT", dir)
	noLandlock := []uint32{unix.SYS_MOUNT_SETATTR, unix.SYS_LANDLOCK_CREATE_RULESET}
	for want, calls := range map[string][]uint32{"landlock: the kernel does not offer it": noLandlock, "landlock: seccomp: function not implemented": {unix.SYS_SECCOMP}} {
		for _, args := range [][]string{{"sweep", "gate.sh"}, {"forge", "input.json", "--", "sh", "-c", "touch ran", "{}"}} {
			code, output := without(t, calls, append([]string{"-C", dir}, args...)...)
			if code != 3 || !strings.Contains(output, "(no-sandbox)") || !strings.Contains(output, want) || !strings.Contains(output, "--sandbox off") || fspath.Exists(dir+"/ran") {
				t.Errorf("%s: exit %d, want %q and no run:\n%s", args[0], code, want, output)
			}
		}
	}
	if code, output := without(t, noLandlock, "sweep", "-C", dir, "gate.sh", "--sandbox", "off"); code != 0 || !fspath.Exists(dir+"/ran") {
		t.Errorf("with the sandbox off: exit %d\n%s", code, output)
	}
}
