//go:build linux

package supervisor

import (
	"errors"
	"maps"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A rule says what happens to one system call.
type rule struct {
	// decide is asked about the call, unless one of the short cuts applies.
	decide func(*Supervisor, caller) answer
	// shortCuts are tests on the arguments, which the kernel makes by itself.
	shortCuts []unix.SockFilter
	// unobserved are more short cuts, for when reads are not recorded. If observes is set, the whole rule is only
	// for when they are.
	unobserved []unix.SockFilter
	observes   bool
}

// Offsets in struct seccomp_data. An argument's offset is that of its low half.
const callOffset, archOffset, argumentsOffset = 0, 4, 16

func load(offset int) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: uint32(offset)}
}

func loadArgument(n int) unix.SockFilter { return load(argumentsOffset + 8*n) }

// jump skips ifTrue instructions if a test of the loaded value holds, and else ifFalse.
func jump(test uint16, value uint32, ifTrue, ifFalse int) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jt: uint8(ifTrue), Jf: uint8(ifFalse)}
}

func end(action uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: action}
}

var (
	allow = end(unix.SECCOMP_RET_ALLOW)
	ask   = end(unix.SECCOMP_RET_USER_NOTIF)
)

func endWith(errno unix.Errno) unix.SockFilter { return end(unix.SECCOMP_RET_ERRNO | uint32(errno)) }

// when takes an action if argument n has a value.
func when(n int, value uint32, action unix.SockFilter) []unix.SockFilter {
	return []unix.SockFilter{loadArgument(n), jump(unix.BPF_JEQ, value, 0, 1), action}
}

// unless allows the call unless argument n has a value.
func unless(n int, value uint32) []unix.SockFilter {
	return []unix.SockFilter{loadArgument(n), jump(unix.BPF_JEQ, value, 1, 0), allow}
}

// withoutBits allows the call if argument n has none of some bits.
func withoutBits(n int, bits uint32) []unix.SockFilter {
	return []unix.SockFilter{loadArgument(n), jump(unix.BPF_JSET, bits, 1, 0), allow}
}

// withBits allows the call if argument n has any of some bits.
func withBits(n int, bits uint32) []unix.SockFilter {
	return []unix.SockFilter{loadArgument(n), jump(unix.BPF_JSET, bits, 0, 1), allow}
}

// otherABI marks the calls of the x32 ABI, which has the same architecture as x86-64.
const otherABI = 0x40000000

func program(observe bool) []unix.SockFilter {
	p := []unix.SockFilter{
		load(archOffset), jump(unix.BPF_JEQ, nativeArch, 1, 0), ask,
		load(callOffset), jump(unix.BPF_JGE, otherABI, 0, 1), endWith(unix.ENOSYS),
	}
	for _, number := range slices.Sorted(maps.Keys(calls)) {
		r := calls[number]
		body := r.shortCuts
		switch {
		case observe:
		case r.observes:
			continue
		default:
			body = slices.Concat(body, r.unobserved)
		}
		if r.decide != nil {
			body = append(slices.Clip(body), ask)
		}
		p = append(append(p, jump(unix.BPF_JEQ, number, 0, len(body))), body...)
	}
	return append(p, allow)
}

// The errors of Install.
var (
	ErrProcessor   = errors.New("the sandbox supports only x86-64 and arm64")
	ErrHasListener = errors.New("another program already supervises naysay's system calls")
)

// Install puts the filter on the calling thread, and so on every process that it starts. It returns the
// descriptor for [Supervisor.Serve]. The thread must be locked, and have no_new_privs set.
func Install(observe bool) (listener int, err error) {
	if nativeArch == 0 {
		return 0, ErrProcessor
	}
	instructions := program(observe)
	filter := unix.SockFprog{Len: uint16(len(instructions)), Filter: &instructions[0]}
	install := func(flags uintptr) (uintptr, unix.Errno) {
		// SPEC_ALLOW keeps older kernels from slowing filtered processes down with a mitigation for Spectre.
		flags |= unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW
		fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&filter)))
		return fd, errno
	}
	// With this flag, from Linux 5.19, a signal cannot interrupt a call that the supervisor is working on.
	fd, errno := install(unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
	if errno == unix.EINVAL {
		fd, errno = install(0)
	}
	switch errno {
	case 0:
		return int(fd), nil
	case unix.EBUSY:
		return 0, ErrHasListener
	}
	return 0, errno
}
