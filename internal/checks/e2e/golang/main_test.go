// Package golang tests sweeps of Go.
package golang

import (
	"testing"

	"github.com/naysay/naysay/internal/checks/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func TestScripts(t *testing.T) { e2e.Scripts(t) }

func TestProjects(t *testing.T) { e2e.Projects(t, "go", "mixed") }
