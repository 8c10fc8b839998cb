//go:build linux

package supervisor

import "golang.org/x/sys/unix"

const nativeArch = unix.AUDIT_ARCH_AARCH64

var olderCalls = map[uint32]rule{
	unix.SYS_RENAMEAT:   renaming(at(0, 1), at(2, 3), none),
	unix.SYS_NEWFSTATAT: examining(at(0, 1).followedUnless(3)),
}
