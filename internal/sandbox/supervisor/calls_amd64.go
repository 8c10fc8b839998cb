//go:build linux

package supervisor

import "golang.org/x/sys/unix"

const nativeArch = unix.AUDIT_ARCH_X86_64

// olderCalls are those that some architectures do without.
var olderCalls = map[uint32]rule{
	unix.SYS_OPEN:       opening(named(0), 1),
	unix.SYS_CREAT:      {decide: func(s *Supervisor, c caller) answer { return s.open(c, named(0), unix.O_WRONLY|unix.O_CREAT) }},
	unix.SYS_NEWFSTATAT: examining(at(0, 1).followedUnless(3)),
	unix.SYS_STAT:       reading(named(0)),
	unix.SYS_LSTAT:      examining(named(0)),
	unix.SYS_ACCESS:     reading(named(0)),
	unix.SYS_READLINK:   reading(named(0)),
	unix.SYS_GETDENTS:   listing,
	unix.SYS_MKDIR:      changing(create, named(0)),
	unix.SYS_MKNOD:      changing(create, named(0)),
	unix.SYS_SYMLINK:    symlinking(named(1)),
	unix.SYS_UNLINK:     changing(remove, named(0)),
	unix.SYS_RMDIR:      changing(remove, named(0)),
	unix.SYS_RENAME:     renaming(named(0), named(1), none),
	unix.SYS_RENAMEAT:   renaming(at(0, 1), at(2, 3), none),
	unix.SYS_LINK:       linking(named(0), named(1), none),
	unix.SYS_CHMOD:      changing(alter, named(0).followed()),
	unix.SYS_CHOWN:      changing(alter, named(0).followed()),
	unix.SYS_LCHOWN:     changing(alter, named(0)),
	unix.SYS_UTIME:      changing(retime, named(0).followed()),
	unix.SYS_UTIMES:     changing(retime, named(0).followed()),
	unix.SYS_FUTIMESAT:  changing(retime, at(0, 1).followed()),
}
