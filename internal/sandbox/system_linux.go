package sandbox

import (
	"bytes"
	"os"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sandbox/launcher"
	"github.com/naysay/naysay/internal/sandbox/policy"
)

// LandlockVariable names a variable for testing. If it has a number, naysay uses Landlock even if there are
// user namespaces, and only the features of that version.
const LandlockVariable = "NAYSAY_LANDLOCK"

func newestLandlock() int {
	version, _ := strconv.Atoi(os.Getenv(LandlockVariable))
	return version
}

func modes() []mutant.SandboxMode {
	switch {
	case outerTargets() != "":
		return []mutant.SandboxMode{mutant.OuterSandbox} // a process can have only one supervisor
	case newestLandlock() > 0:
		return []mutant.SandboxMode{mutant.Landlock}
	}
	return []mutant.SandboxMode{mutant.Namespaces, mutant.Landlock}
}

// newEnclosure returns an enclosure, and the folders that it gives a layer. work is an unused path.
func newEnclosure(mode mutant.SandboxMode, p policy.Policy, work string, t *targets) (enclosure, policy.Paths, error) {
	if mode == mutant.OuterSandbox {
		return unenclosed{}, nil, nil
	}
	client, err := launcher.Start([]string{os.Args[0], launcherRole, t.path}, launcher.Setup{Policy: p, Mode: mode, Work: work, NewestLandlock: newestLandlock()})
	if err != nil {
		return nil, nil, err
	}
	return client, client.Layers, nil
}

func serveAsLauncher() { launcher.Main() }

// executable works even if the file has been replaced since naysay started.
func executable() string { return "/proc/self/exe" }

// outerTargets returns the file that lists the targets of the launcher above this process, or "" if there is
// none. It looks at the ancestors' arguments, because a test may have cleared the environment.
func outerTargets() string {
	for pid := strconv.Itoa(os.Getppid()); pid != "0" && pid != ""; {
		line, _ := os.ReadFile("/proc/" + pid + "/cmdline")
		if args := strings.Split(string(line), "\x00"); len(args) > 2 && args[1] == launcherRole {
			return args[2]
		}
		status, _ := os.ReadFile("/proc/" + pid + "/status")
		_, rest, _ := bytes.Cut(status, []byte("\nPPid:\t"))
		pid, _, _ = strings.Cut(string(rest), "\n")
	}
	return ""
}
