// Package gates tests the gate, the lock, --diff, shards, and what keeps a sweep from doing harm.
package gates

import (
	"testing"

	"github.com/naysay/naysay/internal/checks/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func TestScripts(t *testing.T) { e2e.Scripts(t) }
