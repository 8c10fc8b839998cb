// Package javascript tests sweeps of JavaScript and TypeScript.
package javascript

import (
	"testing"

	"github.com/naysay/naysay/internal/checks/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func TestScripts(t *testing.T) { e2e.Scripts(t) }

func TestProjects(t *testing.T) { e2e.Projects(t, "js") }
