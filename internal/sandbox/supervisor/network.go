//go:build linux

package supervisor

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sandbox/policy"
)

// An address is a socket address. At most one of inet and unix is set.
type address struct {
	family uint16
	inet   netip.AddrPort
	// unix is a path, or an abstract name after "@".
	unix string
}

func parseAddress(raw []byte) (a address) {
	if len(raw) < 2 {
		return a
	}
	switch a.family = binary.NativeEndian.Uint16(raw); {
	case a.family == unix.AF_INET && len(raw) >= 8:
		a.inet = netip.AddrPortFrom(netip.AddrFrom4([4]byte(raw[4:])), binary.BigEndian.Uint16(raw[2:]))
	case a.family == unix.AF_INET6 && len(raw) >= 24:
		a.inet = netip.AddrPortFrom(netip.AddrFrom16([16]byte(raw[8:])).Unmap(), binary.BigEndian.Uint16(raw[2:]))
	case a.family == unix.AF_UNIX && len(raw) > 2 && raw[2] == 0:
		a.unix = "@" + string(bytes.TrimRight(raw[3:], "\x00"))
	case a.family == unix.AF_UNIX:
		path, _, _ := bytes.Cut(raw[2:], []byte{0})
		if a.unix = string(path); strings.HasPrefix(a.unix, "@") {
			a.unix = "./" + a.unix
		}
	}
	return a
}

func (c caller) address(pointer, length uint64) (address, error) {
	size := min(int(int32(length)), unix.SizeofSockaddrAny)
	if pointer == 0 || size <= 0 {
		return address{}, nil
	}
	raw, err := c.read(pointer, size)
	return parseAddress(raw), err
}

// own notes that the socket in a call's first argument belongs to a trial.
func (s *Supervisor) own(c caller) {
	var inode uint64
	if _, err := fmt.Sscanf(c.descriptor(c.number(0)), "socket:[%d]", &inode); err == nil {
		s.sockets[inode] = true
	}
}

func (s *Supervisor) listen(c caller) answer {
	s.own(c)
	return goOn
}

func (s *Supervisor) bind(c caller) answer {
	s.own(c)
	a, err := c.address(c.args[1], c.args[2])
	s.shared = s.shared || !s.OwnNetwork && (a.inet.Port() != 0 || strings.HasPrefix(a.unix, "@"))
	switch {
	case err != nil:
		return s.unreadable(c, mutant.Write, err)
	case a.unix == "":
		return goOn
	case a.unix[0] == '@':
		if !s.isAbstractTaken(a.unix, "self") {
			s.bound[a.unix] = true
		}
		return goOn
	}
	p, result := s.change(name{caller: c, from: unix.AT_FDCWD, path: a.unix}, create, false)
	if !result.ended && p.kind == 0 {
		s.bound[p.path] = true
	}
	return result
}

// sendMessages decides on sendmsg, and on sendmmsg, which takes an array of the same structure with a length
// after each.
func (s *Supervisor) sendMessages(c caller, count int) answer {
	const most, stride = 1024, uint64(unix.SizeofMsghdr + unsafe.Sizeof(uintptr(0)))
	for i := range uint64(min(max(count, 0), most)) {
		header, err := c.read(c.args[1]+i*stride, 12)
		if len(header) < 12 {
			return s.unreadable(c, mutant.Connect, err)
		}
		if a := s.send(c, binary.NativeEndian.Uint64(header), uint64(binary.NativeEndian.Uint32(header[8:]))); a.ended {
			return a
		}
	}
	return goOn
}

// send decides on connecting or sending to the address at pointer.
func (s *Supervisor) send(c caller, pointer, length uint64) answer {
	a, err := c.address(pointer, length)
	switch {
	case err != nil:
		return s.unreadable(c, mutant.Connect, err)
	case a.inet.IsValid():
		s.own(c)
		return s.sendToHost(c, a.inet)
	case strings.HasPrefix(a.unix, "@"):
		if slices.Contains(s.Connect.Abstract, a.unix) {
			return s.admit()
		}
		if s.bound[a.unix] || !s.isAbstractTaken(a.unix, s.Outside) {
			return goOn
		}
		return s.refuseConnection(a.unix, unix.ECONNREFUSED)
	case a.unix != "":
		return s.sendToPath(name{caller: c, from: unix.AT_FDCWD, path: a.unix, follow: true})
	case slices.Contains([]uint16{unix.AF_UNSPEC, unix.AF_UNIX, unix.AF_INET, unix.AF_INET6, unix.AF_NETLINK}, a.family):
		return goOn // it disconnects, talks to the kernel, or is too short to be valid
	}
	s.record(mutant.Blocked{Action: mutant.Connect, Target: fmt.Sprint("an address of the family ", a.family)})
	return fail(unix.ENETUNREACH)
}

// userDatabases are the sockets through which the C library asks for the names of users and groups.
var userDatabases = policy.Paths{"/run/nscd", "/run/systemd/userdb", "/var/lib/sss/pipes/nss", "/run/nslcd"}

const resolverSocket = "/run/systemd/resolve"

func (s *Supervisor) sendToPath(n name) answer {
	p := s.resolve(n)
	if s.Connect.Sockets.Hold(p.path) {
		return s.admit()
	}
	s.noteRead(&s.reads.paths, n)
	if p.kind != unix.S_IFSOCK || s.bound[p.path] || s.Own.Hold(p.path) || s.claimTemporary(p) ||
		userDatabases.Hold(p.path) || s.Connect.Names && strings.HasPrefix(p.path, resolverSocket) {
		return goOn
	}
	return s.refuseConnection(p.path, unix.ECONNREFUSED)
}

func (s *Supervisor) sendToHost(c caller, to netip.AddrPort) answer {
	switch {
	case s.Connect.Admit(to):
		return s.admit()
	case !c.shares("net"):
		return goOn
	case !to.Addr().IsLoopback() && !to.Addr().IsUnspecified() && !slices.Contains(ownAddresses(), to.Addr()):
		return s.refuseConnection(to.String(), unix.ENETUNREACH)
	}
	protocol := protocolOf(c)
	inode, found := findSocket("self", protocol, to)
	if s.OwnNetwork && !found {
		// The kernel would refuse it anyway, but it counts as blocked only if the machine has such a server.
		_, found = findSocket(s.Outside, protocol, to)
	} else if s.OwnNetwork || s.sockets[inode] {
		return goOn
	}
	// With no socket there, the machine may still forward the port to a container, as Docker does with DNS.
	switch {
	case found || !s.OwnNetwork && protocol == "udp" && to.Port() == policy.DNSPort:
		return s.refuseConnection(to.String(), unix.ECONNREFUSED)
	case protocol == "tcp" && !s.OwnNetwork:
		return fail(unix.ECONNREFUSED)
	}
	return goOn
}

// admit lets a trial use a service that the config opens. Its state is common to all workers, and cannot be recorded.
func (s *Supervisor) admit() answer {
	s.shared, s.reads.incomplete = true, true
	return goOn
}

func (s *Supervisor) refuseConnection(target string, errno unix.Errno) answer {
	s.record(mutant.Blocked{Action: mutant.Connect, Target: target, Allow: target})
	return fail(errno)
}

var ownAddresses = sync.OnceValue(func() (own []netip.Addr) {
	all, _ := net.InterfaceAddrs() // without them, only the loopback counts as this machine
	for _, a := range all {
		if prefix, err := netip.ParsePrefix(a.String()); err == nil {
			own = append(own, prefix.Addr())
		}
	}
	return own
})

// protocolOf returns "udp" or "tcp" for the socket in a call's first argument.
func protocolOf(c caller) string {
	var protocol [32]byte
	if n, _ := unix.Getxattr(c.proc(fmt.Sprint("fd/", c.number(0))), "system.sockprotoname", protocol[:]); n >= 3 && string(protocol[:3]) == "UDP" {
		return "udp"
	}
	return "tcp"
}

// isAbstractTaken reports whether the network of some process has a Unix socket with an abstract name, which is
// not a trial's.
func (s *Supervisor) isAbstractTaken(name string, process any) (taken bool) {
	table, err := os.ReadFile(fmt.Sprint("/proc/", process, "/net/unix"))
	// The table shows each zero byte as "@".
	name = " " + strings.TrimRight(strings.ReplaceAll(name, "\x00", "@"), "@")
	for line := range strings.Lines(string(table)) {
		const inodeColumn = 6
		if fields := strings.Fields(line); len(fields) > inodeColumn && strings.HasSuffix(strings.TrimRight(line, "@\n"), name) {
			if inode, _ := strconv.ParseUint(fields[inodeColumn], 10, 64); s.sockets[inode] {
				return false
			}
			taken = true
		}
	}
	return taken || err != nil
}
