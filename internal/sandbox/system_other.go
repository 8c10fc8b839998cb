//go:build !linux && !darwin

package sandbox

import (
	"os"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sandbox/policy"
)

func modes() []mutant.SandboxMode { return nil }
func serveAsLauncher()            {}
func executable() string          { return os.Args[0] }
func outerTargets() string        { return "" }
func signalHarmlessly(int) error  { return nil }

func newEnclosure(mutant.SandboxMode, policy.Policy, string, *targets) (enclosure, policy.Paths, error) {
	return nil, nil, errNoMode
}
