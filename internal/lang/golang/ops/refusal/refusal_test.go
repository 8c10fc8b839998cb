package refusal_test

import (
	"testing"

	"github.com/naysay/naysay/internal/lang/golang/ops/opstest"
	"github.com/naysay/naysay/internal/lang/golang/ops/refusal"
)

func TestSites(t *testing.T) {
	t.Parallel()
	opstest.RunOnly(t, "testdata/sites", refusal.Family,
		"note", "Report.Flag", "named.Box.Spoil", "example.com/sites/named.no", "denied", "rest", "os.Unsetenv")
}

// The fixture's go.mod names an old version of Go, since edits must build under any.
func TestBehaviour(t *testing.T) {
	t.Parallel()
	opstest.RunOnly(t, "testdata/behaviour", refusal.Family)
}
