package policy

import (
	"errors"
	"flag"
	"net/netip"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func init() {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
}

func TestTheOutermostPathsHoldTheSame(t *testing.T) {
	path := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "a-", "ab"}), 1, 3), func(names []string) string { return "/" + strings.Join(names, "/") })
	rapid.Check(t, func(t *rapid.T) {
		all, other := Paths(rapid.SliceOf(path).Draw(t, "paths")), path.Draw(t, "other")
		outer := all.Outermost()
		if outer.Hold(other) != all.Hold(other) {
			t.Fatalf("%q and %q differ on %s", all, outer, other)
		}
		for i, p := range outer {
			if outer[:i].Hold(p) || outer[i+1:].Hold(p) {
				t.Fatalf("%q has %s twice", outer, p)
			}
		}
	})
}

func TestAPeerAdmitsJustItself(t *testing.T) {
	peers := Peers{Addresses: []netip.AddrPort{netip.MustParseAddrPort("127.0.0.1:5432"), netip.MustParseAddrPort("192.0.2.1:0")}}
	for to, want := range map[string]bool{
		"127.0.0.1:5432": true, "[::1]:5432": true, "0.0.0.0:5432": true, "192.0.2.1:80": true,
		"127.0.0.1:5433": false, "127.0.0.2:5432": false, "192.0.2.2:80": false, "192.0.2.2:53": false,
	} {
		if got := peers.Admit(netip.MustParseAddrPort(to)); got != want {
			t.Errorf("%s: got %v", to, got)
		}
	}
	if peers.Names = true; !peers.Admit(netip.MustParseAddrPort("192.0.2.2:53")) {
		t.Error("a host's name cannot be looked up")
	}
}

func TestMalformedPeers(t *testing.T) {
	for _, entry := range []string{"", "db", "db:", ":5432", ":*", "db:0", "db:65536", "db:-1", "db:http", "::1:80"} {
		if _, _, err := SplitPeer(entry); !errors.Is(err, ErrPeer) {
			t.Errorf("%q: got %v", entry, err)
		}
	}
}
