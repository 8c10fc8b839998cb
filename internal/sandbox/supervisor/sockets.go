//go:build linux

package supervisor

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// A receiver is a socket that listens for TCP, or any socket for UDP.
type receiver struct {
	address netip.AddrPort
	inode   uint64
}

// findSocket returns the inode of the socket that would receive what is sent to a local address, in the network
// of some process. If it cannot tell, it reports one with the inode 0, which no trial owns.
func findSocket(process any, protocol string, to netip.AddrPort) (inode uint64, found bool) {
	if to.Addr().IsUnspecified() {
		to = netip.AddrPortFrom(loopbackLike(to.Addr()), to.Port())
	}
	// An IPv6 socket may also serve IPv4, but not the other way round.
	families := []uint8{unix.AF_INET, unix.AF_INET6}
	if to.Addr().Is6() {
		families = families[1:]
	}
	for _, family := range families {
		all, err := receivers(process, protocol, family)
		if err != nil {
			return 0, true
		}
		for _, r := range all {
			// A socket at the very address wins over one that listens on all addresses.
			switch {
			case r.address == to:
				return r.inode, true
			case r.address.Port() == to.Port() && r.address.Addr().IsUnspecified() && !found:
				inode, found = r.inode, true
			}
		}
	}
	return inode, found
}

func loopbackLike(a netip.Addr) netip.Addr {
	if a.Is4() {
		return netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	return netip.IPv6Loopback()
}

func receivers(process any, protocol string, family uint8) ([]receiver, error) {
	// Reading /proc/net/tcp takes milliseconds, which is too long for each connection that a test makes. But
	// netlink reaches only this process's network, and some kernels are built without that part of it.
	if process == "self" && protocol == "tcp" {
		if all, err := askForListeners(family); err == nil {
			return all, nil
		}
	}
	table, err := os.ReadFile(fmt.Sprint("/proc/", process, "/net/", protocol, map[uint8]string{unix.AF_INET6: "6"}[family]))
	if errors.Is(err, os.ErrNotExist) && family == unix.AF_INET6 {
		return nil, nil // the kernel has no IPv6
	}
	return parseTable(string(table), protocol == "tcp"), err
}

// listening is the number of that state of a TCP socket.
const listening = 10

// askForListeners lists the listening TCP sockets, as sock_diag(7) describes.
func askForListeners(family uint8) (all []receiver, err error) {
	socket, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return nil, err
	}
	defer unix.Close(socket)
	// These are struct nlmsghdr and struct inet_diag_req_v2.
	type request struct {
		unix.NlMsghdr
		Family, Protocol uint8
		_                uint16
		States           uint32
		_                [48]byte
	}
	header := unix.NlMsghdr{Len: uint32(binary.Size(request{})), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST | unix.NLM_F_DUMP}
	question, _ := binary.Append(nil, binary.NativeEndian, request{NlMsghdr: header, Family: family, Protocol: unix.IPPROTO_TCP, States: 1 << listening})
	if _, err := unix.Write(socket, question); err != nil {
		return nil, err
	}
	for buffer := make([]byte, 32<<10); ; {
		n, err := unix.Read(socket, buffer)
		if err != nil {
			return nil, err
		}
		messages, _ := syscall.ParseNetlinkMessage(buffer[:n])
		for _, m := range messages {
			// Each holds a struct inet_diag_msg, and the last an error number.
			const port, address, inode, size = 4, 8, 68, 72
			switch {
			case m.Header.Type == unix.NLMSG_DONE && (len(m.Data) < 4 || binary.NativeEndian.Uint32(m.Data) == 0):
				return all, nil
			case m.Header.Type != unix.SOCK_DIAG_BY_FAMILY || len(m.Data) < size:
				return nil, errors.ErrUnsupported
			}
			host, _ := netip.AddrFromSlice(m.Data[address:][:map[uint8]int{unix.AF_INET: 4, unix.AF_INET6: 16}[family]])
			all = append(all, receiver{netip.AddrPortFrom(host.Unmap(), binary.BigEndian.Uint16(m.Data[port:])), uint64(binary.NativeEndian.Uint32(m.Data[inode:]))})
		}
	}
}

// parseTable reads a table laid out as /proc/net/tcp is.
func parseTable(table string, tcp bool) (all []receiver) {
	for line := range strings.Lines(table) {
		fields := strings.Fields(line)
		if len(fields) < 10 || tcp && fields[3] != fmt.Sprintf("%02X", listening) {
			continue
		}
		// An address is like 0100007F:1F90, and its words of 32 bits are in the machine's order.
		digits, port, _ := strings.Cut(fields[1], ":")
		raw, _ := hex.DecodeString(digits)
		for i := 0; i+4 <= len(raw); i += 4 {
			binary.NativeEndian.PutUint32(raw[i:], binary.BigEndian.Uint32(raw[i:]))
		}
		number, _ := strconv.ParseUint(port, 16, 16)
		inode, _ := strconv.ParseUint(fields[9], 10, 64)
		if host, ok := netip.AddrFromSlice(raw); ok {
			all = append(all, receiver{netip.AddrPortFrom(host.Unmap(), uint16(number)), inode})
		}
	}
	return all
}
