package sandbox

import (
	"fmt"
	"os"
	"os/exec"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sandbox/policy"
)

func modes() []mutant.SandboxMode {
	if outerTargets() != "" {
		return []mutant.SandboxMode{mutant.OuterSandbox} // sandbox-exec does not nest
	}
	return []mutant.SandboxMode{mutant.Seatbelt}
}

func newEnclosure(mode mutant.SandboxMode, p policy.Policy, _ string, t *targets) (enclosure, policy.Paths, error) {
	if mode == mutant.OuterSandbox {
		return unenclosed{}, nil, nil
	}
	sockets, err := exec.Command("/usr/sbin/netstat", "-an").Output()
	if err != nil {
		return nil, nil, fmt.Errorf("listing the machine's servers with netstat: %w", err)
	}
	return seatbelt{program: "/usr/bin/sandbox-exec", profile: seatbeltProfile(p, serverPorts(string(sockets))), targets: t.path}, nil, nil
}

func serveAsLauncher() {}

func executable() string {
	path, _ := os.Executable() // without it, the control fails
	return path
}

// outerTargets returns the file that lists the targets of the naysay above this process, or "" if there is none.
func outerTargets() string {
	if path := os.Getenv(targetsVariable); fspath.Exists(path) {
		return path
	}
	return ""
}
