package policy

import (
	"errors"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// Peers are the services outside that trials may connect to.
type Peers struct {
	// Addresses has the port 0 where any port is allowed.
	Addresses []netip.AddrPort
	// Sockets are the paths of Unix sockets or of folders that hold some, and Abstract the names of
	// sockets that have no path, each with a leading "@".
	Sockets  Paths
	Abstract []string
	// Names is set if the user gave a host by its name, which the tests must then be able to look up.
	Names bool
}

// ErrPeer says that an entry of connect has none of the right forms.
var ErrPeer = errors.New(`it is neither HOST:PORT, HOST:* nor the path of a socket`)

// IsSocket reports whether an entry of connect names a Unix socket, and not a host.
func IsSocket(entry string) bool {
	return strings.Contains(entry, "/") || strings.HasPrefix(entry, "@")
}

// SplitPeer splits an entry of connect that names a host. The port is 0 for "*".
func SplitPeer(entry string) (host string, port uint16, err error) {
	host, digits, err := net.SplitHostPort(entry)
	if err == nil && host != "" && digits == "*" {
		return host, 0, nil
	}
	number, _ := strconv.ParseUint(digits, 10, 32)
	if err != nil || host == "" || number == 0 || number > 0xffff {
		return "", 0, ErrPeer
	}
	return host, uint16(number), nil
}

// DNSPort is where names are looked up.
const DNSPort = 53

// Admit reports whether trials may send to an address.
func (p Peers) Admit(to netip.AddrPort) bool {
	return p.Names && to.Port() == DNSPort || slices.ContainsFunc(p.Addresses, func(peer netip.AddrPort) bool {
		return (peer.Port() == 0 || peer.Port() == to.Port()) && (peer.Addr() == to.Addr() || isLocalhost(peer.Addr()) && isLocalhost(to.Addr()))
	})
}

// isLocalhost reports whether an address is one of those that a client tries for "localhost".
func isLocalhost(a netip.Addr) bool {
	return a.IsUnspecified() || a == netip.IPv6Loopback() || a == netip.AddrFrom4([4]byte{127, 0, 0, 1})
}

// NeedNetwork reports whether some peer can be reached only over the machine's own network.
func (p Peers) NeedNetwork() bool { return len(p.Addresses)+len(p.Abstract) > 0 || p.Names }
