//go:build linux

// Package sandbox tests that no command lets a mutant or a tamper do harm.
package sandbox

import (
	"os"
	"testing"

	"github.com/naysay/naysay/internal/checks/e2e"
	"github.com/naysay/naysay/internal/sandbox"
)

func TestMain(m *testing.M) {
	os.Setenv("GOMAXPROCS", "2") // workers must be kept from each other too
	e2e.Main(m)
}

func TestScripts(t *testing.T) { e2e.Scripts(t) }

func TestScriptsAsOnLinux515(t *testing.T) {
	t.Setenv(sandbox.LandlockVariable, "1")
	e2e.Scripts(t)
}
