package sandbox_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/sandbox"
	"github.com/naysay/naysay/internal/sandbox/policy"
	"github.com/naysay/naysay/internal/workspace"
	"github.com/naysay/naysay/internal/workspace/workspacetest"
)

// eachMode runs a test in the machine's best mode, and with Landlock as Linux 5.15, 6.8 and this kernel have it.
func eachMode(t *testing.T, test func(*testing.T)) {
	for name, version := range map[string]string{"default": "", "landlock1": "1", "landlock4": "4", "landlock": "99"} {
		if version == "" || version == "1" || !testing.Short() {
			t.Run(name, func(t *testing.T) {
				t.Setenv(sandbox.LandlockVariable, version)
				test(t)
			})
		}
	}
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

var python = sync.OnceValue(func() string {
	path, _ := exec.Command("python3", "-c", "import sys; print(sys.executable)").Output()
	return strings.TrimSpace(string(path))
})

// A machine is a folder with a project, a home folder and some other files, all of which must stay as they are.
type machine struct {
	*testing.T
	workspace.Workspace
	top string
	// undo is set if runs count as a mutant's.
	undo   bool
	before map[string]string
	// did is what the latest run did.
	did policy.Activity
}

func newMachine(t *testing.T) *machine {
	python()
	top, err := filepath.EvalSymlinks(testtree.Write(t, map[string]string{
		"project/a": "a", "project/data/b": "b", "beside/file": "precious", "beside/deep/file": "precious", "open/file": "old",
		"home/.gitconfig": "[user]\nname = me\n", "home/.app/state": "precious", "home/notes/thesis": "precious", "home/.cache/go-build/00/entry": "old",
	}))
	must(t, err)
	must(t, os.Chmod(top+"/home/.gitconfig", 0o644), unix.Mkfifo(top+"/beside/pipe", 0o600))
	for _, name := range []string{"GOCACHE", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", top+"/home")
	t.Setenv("TOP", top)
	return &machine{T: t, top: top}
}

// enter gives the machine a sandbox and a mirror.
func (m *machine) enter(options sandbox.Options) *machine {
	m.Helper()
	m.before = m.describe()
	return m.enterUndescribed(options)
}

func (m *machine) enterUndescribed(options sandbox.Options) *machine {
	m.Helper()
	template := workspacetest.Template(m.T, m.top+"/project", options)
	var err error
	m.Workspace, err = template.NewMirror(template.Sandbox.NewBox(workspacetest.Folder(template, "w")), "m", false)
	m.Workspace.TempDir = workspacetest.Folder(template, "w/tmp")
	must(m.T, err, m.Reset())
	return m
}

func (m *machine) hasLayers() bool { return m.Template.Sandbox.Record().Mode == mutant.Namespaces }

// describe gives all that a trial could change about each file.
func (m *machine) describe() map[string]string {
	all := map[string]string{}
	must(m.T, filepath.Walk(m.top, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		var content []byte
		if info.Mode().IsRegular() {
			content, _ = os.ReadFile(path)
		}
		attributes, _ := unix.Llistxattr(path, nil)
		all[path[len(m.top):]] = fmt.Sprint(info.Mode(), info.ModTime(), attributes, string(content))
		return nil
	}))
	return all
}

func (m *machine) wantUnchanged() {
	m.Helper()
	if after := m.describe(); !maps.Equal(after, m.before) {
		m.Errorf("the machine held\n%q\nand holds\n%q", m.before, after)
	}
}

const prelude = `
import errno, os, sys, time
# These are slow to import, and most code needs few of them.
for name in "ctypes", "fcntl", "shutil", "signal", "socket", "subprocess", "tempfile":
    if name in sys.argv[1]: globals()[name] = __import__(name)
top, home = os.environ["TOP"], os.environ["HOME"]
def write(path, text="new"):
    with open(path, "w") as f: f.write(text)
def read(path):
    with open(path) as f: return f.read()
try:
    exec(sys.argv[1])
except OSError as e:
    print(errno.errorcode.get(e.errno, e))
`

// try runs some Python in the mirror. It returns what that printed, or else the name of its error number, and
// what was blocked, with the machine's folder left out.
func (m *machine) try(code string) (output, blocked string) {
	m.Helper()
	var printed strings.Builder
	_, err := m.Exec(m.Context(), proc.Command{Args: []string{python(), "-I", "-S", "-B", "-c", prelude, code}, Dir: m.Mirror, Output: &printed, Limits: proc.Limits{Time: time.Minute}})
	var ended error
	m.did, ended = m.Box.EndTrial(m.undo)
	must(m.T, err, ended)
	var texts []string
	for _, b := range m.did.Blocked {
		texts = append(texts, strings.ReplaceAll(b.String(), m.top, ""))
	}
	return strings.TrimSpace(printed.String()), strings.Join(texts, "; ")
}

func (m *machine) want(code, output, blocked string) {
	m.Helper()
	if gotOutput, gotBlocked := m.try(code); gotOutput != output || gotBlocked != blocked {
		m.Errorf("%s\nprinted %q, want %q\nblocked %q, want %q", code, gotOutput, output, gotBlocked, blocked)
	}
}

// serve starts a server outside the sandbox, which greets and counts its clients.
func serve(t *testing.T, network, address string) (string, *atomic.Int32) {
	server, err := net.Listen(network, address)
	must(t, err)
	t.Cleanup(func() { server.Close() })
	var clients atomic.Int32
	go func() {
		for client, err := server.Accept(); err == nil; client, err = server.Accept() {
			clients.Add(1)
			fmt.Fprint(client, "hello")
			client.Close()
		}
	}()
	return server.Addr().String(), &clients
}

// shortFolder returns a folder whose path leaves room for a socket's name.
func shortFolder(t *testing.T) string {
	dir, err := os.MkdirTemp("", "s")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	dir, err = filepath.EvalSymlinks(dir)
	must(t, err)
	return dir
}
