//go:build linux

// Package supervisor decides on the system calls with which a trial could reach outside its workspace.
//
// A seccomp filter ([Install]) stops each call that changes a file, addresses a socket or sends a signal,
// and hands it to the [Supervisor]. That reads the call's arguments from the caller's memory, and either
// lets the kernel carry on or makes the call fail. Computing, and using a file that is open, never stop. A call
// that only reads by a file's name stops if the policy asks for reads to be recorded (reads.go).
//
// A hostile program could change an argument after it has been read. That is why this guards against
// accidents only, and why the kernel enforces a coarser form of the same policy on files (see package launcher).
package supervisor

import (
	"slices"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sandbox/policy"
)

// A Supervisor answers the calls of all descendants of this process.
type Supervisor struct {
	policy.Policy
	// Layers has the folders in which the kernel sends changes to a throwaway layer.
	Layers policy.Paths
	// ReadOnly is set if all else outside is mounted read-only.
	ReadOnly bool
	// OwnNetwork is set if the trials have a network of their own. Outside is then a process on the machine's.
	OwnNetwork bool
	Outside    int
	// MovesFiles is set if Landlock is too old to let a file move between folders. The supervisor then moves it.
	MovesFiles bool

	mu      sync.Mutex // held while a call is answered
	blocked []mutant.Blocked
	reads   readLog
	// shared is set once any trial has used something that other workers can use too.
	shared bool
	// makesLinks is set once any trial has made a symbolic link.
	makesLinks bool
	// made has the entries that this trial has made in layers and copies. wrote is set if trials may have changed any layer.
	made  policy.Paths
	wrote bool
	// newClaims has the entries that this trial has claimed, and oldClaims those that earlier ones have left.
	newClaims, oldClaims []string
	// sockets has the inode of each socket that trials have used, and bound the Unix names that they took.
	sockets map[uint64]bool
	bound   map[string]bool
}

// An answer lets a call go on, or ends it with an error number. The zero value goes on.
type answer struct {
	ended bool
	errno unix.Errno
}

var (
	goOn      = answer{}
	succeeded = answer{ended: true}
)

func fail(errno unix.Errno) answer { return answer{true, errno} }

// resultOf is the answer to a call that the supervisor has carried out itself.
func resultOf(err error) answer {
	if err == nil {
		return succeeded
	}
	return fail(errnoOf(err))
}

// These are struct seccomp_notif and struct seccomp_notif_resp.
type (
	notification struct {
		id     uint64
		thread uint32
		_      uint32
		call   int32
		arch   uint32
		_      uint64
		args   [6]uint64
	}
	response struct {
		id    uint64
		value int64
		errno int32
		flags uint32
	}
)

// Serve answers calls until the listener fails.
func (s *Supervisor) Serve(listener int) error {
	s.sockets, s.bound = map[uint64]bool{}, map[string]bool{}
	// This lets the kernel switch straight between caller and supervisor. Before Linux 6.6 it fails, harmlessly.
	_, _, _ = unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	for {
		var n notification
		switch _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&n))); errno {
		case 0:
		case unix.EINTR, unix.ENOENT: // ENOENT: the caller has been interrupted or killed
			continue
		default:
			return errno
		}
		r := response{id: n.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
		if a := s.decide(&n); a.ended {
			r.errno, r.flags = -int32(a.errno), 0
		}
		// This fails only if the caller is gone.
		_, _, _ = unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&r)))
	}
}

func (s *Supervisor) decide(n *notification) answer {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := caller{thread: int(n.thread), args: n.args}
	rule, known := calls[uint32(n.call)]
	if n.arch != nativeArch || !known {
		s.record(mutant.Blocked{Action: mutant.Execute, Target: c.link("exe") + ", which is built for another processor"})
		_ = unix.Kill(c.thread, unix.SIGKILL) // without any system call it could not even exit
		return fail(unix.ENOSYS)
	}
	return rule.decide(s, c)
}

// maxRecords bounds what one trial can make the supervisor remember.
const maxRecords = 200

// record notes something that was blocked. A refusal takes the place of a discarded change if there is no room.
func (s *Supervisor) record(b mutant.Blocked) {
	switch {
	case slices.Contains(s.blocked, b):
	case b.Action == mutant.Write && strings.Contains(b.Target, "/__pycache__"):
		// Python tries to write there all the time, and does not mind if it cannot.
	case len(s.blocked) < maxRecords:
		s.blocked = append(s.blocked, b)
	case !b.Discarded:
		if i := slices.IndexFunc(s.blocked, func(old mutant.Blocked) bool { return old.Discarded }); i >= 0 {
			s.blocked[i] = b
		}
	}
}

// EndTrial returns what has happened since it was last called. See [Supervisor.settleClaims] for undo.
func (s *Supervisor) EndTrial(undo bool) policy.Activity {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.settleClaims(undo)
	did := policy.Activity{Blocked: s.blocked, Isolated: !s.shared, Reads: s.takeReads()}
	s.blocked, s.made = nil, nil
	return did
}

// ResetLayers calls reset if a layer may have changed since the last time. No call is answered meanwhile.
func (s *Supervisor) ResetLayers(reset func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.wrote {
		return nil
	}
	s.wrote = false
	return reset()
}
