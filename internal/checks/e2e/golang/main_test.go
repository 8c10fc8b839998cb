// Package golang tests sweeps of Go.
package golang

import (
	"os"
	"testing"

	"github.com/naysay/naysay/internal/checks/e2e"
)

func TestMain(m *testing.M) {
	os.Setenv("GOMAXPROCS", "2") // some of these scripts run tests in parallel
	e2e.Main(m)
}

func TestScripts(t *testing.T) { e2e.Scripts(t) }

func TestProjects(t *testing.T) { e2e.Projects(t, "go", "mixed") }
