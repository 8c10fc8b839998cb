//go:build linux && sandbox

package sandbox

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/mutant"
)

// These tests need root, user namespaces, bubblewrap, PostgreSQL and Chromium.

// A machine is a way to run a program, and the mode that naysay must then choose.
type machine struct {
	user  string
	words []string
	mode  mutant.SandboxMode
}

var noNamespaces = strings.Fields("bwrap --dev-bind / / --unshare-user --disable-userns")

var machines = map[string]machine{
	"root": {"root", nil, mutant.Namespaces}, "root without namespaces": {"root", noNamespaces, mutant.Landlock},
	"user": {"nobody", nil, mutant.Namespaces}, "user without namespaces": {"nobody", noNamespaces, mutant.Landlock},
}

// folderOf returns a folder that belongs to a user, with some files, and the means to become that user.
func folderOf(t *testing.T, name string, files map[string]string) (string, *syscall.SysProcAttr) {
	who, err := user.Lookup(name)
	dir, made := os.MkdirTemp("", "m")
	if err := cmp.Or(err, made); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	for name, text := range files {
		if err := testtree.WriteFile(filepath.Join(dir, name), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	if output, err := exec.Command("chown", "-R", who.Uid+":"+who.Gid, dir).CombinedOutput(); err != nil {
		t.Fatal(err, string(output))
	}
	uid, _ := strconv.Atoi(who.Uid)
	gid, _ := strconv.Atoi(who.Gid)
	return dir, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}
}

// command returns a command that runs in a folder from folderOf, with the system's own programs.
func (m machine) command(dir string, as *syscall.SysProcAttr, words ...string) *exec.Cmd {
	words = slices.Concat(m.words, words)
	command := exec.Command(words[0], words[1:]...)
	command.Dir, command.SysProcAttr, command.Env = dir, as, []string{"PATH=/usr/bin:/bin", "HOME=" + dir}
	return command
}

// build builds a program where any user can run it.
func build(t *testing.T, words ...string) string {
	dir, _ := folderOf(t, "root", nil)
	command := exec.Command("go", slices.Insert(words, len(words)-1, "-o", dir+"/program")...)
	command.Dir = testtree.Repository
	if output, err := command.CombinedOutput(); cmp.Or(err, os.Chmod(dir, 0o755)) != nil {
		t.Fatal(err, string(output))
	}
	return dir + "/program"
}

func TestTheSandboxesOwnTestsPassOnEachMachine(t *testing.T) {
	tests := build(t, "test", "-c", "./internal/sandbox")
	for name, m := range machines {
		if name != "root" { // that is how they have run already
			dir, as := folderOf(t, m.user, nil)
			if output, err := m.command(dir, as, tests, "-test.short").CombinedOutput(); err != nil {
				t.Errorf("%s: %v\n%s", name, err, output)
			}
		}
	}
}

func (m machine) sweep(t *testing.T, naysay, dir string, as *syscall.SysProcAttr) *mutant.Result {
	command := m.command(dir, as, naysay, "sweep", "-C", "p", "--json", "-")
	output, _ := command.Output()
	result := &mutant.Result{}
	if err := json.Unmarshal(output, result); err != nil || result.Sandbox == nil || result.Sandbox.Mode != m.mode {
		t.Fatalf("%v, in the mode %v; want %s\n%s", err, result.Sandbox, m.mode, output)
	}
	return result
}

// startPostgres starts a server that anyone may use, and returns its port and the folder of its socket.
func startPostgres(t *testing.T) (port int, sockets string) {
	programs, _ := filepath.Glob("/usr/lib/postgresql/*/bin")
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if len(programs) == 0 || err != nil {
		t.Fatal("install Debian's postgresql", err)
	}
	port = free.Addr().(*net.TCPAddr).Port
	free.Close()
	dir, as := folderOf(t, "postgres", nil)
	run := func(program string, args ...string) {
		if output, err := (machine{}).command(dir, as, append([]string{programs[0] + "/" + program}, args...)...).CombinedOutput(); err != nil {
			t.Fatal(program, err, string(output))
		}
	}
	run("initdb", "-A", "trust", "--no-sync", "data")
	run("pg_ctl", "-D", "data", "-l", "log", "-o", fmt.Sprintf("-p %d -k %s -h 127.0.0.1", port, dir), "start")
	t.Cleanup(func() { run("pg_ctl", "-D", "data", "-m", "immediate", "stop") })
	if err := os.Chmod(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	return port, dir
}

const checkedSource = "def check(n):\n    if n < 0:\n        raise ValueError('negative')\n"

// checkedTest is a test that first runs a command, which must print -1.
const checkedTest = `import subprocess, unittest
from check import check

class Check(unittest.TestCase):
    def test_refuses(self):
        self.assertIn("-1", subprocess.check_output(%q, shell=True, text=True))
        self.assertRaises(ValueError, check, -1)
`

func project(command string) map[string]string {
	return map[string]string{"p/pyproject.toml": "", "p/check.py": checkedSource, "p/test_check.py": fmt.Sprintf(checkedTest, command)}
}

func TestTheHintOpensPostgres(t *testing.T) {
	naysay := build(t, "build", "./cmd/naysay")
	port, sockets := startPostgres(t)
	for name, m := range machines {
		for host, entry := range map[string]string{"127.0.0.1": fmt.Sprint("127.0.0.1:", port), sockets: fmt.Sprint(sockets, "/.s.PGSQL.", port)} {
			dir, as := folderOf(t, m.user, project(fmt.Sprintf("psql -h %s -p %d -U postgres -c 'select -1'", host, port)))
			lines := fmt.Sprintf("[sandbox]\nconnect = [%q]", entry)
			if invalid := m.sweep(t, naysay, dir, as).Invalid; invalid == nil || invalid.Reason != mutant.BaselineBlocked || !strings.HasSuffix(invalid.Hint, "\n"+lines) {
				t.Fatalf("%s: got %+v, want the lines %s", name, invalid, lines)
			}
			if err := os.WriteFile(dir+"/p/naysay.toml", []byte(lines), 0o644); err != nil {
				t.Fatal(err)
			}
			if result := m.sweep(t, naysay, dir, as); !result.Valid || result.Score.Caught != 1 {
				t.Errorf("%s, with those lines: %+v", name, result.Invalid)
			}
		}
	}
}

func TestATestCanStartPostgresOrABrowser(t *testing.T) {
	naysay := build(t, "build", "./cmd/naysay")
	const postgres = `cd $(mktemp -d) && PATH=$(echo /usr/lib/postgresql/*/bin):$PATH && initdb -A trust -U me --no-sync d >&2 &&
		pg_ctl -D d -l log -o "-h '' -k $PWD" start >&2 && psql -h $PWD -U me postgres -c 'select -1' && pg_ctl -D d stop`
	const browser = `chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync \
		--host-resolver-rules='MAP * ~NOTFOUND' %s --dump-dom 'data:text/html,<script>document.write(1-2)</script>' | sed 's/<script.*script>//'`
	// PostgreSQL refuses root, and so does Chromium's own sandbox, which also needs user namespaces.
	for name, flag := range map[string]string{"user": "", "user without namespaces": "--no-sandbox"} {
		m := machines[name]
		for _, command := range []string{fmt.Sprintf(browser, flag), postgres} {
			dir, as := folderOf(t, m.user, project(command))
			if result := m.sweep(t, naysay, dir, as); !result.Valid || result.Score.Caught != 1 {
				t.Errorf("%s: %s: %+v", name, command, result.Invalid)
			}
		}
	}
}

func TestAFolderOfAnotherGroupIsNamedInTheHint(t *testing.T) {
	// The user is not nobody, since in a namespace every other group looks like that user's.
	m, naysay := machine{"daemon", nil, mutant.Namespaces}, build(t, "build", "./cmd/naysay")
	files := project("touch ~/team/new && echo -1")
	files["team/old"] = ""
	dir, as := folderOf(t, m.user, files)
	const otherGroup = 2
	as.Credential.Groups = []uint32{otherGroup}
	if err := os.Chown(dir+"/team", -1, otherGroup); err != nil {
		t.Fatal(err)
	}
	if invalid := m.sweep(t, naysay, dir, as).Invalid; invalid == nil || !strings.HasSuffix(invalid.Hint, `write = ["~/team"]`) {
		t.Errorf("got %+v", invalid)
	}
}
