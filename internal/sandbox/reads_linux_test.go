package sandbox_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/sandbox"
)

func TestEveryWayToReadIsRecorded(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		m := newMachine(t).enter(sandbox.Options{Observe: true})
		for code, want := range map[string]string{
			`read("a")`:                               m.Mirror + "/a",
			`open("data/b", "r+")`:                    m.Mirror + "/data/b",
			`os.path.exists(top + "/none")`:           m.top + "/none",
			`os.lstat("data/../a")`:                   m.Mirror + "/data/../a",
			`os.access(top + "/beside/file", 0)`:      m.top + "/beside/file",
			`os.stat("b", dir_fd=os.open("data", 0))`: m.Mirror + "/data/b",
			`os.readlink("a")`:                        m.Mirror + "/a",
			`os.mkdir("data")`:                        m.Mirror + "/data",
		} {
			if m.try(code); !slices.Contains(m.did.Paths, want) || !m.did.Complete || m.did.Launched || !m.did.Isolated {
				t.Errorf("%s: %s is not in %+v", code, want, m.did)
			}
		}
		if m.try(`os.listdir("data")`); !slices.Contains(m.did.Listed, m.Mirror+"/data") || slices.Contains(m.did.Paths, m.Mirror+"/a") {
			t.Errorf("a listing gives %+v", m.did)
		}
		if m.try(`subprocess.run([top + "/missing"])`); !slices.Contains(m.did.Paths, m.top+"/missing") || !m.did.Launched {
			t.Errorf("a missing program gives %+v", m.did)
		}
	})
}

func TestReadsAreIncompleteUnlessAllWereSeen(t *testing.T) {
	address, _ := serve(t, "tcp", "127.0.0.1:0")
	_, port, _ := strings.Cut(address, ":")
	m := newMachine(t).enter(sandbox.Options{Observe: true, Connect: []string{address}})
	if m.try(`socket.create_connection(("127.0.0.1", ` + port + `))`); m.did.Complete || m.did.Isolated {
		t.Errorf("a service outside gives %+v", m.did)
	}
	for _, options := range []sandbox.Options{{}, {Off: true, Observe: true}} {
		m := newMachine(t).enter(options)
		if m.try(`read("a")`); m.did.Complete {
			t.Errorf("%+v gives %+v", options, m.did)
		}
	}
}

func TestAWorkerIsIsolatedUntilItUsesWhatOthersCan(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		const anyPort = `s = socket.create_server(("127.0.0.1", 0)); port = s.getsockname()[1]; s.close(); `
		for code, sharedWithLayers := range map[string]bool{
			anyPort + `socket.create_server(("127.0.0.1", port))`:    false,
			`fcntl.flock(open(top + "/beside/file"), fcntl.LOCK_EX)`: false,
			`os.mkdir(top + "/beside/deep")`:                         false,
			`write(top + "/open/file", "old")`:                       true,
		} {
			m := newMachine(t)
			m.enter(sandbox.Options{Write: []string{m.top + "/open"}})
			if m.try(anyPort + `write("a"); fcntl.flock(open("a"), fcntl.LOCK_EX)`); !m.did.Isolated {
				t.Fatal("its own files and any free port count as shared")
			}
			if m.try(code); m.did.Isolated != (m.hasLayers() && !sharedWithLayers) {
				t.Errorf("%s: isolated is %v", code, m.did.Isolated)
			}
		}
	})
}

func TestAFolderBesideTheMirrorIsNoLinkToThoseWhoAsk(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		m := newMachine(t).enter(sandbox.Options{})
		for _, path := range []string{`"../beside"`, `"../beside/deep"`, `home + "/notes"`} {
			if output, blocked := m.try(`shutil.rmtree(` + path + `); print(os.path.exists(` + path + `))`); output != "False" || !strings.Contains(blocked, "(discarded)") {
				t.Errorf("%s: printed %q, and blocked %q", path, output, blocked)
			}
			must(t, m.Reset())
		}
		m.wantUnchanged()
	})
}
