package guard_test

import (
	"testing"

	"github.com/naysay/naysay/internal/lang/golang/ops/guard"
	"github.com/naysay/naysay/internal/lang/golang/ops/opstest"
)

// The fixture expects the sites of the whole family, to show that no refusal gets two.
func TestSites(t *testing.T) {
	t.Parallel()
	opstest.Run(t, "testdata/sites", "refusal")
}

// The fixture's go.mod names an old version of Go, since edits must build under any.
func TestBehaviour(t *testing.T) {
	t.Parallel()
	opstest.RunOnly(t, "testdata/behaviour", guard.Family)
}
