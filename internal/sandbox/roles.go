package sandbox

import (
	"io"
	"os"
)

// These are the first arguments with which naysay starts itself as a helper.
const (
	launcherRole  = "naysay-sandbox"
	probeRole     = "naysay-sandbox-probe"
	bystanderRole = "naysay-sandbox-bystander"
)

func init() {
	if len(os.Args) < 3 {
		return
	}
	switch os.Args[1] {
	case launcherRole:
		serveAsLauncher()
	case probeRole:
		probe(os.Args[2], os.Stdout)
	case bystanderRole:
		_, _ = io.Copy(io.Discard, os.Stdin) // until naysay closes it, or dies
	default:
		return
	}
	os.Exit(0)
}
