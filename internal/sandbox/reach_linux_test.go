package sandbox_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/sandbox"
	"github.com/naysay/naysay/internal/workspace/workspacetest"
)

func portOf(address string) string { return address[strings.LastIndexByte(address, ':')+1:] }

const (
	callTCP  = `print(socket.create_connection((%q, %s)).recv(5).decode())`
	callUnix = `s = socket.socket(socket.AF_UNIX); s.connect(%q.replace("@", "\0")); print(s.recv(5).decode())`
)

func TestNoServerOutsideIsReached(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		m := newMachine(t)
		address, tcpClients := serve(t, "tcp", "127.0.0.1:0")
		path, unixClients := serve(t, "unix", shortFolder(t)+"/s")
		abstract, abstractClients := serve(t, "unix", "@naysay-test-"+rand.Text())
		udp, err := net.ListenPacket("udp", "127.0.0.1:0")
		must(t, err)
		defer udp.Close()
		m.enter(sandbox.Options{})
		refused := func(target string) string { return "connect to " + target + " (refused)" }
		m.want(fmt.Sprintf(callTCP, "127.0.0.1", portOf(address)), "ECONNREFUSED", refused(address))
		m.want(fmt.Sprintf(callTCP, "0.0.0.0", portOf(address)), "ECONNREFUSED", refused("0.0.0.0:"+portOf(address)))
		m.want(fmt.Sprintf(callTCP, "::ffff:127.0.0.1", portOf(address)), "ECONNREFUSED", refused(address))
		m.want(fmt.Sprintf(`socket.socket().sendto(b"x", socket.MSG_FASTOPEN, ("127.0.0.1", %s))`, portOf(address)), "ECONNREFUSED", refused(address))
		m.want(fmt.Sprintf(callUnix, path), "ECONNREFUSED", refused(path))
		m.want(fmt.Sprintf(`os.symlink(%q, "link"); `+callUnix, path, "link"), "ECONNREFUSED", refused(path))
		m.want(fmt.Sprintf(callUnix, abstract), "ECONNREFUSED", refused(abstract))
		for _, send := range []string{`sendto(b"x", to)`, `sendmsg([b"x"], [], 0, to)`, `connect(to)`} {
			m.want(fmt.Sprintf(`to = ("127.0.0.1", %s); socket.socket(type=socket.SOCK_DGRAM).%s`, portOf(udp.LocalAddr().String()), send), "ECONNREFUSED", refused(udp.LocalAddr().String()))
		}
		// A socket of the trial's own at the same port, on another address, opens nothing.
		m.want(fmt.Sprintf(`own = socket.create_server(("127.0.0.2", %s)); `+callTCP, portOf(address), "127.0.0.1", portOf(address)), "ECONNREFUSED", refused(address))
		must(t, udp.SetReadDeadline(time.Now().Add(10*time.Millisecond)))
		if _, _, err := udp.ReadFrom(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) || tcpClients.Load()+unixClients.Load()+abstractClients.Load() > 0 {
			t.Errorf("a server was reached: %v, %d, %d, %d", err, tcpClients.Load(), unixClients.Load(), abstractClients.Load())
		}
	})
}

func TestATrialReachesItsOwnServers(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		m := newMachine(t).enter(sandbox.Options{})
		for _, code := range []string{
			`s = socket.create_server(("127.0.0.1", 0)); socket.create_connection(s.getsockname())`,
			`s = socket.socket(); s.listen(); socket.create_connection(("localhost", s.getsockname()[1]))`,
			`s = socket.socket(socket.AF_UNIX); s.bind("s"); s.listen(); socket.socket(socket.AF_UNIX).connect("s")`,
			`s = socket.socket(socket.AF_UNIX); s.bind("\0" + top); s.listen(); socket.socket(socket.AF_UNIX).connect("\0" + top)`,
			`s = socket.socket(socket.AF_UNIX); s.bind(""); s.listen(); socket.socket(socket.AF_UNIX).connect(s.getsockname())`,
			`a, b = socket.socketpair(); a.sendmsg([b"x"]); b.recv(1)`,
			`s, c = (socket.socket(type=socket.SOCK_DGRAM) for _ in "sc"); s.bind(("127.0.0.1", 0)); c.sendto(b"x", s.getsockname()); s.sendto(*s.recvfrom(1)); c.recv(1)`,
		} {
			m.want(code, "", "")
		}
		if output, _ := m.try(`os.chdir(home); s = socket.socket(socket.AF_UNIX); s.bind("s"); s.listen(); os.rename("s", "t"); socket.socket(socket.AF_UNIX).connect("t")`); output != "" {
			t.Errorf("a renamed socket: %s", output)
		}
		m.want(`s = socket.socket(); s.bind(("127.0.0.1", 0)); socket.create_connection(s.getsockname())`, "ECONNREFUSED", "")
		m.want(fmt.Sprintf(callUnix, "none"), "ENOENT", "")
	})
}

func TestTheConfigOpensJustThePeersThatItNames(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		m := newMachine(t)
		open, _ := serve(t, "tcp", "127.0.0.1:0")
		closed, _ := serve(t, "tcp", "127.0.0.1:0")
		dir := shortFolder(t)
		openPath, _ := serve(t, "unix", dir+"/open")
		closedPath, _ := serve(t, "unix", dir+"/closed")
		abstract, _ := serve(t, "unix", "@naysay-test-"+rand.Text())
		m.enter(sandbox.Options{Connect: []string{"localhost:" + portOf(open), openPath, abstract}})
		for range 2 {
			m.want(fmt.Sprintf(callTCP, "127.0.0.1", portOf(open)), "hello", "")
			m.want(fmt.Sprintf(callUnix, openPath), "hello", "")
			m.want(fmt.Sprintf(callUnix, abstract), "hello", "")
			m.want(fmt.Sprintf(callTCP, "127.0.0.1", portOf(closed)), "ECONNREFUSED", "connect to "+closed+" (refused)")
			m.want(fmt.Sprintf(callUnix, closedPath), "ECONNREFUSED", "connect to "+closedPath+" (refused)")
			m.try(`write(top + "/beside/file")`) // so that any layer is replaced
			must(t, m.Reset())
		}
	})
}

func TestNoProcessOutsideIsSignalled(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		bystander := exec.Command("sleep", "600")
		bystander.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		must(t, bystander.Start())
		pid := bystander.Process.Pid
		m := newMachine(t).enter(sandbox.Options{})
		for _, code := range []string{
			`os.kill(%d, 15)`, `signal.pidfd_send_signal(os.pidfd_open(%d), 15)`, `signal.pidfd_send_signal(os.open("/proc/%d", os.O_RDONLY), 15)`,
			`c = ctypes.CDLL(None, use_errno=True); c.sigqueue(%d, 15, 0); raise OSError(ctypes.get_errno(), "")`,
			`c = ctypes.CDLL(None, use_errno=True); c.tgkill(%[1]d, %[1]d, 15); raise OSError(ctypes.get_errno(), "")`,
		} {
			m.want(fmt.Sprintf(code, pid), "EPERM", fmt.Sprintf("signal process %d (sleep) (refused)", pid))
		}
		m.want(fmt.Sprintf(`os.killpg(%d, 15)`, pid), "EPERM", fmt.Sprintf("signal process group %d (sleep) (refused)", pid))
		m.want(fmt.Sprintf(`write("/proc/%d/oom_score_adj", "1000")`, pid), "EACCES", fmt.Sprintf("write /proc/%d/oom_score_adj (refused)", pid))
		m.want(fmt.Sprintf(`os.kill(%d, 0)`, pid), "", "")
		if output, _ := m.try(`os.kill(os.getppid(), 9)`); output != "EPERM" {
			t.Errorf("killing the launcher: %s", output)
		}
		must(t, bystander.Process.Kill())
		if err := bystander.Wait(); err == nil || err.Error() != "signal: killed" {
			t.Errorf("the bystander ended with %v", err)
		}
	})
}

const daemon = `subprocess.check_output("setsid env -i sleep 600 >/dev/null 2>&1 & echo $!", shell=True).decode()`

func TestATrialSignalsItsOwnProcesses(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		m := newMachine(t).enter(sandbox.Options{})
		m.want(`p = subprocess.Popen(["sleep", "600"]); p.terminate(); print(p.wait())`, "-15", "")
		m.want(`p = subprocess.Popen(["sleep", "600"], start_new_session=True); os.killpg(p.pid, 9); print(p.wait())`, "-9", "")
		m.want(`p = subprocess.Popen(["true"]); p.wait(); os.kill(p.pid, signal.SIGWINCH)`, "ESRCH", "")
		m.want(`os.kill(int(`+daemon+`), 9)`, "", "")
	})
}

func TestNoDaemonOutlivesTheSandbox(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		m := newMachine(t).enter(sandbox.Options{})
		output, _ := m.try(`print(` + daemon + `)`)
		pid, err := strconv.Atoi(output)
		must(t, err, syscall.Kill(pid, 0))
		if m.Template.Sandbox.Close(); syscall.Kill(pid, 0) == nil {
			t.Error("it is still running")
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		if _, err := m.Exec(t.Context(), proc.Command{Args: []string{"true"}}); err == nil || !strings.Contains(err.Error(), "own process has ended") {
			t.Errorf("after Close: %v", err)
		}
	})
}

func TestAWarmRunnerKeepsItsFolderWhenALayerIsReplaced(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		m := newMachine(t).enter(sandbox.Options{})
		var output strings.Builder
		script := `echo ready >&4; while read -r line <&3; do ls "$HOME/added" 2>/dev/null; touch "$HOME/added" /tmp/$line; rm /tmp/$line; [ "$(pwd -P)" = "$1" ] && mv a "$TMPDIR"; echo $? >&4; done`
		server, err := m.Serve(t.Context(), proc.Command{Args: []string{"sh", "-c", script, "-", m.Mirror}, Dir: m.Mirror, Output: &output})
		must(t, err)
		defer server.Close()
		for range 3 {
			if ended, err := server.Ask(t.Context(), "naysay-test-"+rand.Text(), &output, proc.Limits{}); err != nil || ended.Code != 0 || output.Len() > 0 {
				t.Fatalf("%+v, %v: %s", ended, err, output.String())
			}
			must(t, m.Reset())
		}
	})
}

func TestAProgramThatCannotStartSaysWhy(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		m := newMachine(t).enter(sandbox.Options{})
		for want, command := range map[string]proc.Command{
			"executable file not found":              {Args: []string{"no-such-program"}},
			"fork/exec ./a: exec format error":       {Args: []string{"./a"}, Dir: m.Mirror},
			"chdir /no/such/folder: no such file or": {Args: []string{"true"}, Dir: "/no/such/folder"},
		} {
			if _, err := m.Exec(t.Context(), command); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	})
}

func TestAHostThatCannotBeLookedUpIsNamed(t *testing.T) {
	template := workspacetest.Template(t, t.TempDir(), sandbox.Options{Connect: []string{"not a name!:1"}})
	if err := template.Sandbox.NewBox(workspacetest.Folder(template, "w")).Ready(); err == nil || !strings.Contains(err.Error(), `connect has "not a name!:1"`) {
		t.Errorf("got %v", err)
	}
}
