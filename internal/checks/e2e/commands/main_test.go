// Package commands tests the commands other than sweep, and the examples.
package commands

import (
	"testing"

	"github.com/naysay/naysay/internal/checks/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func TestScripts(t *testing.T) { e2e.Scripts(t, "usage", "outputs", "list", "seal", "verify") }
