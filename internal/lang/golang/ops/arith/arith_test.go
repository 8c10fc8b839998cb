package arith_test

import (
	"testing"

	"github.com/naysay/naysay/internal/lang/golang/ops/opstest"
)

// The fixture's go.mod names an old version of Go, since edits must build under any.
func TestFixture(t *testing.T) { opstest.Run(t, "testdata", "arith") }
