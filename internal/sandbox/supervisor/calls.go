//go:build linux

package supervisor

import (
	"maps"
	"slices"

	"golang.org/x/sys/unix"
)

// calls has a rule for each system call that could reach outside, or that reads from there. The numbers in a rule are the places of the
// call's arguments.
var calls = map[uint32]rule{
	unix.SYS_OPENAT:  opening(at(0, 1), 2),
	unix.SYS_OPENAT2: {decide: (*Supervisor).openat2},

	unix.SYS_MKDIRAT:   changing(create, at(0, 1)),
	unix.SYS_MKNODAT:   changing(create, at(0, 1)),
	unix.SYS_SYMLINKAT: symlinking(at(1, 2)),
	unix.SYS_UNLINKAT:  changing(remove, at(0, 1)),
	unix.SYS_RENAMEAT2: renaming(at(0, 1), at(2, 3), 4),
	unix.SYS_LINKAT:    linking(at(0, 1), at(2, 3), 4),

	unix.SYS_TRUNCATE:      changing(alter, named(0).followed()),
	unix.SYS_FCHMOD:        changing(alter, opened(0)),
	unix.SYS_FCHMODAT:      changing(alter, at(0, 1).followed()),
	unix.SYS_FCHMODAT2:     changing(alter, at(0, 1).followedUnless(3)),
	unix.SYS_FCHOWN:        changing(alter, opened(0)),
	unix.SYS_FCHOWNAT:      changing(alter, at(0, 1).followedUnless(4)),
	unix.SYS_UTIMENSAT:     changing(retime, at(0, 1).followedUnless(3)),
	unix.SYS_SETXATTR:      changing(alter, named(0).followed()),
	unix.SYS_LSETXATTR:     changing(alter, named(0)),
	unix.SYS_FSETXATTR:     changing(alter, opened(0)),
	unix.SYS_SETXATTRAT:    changing(alter, at(0, 1).followedUnless(2)),
	unix.SYS_REMOVEXATTR:   changing(alter, named(0).followed()),
	unix.SYS_LREMOVEXATTR:  changing(alter, named(0)),
	unix.SYS_FREMOVEXATTR:  changing(alter, opened(0)),
	unix.SYS_REMOVEXATTRAT: changing(alter, at(0, 1).followedUnless(2)),
	unix.SYS_FILE_SETATTR:  changing(alter, at(0, 1).followedUnless(4)),
	unix.SYS_IOCTL:         {decide: changing(alter, opened(0)).decide, shortCuts: unless(1, unix.FS_IOC_SETFLAGS)},

	unix.SYS_STATX:      examining(at(0, 1).followedUnless(2)),
	unix.SYS_FACCESSAT:  reading(at(0, 1)),
	unix.SYS_FACCESSAT2: reading(at(0, 1)),
	unix.SYS_READLINKAT: reading(at(0, 1)),
	unix.SYS_CHDIR:      reading(named(0)),
	unix.SYS_EXECVE:     executing(named(0)),
	unix.SYS_EXECVEAT:   executing(at(0, 1)),
	unix.SYS_GETDENTS64: listing,

	unix.SYS_FLOCK:  {decide: (*Supervisor).lock},
	unix.SYS_SEMGET: {decide: (*Supervisor).systemV},
	unix.SYS_SHMGET: {decide: (*Supervisor).systemV},
	unix.SYS_MSGGET: {decide: (*Supervisor).systemV},

	unix.SYS_BIND:     {decide: (*Supervisor).bind},
	unix.SYS_LISTEN:   {decide: (*Supervisor).listen},
	unix.SYS_CONNECT:  {decide: func(s *Supervisor, c caller) answer { return s.send(c, c.args[1], c.args[2]) }},
	unix.SYS_SENDTO:   {decide: func(s *Supervisor, c caller) answer { return s.send(c, c.args[4], c.args[5]) }, shortCuts: when(5, 0, allow)},
	unix.SYS_SENDMSG:  {decide: func(s *Supervisor, c caller) answer { return s.sendMessages(c, 1) }},
	unix.SYS_SENDMMSG: {decide: func(s *Supervisor, c caller) answer { return s.sendMessages(c, c.number(2)) }},

	unix.SYS_KILL:              signalling((*Supervisor).kill, 1),
	unix.SYS_TKILL:             signalling((*Supervisor).signalOne, 1),
	unix.SYS_TGKILL:            signalling((*Supervisor).signalOne, 2),
	unix.SYS_RT_SIGQUEUEINFO:   signalling((*Supervisor).signalOne, 1),
	unix.SYS_RT_TGSIGQUEUEINFO: signalling((*Supervisor).signalOne, 2),
	unix.SYS_PIDFD_SEND_SIGNAL: signalling((*Supervisor).signalByDescriptor, 1),

	// io_uring would do all of the above unseen. Programs that use it fall back on plain calls.
	unix.SYS_IO_URING_SETUP: {shortCuts: []unix.SockFilter{endWith(unix.ENOSYS)}},
	// The supervisor could not read the arguments of a process that has made itself undumpable, as ssh-agent
	// does. So that call seems to succeed, and does nothing.
	unix.SYS_PRCTL: {shortCuts: slices.Concat(unless(0, unix.PR_SET_DUMPABLE), when(1, 0, endWith(0)), []unix.SockFilter{allow})},
	// A packet socket sends without an address.
	unix.SYS_SOCKET: {shortCuts: append(when(0, unix.AF_PACKET, endWith(unix.EPERM)), allow)},
}

func init() { maps.Copy(calls, olderCalls) }

// systemV notes the use of System V IPC, which workers share unless they have namespaces.
func (s *Supervisor) systemV(caller) answer {
	s.shared = s.shared || !s.ReadOnly
	return goOn
}

// signalling allows the signal 0, which only asks whether a process exists, and SIGURG, which is ignored by
// default and which every Go program sends to its own threads all the time.
func signalling(decide func(*Supervisor, caller) answer, signal int) rule {
	return rule{decide: decide, shortCuts: slices.Concat(when(signal, 0, allow), when(signal, uint32(unix.SIGURG), allow))}
}
