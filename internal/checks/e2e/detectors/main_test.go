// Package detectors tests sweeps of shell, SQL and rules, and with commands as detectors.
package detectors

import (
	"testing"

	"github.com/naysay/naysay/internal/checks/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func TestScripts(t *testing.T) { e2e.Scripts(t) }

func TestProjects(t *testing.T) { e2e.Projects(t, "shell", "sql", "rule") }
