package cardinality_test

import (
	"testing"

	"github.com/naysay/naysay/internal/lang/golang/ops/opstest"
)

func TestSites(t *testing.T) {
	t.Parallel()
	opstest.Run(t, "testdata/sites", "cardinality")
}

// This fixture's go line is old, since edits must build under any.
func TestBehaviour(t *testing.T) {
	t.Parallel()
	opstest.Run(t, "testdata/behaviour", "cardinality")
}
