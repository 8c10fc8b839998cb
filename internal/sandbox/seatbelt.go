package sandbox

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/sandbox/policy"
)

// A seatbelt is macOS's enclosure. It starts each process through sandbox-exec, which tells it nothing of what
// was blocked. This file builds on every system, so that it can be tested on any.
type seatbelt struct {
	unenclosed
	program, profile string
	// targets is the file that lists the control's targets.
	targets string
}

// targetsVariable passes that file on to any naysay that a trial runs.
const targetsVariable = "NAYSAY_SANDBOX_TARGETS"

func (s seatbelt) Launch(cmd *exec.Cmd) (*proc.Process, error) {
	// Otherwise a missing program would look like an exit status of its own.
	if _, err := exec.LookPath(fspath.From(cmd.Dir, cmd.Path)); err != nil {
		return nil, err
	}
	cmd.Path, cmd.Args = s.program, slices.Concat([]string{s.program, "-p", s.profile, cmd.Path}, cmd.Args[1:])
	cmd.Env = append(cmd.Env, targetsVariable+"="+s.targets)
	return proc.StartHere(cmd)
}

// seatbeltProfile writes a policy in the language of sandbox-exec, in which a later rule wins. That language
// cannot tell who started a server, so the profile closes the local ports that are in use already. Nor can it
// name a host but "localhost", so a peer elsewhere opens its port on all hosts.
func seatbeltProfile(p policy.Policy, taken []uint16) string {
	var text strings.Builder
	rule := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace
	rule("(version 1)\n(allow default)")
	rule("(deny signal)\n(allow signal (target same-sandbox))")
	rule("(deny file-write*)")
	rule(`(allow file-write-data (regex #"^/dev/(null|zero|u?random|tty|ptmx|dtracehelper|fd/[0-9]+)$"))`)
	rule(`(allow file-write* (regex #"^/dev/ttys[0-9]+$"))`)
	for _, path := range p.Write {
		rule(`(allow file-write* (subpath "%s"))`, quote(path))
	}
	rule(`(deny file-write* (subpath "%s"))`, quote(string(p.Scratch)))
	for _, path := range p.Own {
		rule(`(allow file-write* (subpath "%s"))`, quote(path))
	}
	rule("(deny network-outbound)")
	rule(`(allow network-outbound (remote ip "localhost:*"))`)
	for _, port := range taken {
		rule(`(deny network-outbound (remote ip "localhost:%d"))`, port)
	}
	sockets := slices.Concat(p.Own, p.Connect.Sockets)
	if p.Connect.Names {
		sockets = append(sockets, "/private/var/run/mDNSResponder")
	}
	for _, path := range sockets {
		rule(`(allow network-outbound (remote unix-socket (subpath "%s")))`, quote(path))
	}
	for _, peer := range p.Connect.Addresses {
		host, port := "*", "*"
		if peer.Addr().IsLoopback() {
			host = "localhost"
		}
		if peer.Port() != 0 {
			port = strconv.Itoa(int(peer.Port()))
		}
		rule(`(allow network-outbound (remote ip "%s:%s"))`, host, port)
	}
	return text.String()
}

// serverLine matches a line of BSD's `netstat -an` for a socket that has a port and no peer.
var serverLine = regexp.MustCompile(`(?m)^(?:tcp|udp)\d* +\d+ +\d+ +\S+\.(\d+) +\*\.\*`)

// serverPorts returns the ports of the servers that netstat lists.
func serverPorts(netstat string) (ports []uint16) {
	for _, line := range serverLine.FindAllStringSubmatch(netstat, -1) {
		if port, err := strconv.ParseUint(line[1], 10, 16); err == nil {
			ports = append(ports, uint16(port))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ports)))
}
