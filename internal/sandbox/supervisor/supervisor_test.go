//go:build linux

package supervisor

import (
	"flag"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
	"pgregory.net/rapid"

	"github.com/naysay/naysay/internal/mutant"
)

func init() {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
}

// Package sandbox tests the supervisor with real processes. Here it is only asked about calls that would be
// dangerous to make, and none is made.

func self(args ...uint64) caller {
	c := caller{thread: os.Getpid()}
	copy(c.args[:], args)
	return c
}

func pointerTo(data []byte) uint64 { return uint64(uintptr(unsafe.Pointer(&data[0]))) }

func TestCallsThatCouldReachTheWholeMachineAreRefused(t *testing.T) {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	sysctl, packet := []byte("/proc/sys/kernel/hostname\x00"), []byte{unix.AF_VSOCK, 0, 0, 0}
	pinner.Pin(&sysctl[0])
	pinner.Pin(&packet[0])
	for want, ask := range map[string]func(*Supervisor) answer{
		"signal every process":                   func(s *Supervisor) answer { return s.kill(self(1<<32 - 1)) },
		"signal process 1 ":                      func(s *Supervisor) answer { return s.kill(self(1)) },
		"connect to 192.0.2.1:80":                func(s *Supervisor) answer { return s.sendToHost(self(), netip.MustParseAddrPort("192.0.2.1:80")) },
		"connect to 224.0.0.251:5353":            func(s *Supervisor) answer { return s.sendToHost(self(), netip.MustParseAddrPort("224.0.0.251:5353")) },
		"connect to an address of the family 40": func(s *Supervisor) answer { return s.send(self(), pointerTo(packet), 4) },
		"write /proc/sys/kernel/hostname":        func(s *Supervisor) answer { return s.changeAt(self(pointerTo(sysctl)), named(0), alter) },
		"write something unknown":                func(s *Supervisor) answer { return s.unreadable(self(), mutant.Write, unix.EPERM) },
	} {
		s := &Supervisor{}
		if a, blocked := ask(s), s.EndTrial(false).Blocked; a.errno == 0 || len(blocked) != 1 || !strings.HasPrefix(blocked[0].String(), want) {
			t.Errorf("%s: got %+v, and %v", want, a, blocked)
		}
	}
}

func TestOnlyHarmlessDevicesMayBeWritten(t *testing.T) {
	for _, c := range []struct {
		place
		how  change
		want bool
	}{
		{place{path: "/dev/null", kind: unix.S_IFCHR}, write, true}, {place{path: "/dev/pts/3", kind: unix.S_IFCHR}, alter, true},
		{place{path: "/dev/null", kind: unix.S_IFCHR}, remove, false}, {place{path: "/dev/null", kind: unix.S_IFCHR}, alter, false},
		{place{path: "/dev/nullb0", kind: unix.S_IFBLK}, write, false}, {place{path: "/dev/ttyUSB0", kind: unix.S_IFCHR}, write, false},
		{place{path: "/dev/mem", kind: unix.S_IFCHR}, write, false}, {place{path: "/proc/sysrq-trigger", kind: unix.S_IFREG}, write, false},
	} {
		if got := isOwnDevice(c.place, c.how); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestARefusalIsRecordedHoweverMuchWasDiscarded(t *testing.T) {
	s := &Supervisor{}
	for i := range 2 * maxRecords {
		s.record(mutant.Blocked{Target: strings.Repeat("a", i), Discarded: true})
	}
	s.refuseSignal("a process")
	if blocked := s.EndTrial(false).Blocked; len(blocked) != maxRecords || len(mutant.Refused(blocked)) != 1 {
		t.Errorf("%d records, of which %d refusals", len(blocked), len(mutant.Refused(blocked)))
	}
}

func TestANameLeadsWhereTheKernelTakesIt(t *testing.T) {
	top, _ := filepath.EvalSymlinks(t.TempDir())
	if err := os.MkdirAll(top+"/d/d", 0o755); err != nil {
		t.Fatal(err)
	}
	_ = os.WriteFile(top+"/d/f", nil, 0o644)
	for link, target := range map[string]string{"l": "d/d", "d/l": "../d/f", "d/d/l": top + "/d", "f": "f", "d/d/f": "none", "d/d/d": "../.."} {
		_ = os.Symlink(target, filepath.Join(top, link))
	}
	from, _ := unix.Open(top, unix.O_PATH, 0)
	defer unix.Close(from)
	rapid.Check(t, func(t *rapid.T) {
		path := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"d", "l", "f", ".", ".."}), 1, 6).Draw(t, "path"), "/")
		follow := rapid.Bool().Draw(t, "follow")
		want := ""
		if fd, err := unix.Openat(from, path, unix.O_PATH|map[bool]int{false: unix.O_NOFOLLOW}[follow], 0); err == nil {
			want = self().descriptor(fd)
			unix.Close(fd)
		}
		if got := (&Supervisor{}).resolve(name{self(), from, path, follow}); got.kind != 0 && got.path != want || got.kind == 0 && want != "" {
			t.Fatalf("got %+v, want %q", got, want)
		}
	})
}

func TestBothWaysFindTheSameListener(t *testing.T) {
	for _, address := range []string{"127.0.0.1:0", "127.0.0.2:0"} {
		server, err := net.Listen("tcp", address)
		if err != nil {
			t.Fatal(err)
		}
		defer server.Close()
		to := server.Addr().(*net.TCPAddr).AddrPort()
		asked, _ := findSocket("self", "tcp", to)
		read, _ := findSocket(os.Getpid(), "tcp", to)
		if _, other := findSocket("self", "tcp", netip.AddrPortFrom(netip.MustParseAddr("127.0.0.3"), to.Port())); asked == 0 || asked != read || other {
			t.Errorf("%s: the inodes %d and %d; at another address: %v", to, asked, read, other)
		}
	}
	if inode, found := findSocket("none", "tcp", netip.MustParseAddrPort("127.0.0.1:1")); !found || inode != 0 {
		t.Error("a table that cannot be read was taken for an empty one")
	}
}

func FuzzAddresses(f *testing.F) {
	f.Add([]byte("\x02\x00\x1f\x90\x7f\x00\x00\x01"), "sl\n 0: 0100007F:1F90 00000000:0000 0A 0:0 0:0 0 0 0 77\n")
	f.Add([]byte("\x01\x00\x00name"), "sl\n 0: 1:\n")
	f.Fuzz(func(t *testing.T, raw []byte, table string) {
		a := parseAddress(raw)
		if a.inet.IsValid() && a.unix != "" {
			t.Errorf("%q is of two families: %+v", raw, a)
		}
		for _, r := range parseTable(table, true) {
			if !r.address.IsValid() {
				t.Errorf("%q has the address %v", table, r.address)
			}
		}
	})
}
