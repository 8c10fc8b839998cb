//go:build linux && sandbox

package sandbox

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
)

// Needs root, for the network namespace.
func TestTheProbeDoesNotTakeItsOwnServerForTheOneOutside(t *testing.T) {
	targets, err := newTargets(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer targets.close()
	// Of a range of two ports, Linux gives a server the second.
	port := netip.MustParseAddrPort(targets.Address).Port()
	script := fmt.Sprintf(`exec unshare --net sh -ec 'ip link set lo up; echo %d %d >/proc/sys/net/ipv4/ip_local_port_range; exec "$@"' - "$@"`, port-1, port)
	err = targets.control(wrapped{script: script}, t.TempDir())
	if said := fmt.Sprint(err); !strings.Contains(said, "could write to a file outside") || strings.Contains(said, "connect to a server") {
		t.Errorf("got %s", said)
	}
}
