// Package cache tests that cached verdicts are never stale and survive edits, and the command watch.
package cache

import (
	"testing"

	"github.com/naysay/naysay/internal/checks/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func TestScripts(t *testing.T) { e2e.Scripts(t) }
