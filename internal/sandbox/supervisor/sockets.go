//go:build linux

package supervisor

import (
	"bufio"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"strconv"
	"strings"
)

// findSocket returns the inode of the socket that would receive what is sent to a local address, in the network
// of some process. If it cannot tell, it reports one with the inode 0, which no trial owns.
func findSocket(process any, protocol string, to netip.AddrPort) (inode uint64, found bool) {
	if to.Addr().IsUnspecified() {
		to = netip.AddrPortFrom(loopbackLike(to.Addr()), to.Port())
	}
	// An IPv6 socket may also serve IPv4, but not the other way round.
	tables := []string{protocol, protocol + "6"}
	if to.Addr().Is6() {
		tables = tables[1:]
	}
	for _, table := range tables {
		file, err := os.Open(fmt.Sprint("/proc/", process, "/net/", table))
		if errors.Is(err, os.ErrNotExist) && strings.HasSuffix(table, "6") {
			break // the kernel has no IPv6
		}
		if err != nil {
			return 0, true
		}
		inode, found = searchTable(file, protocol == "tcp", to)
		if file.Close(); found {
			break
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

// searchTable searches a table laid out as /proc/net/tcp is. A socket at the very address wins over one that
// listens on all addresses.
func searchTable(table io.Reader, tcp bool, to netip.AddrPort) (inode uint64, found bool) {
	const listening = "0A"
	// Listeners come first. To go past them, the kernel would search a table of all possible connections, so
	// the file is read a line at a time.
	lines := bufio.NewScanner(table)
	lines.Buffer(make([]byte, 160), 512)
	for lines.Scan(); lines.Scan(); {
		fields := strings.Fields(lines.Text())
		if len(fields) < 10 || tcp && fields[3] != listening {
			break
		}
		local := parseTableAddress(fields[1])
		if exact := local.Addr() == to.Addr(); local.Port() == to.Port() && (exact || local.Addr().IsUnspecified()) {
			inode, _ = strconv.ParseUint(fields[9], 10, 64)
			if found = true; exact {
				break
			}
		}
	}
	return inode, found
}

// parseTableAddress reads an address such as 0100007F:1F90, whose words of 32 bits are in the machine's order.
func parseTableAddress(text string) netip.AddrPort {
	digits, port, _ := strings.Cut(text, ":")
	raw, _ := hex.DecodeString(digits)
	for i := 0; i+4 <= len(raw); i += 4 {
		binary.NativeEndian.PutUint32(raw[i:], binary.BigEndian.Uint32(raw[i:]))
	}
	host, _ := netip.AddrFromSlice(raw)
	number, _ := strconv.ParseUint(port, 16, 16)
	return netip.AddrPortFrom(host.Unmap(), uint16(number))
}
