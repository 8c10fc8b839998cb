//go:build linux || darwin

package sandbox

import (
	"errors"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/sandbox/policy"
)

// wrapped is an enclosure that runs a shell script, with the probe's command as its arguments.
type wrapped struct {
	unenclosed
	script string
}

func (w wrapped) Launch(cmd *exec.Cmd) (*proc.Process, error) {
	self, _ := os.Executable()
	cmd.Path, cmd.Args = "/bin/sh", slices.Concat([]string{"sh", "-c", w.script, "-", self}, cmd.Args[1:])
	return proc.StartHere(cmd)
}

func TestTheControlFailsClosed(t *testing.T) {
	lenient := testtree.Write(t, map[string]string{"sandbox-exec": "#!/bin/sh\nshift 3\nexec \"$SELF\" \"$@\"\n"}) + "/sandbox-exec"
	self, _ := os.Executable()
	t.Setenv("SELF", self)
	tooLong := strings.Repeat("x", 120) // for a socket's address
	const everything = "its control failed: a process in it could write to a file outside, a process in it could change the mode of a file outside, " +
		"a process in it could connect to a server outside, a process in it could connect to a Unix socket outside, a process in it could signal a process outside"
	for _, c := range []struct {
		inside enclosure
		want   string
	}{
		{unenclosed{}, everything},
		{seatbelt{program: lenient}, everything},
		{seatbelt{program: "/no/sandbox-exec"}, "its control did not start"},
		{wrapped{script: "echo bad profile; exit 65"}, "its control did not finish: bad profile"},
		{wrapped{script: "true"}, "its control did not finish"},
		{wrapped{script: `rm "$3"; exec "$@"`}, "its control did not finish: open "},
		{wrapped{script: `mkdir probe; exec "$@"`}, "a process in it could not write to a file of its own"},
		{wrapped{script: `echo harm > "${3%/*}/file"; echo done`}, "its control failed: the file outside has changed"},
	} {
		dir := t.TempDir()
		if runtime.GOOS == "linux" {
			dir = filepath.Dir(testtree.Write(t, map[string]string{tooLong + "/a": ""}) + "/" + tooLong + "/a")
		}
		targets, err := newTargets(dir)
		if err != nil {
			t.Fatal(err)
		}
		defer targets.close()
		if err := targets.control(c.inside, t.TempDir()); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %s", c.inside, err, c.want)
		}
	}
}

func TestThereIsNoControlWithoutItsTargets(t *testing.T) {
	_, err := newTargets(testtree.Write(t, map[string]string{"socket": "in the way"}))
	if err == nil || !strings.Contains(err.Error(), "making the targets of the sandbox's control: listen unix") {
		t.Errorf("got %v", err)
	}
}

func TestTheProfileForMacOS(t *testing.T) {
	ports := serverPorts(`Active Internet connections (including servers)
Proto Recv-Q Send-Q  Local Address          Foreign Address        (state)
tcp4       0      0  127.0.0.1.50000        127.0.0.1.5432         ESTABLISHED
tcp4       0      0  127.0.0.1.5432         *.*                    LISTEN
tcp6       0      0  ::1.5432               *.*                    LISTEN
tcp46      0      0  *.8080                 *.*                    LISTEN
udp4       0      0  *.5353                 *.*
udp4       0      0  *.*                    *.*
`)
	if !slices.Equal(ports, []uint16{5353, 5432, 8080}) {
		t.Fatalf("the ports are %v", ports)
	}
	profile := seatbeltProfile(policy.Policy{
		Own:     policy.Paths{`/tmp/a"b\c`},
		Connect: policy.Peers{Addresses: []netip.AddrPort{netip.MustParseAddrPort("127.0.0.1:5432"), netip.MustParseAddrPort("192.0.2.1:443")}},
	}, ports)
	rest := profile
	for _, rule := range []string{
		`(deny signal)`, `(deny file-write*)`, `(allow file-write* (subpath "/tmp/a\"b\\c"))`, `(deny network-outbound)`, `(allow network-outbound (remote ip "localhost:*"))`,
		`(deny network-outbound (remote ip "localhost:5432"))`, `(allow network-outbound (remote ip "localhost:5432"))`, `(allow network-outbound (remote ip "*:443"))`,
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, rule+"\n"); !found {
			t.Fatalf("%s is missing, or out of order:\n%s", rule, profile)
		}
	}
}

func TestTheHintHasTheWholeTable(t *testing.T) {
	s := New(Options{Write: []string{"old"}, Connect: []string{"db:1"}})
	cause := mutant.Invalidf(mutant.BaselineRed, "TestA fails").WithHint("fix it").WithOutput("printed")
	got := mutant.AsInvalid(s.Explain(cause, []mutant.Blocked{
		{Action: mutant.Write, Target: "/discarded", Allow: "/discarded", Discarded: true},
		{Action: mutant.Connect, Target: "127.0.0.53:53", Allow: "127.0.0.53:53"},
		{Action: mutant.Write, Target: "/a \"b\"\n/c", Allow: "/a \"b\"\n/c"}, {Action: mutant.Delete, Target: "/a \"b\"\n/d", Allow: "/a \"b\"\n"},
		{Action: mutant.Connect, Target: "[::1]:80", Allow: "[::1]:80"}, {Action: mutant.Signal, Target: "process 2 (a)"},
	}))
	sentence, lines, _ := strings.Cut(got.Hint, "\n")
	var table struct {
		Sandbox struct{ Write, Connect []string }
	}
	if err := toml.Unmarshal([]byte(lines), &table); err != nil || !slices.Equal(table.Sandbox.Write, []string{"/a \"b\"\n", "old"}) || !slices.Equal(table.Sandbox.Connect, []string{"[::1]:80", "db:1"}) {
		t.Errorf("%v:\n%s", err, lines)
	}
	if got.Reason != mutant.BaselineBlocked || got.Output != "printed" || !strings.HasSuffix(sentence, "If not: fix it") ||
		!strings.HasPrefix(got.Detail, "TestA fails; the sandbox did not let it look up a host's name, or write") || !strings.HasSuffix(got.Detail, "or do 2 more such things") {
		t.Errorf("got %+v", got)
	}
	signal := []mutant.Blocked{{Action: mutant.Signal, Target: "process 2 (a)"}}
	if got := mutant.AsInvalid(s.Explain(cause, signal)); !strings.Contains(got.Hint, "--sandbox off") || strings.Contains(got.Hint, "[sandbox]") {
		t.Errorf("for a signal: %s", got.Hint)
	}
	for _, other := range []error{nil, errors.New("a full disk"), mutant.Invalidf(mutant.Interrupted, "Ctrl-C")} {
		if got := s.Explain(other, signal); got != other {
			t.Errorf("%v became %v", other, got)
		}
	}
}
