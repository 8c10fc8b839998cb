package refusal_test

import (
	"testing"

	"github.com/naysay/naysay/internal/lang/golang/ops/opstest"
)

func TestSites(t *testing.T) {
	t.Parallel()
	opstest.Run(t, "testdata/sites", "refusal",
		"note", "Report.Flag", "named.Box.Spoil", "example.com/sites/named.no", "denied", "rest", "os.Unsetenv")
}

// The fixture's go.mod names an old version of Go, since edits must build under any.
func TestBehaviour(t *testing.T) {
	t.Parallel()
	opstest.Run(t, "testdata/behaviour", "refusal")
}
