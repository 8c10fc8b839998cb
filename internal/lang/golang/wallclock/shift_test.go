package wallclock

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/mutant"
)

func TestUnknownToolchainIsRefused(t *testing.T) {
	goroot := t.TempDir()
	path := filepath.Join(goroot, "src", "time", "time.go")
	if err := testtree.WriteFile(path, []byte("package time\n\nfunc Now() Time { return rewritten() }\n")); err != nil {
		t.Fatal(err)
	}
	_, err := Files(goroot)
	if invalid, ok := errors.AsType[*mutant.Invalid](err); !ok || invalid.Reason != mutant.ToolFailed || !strings.Contains(invalid.Detail, path) {
		t.Errorf("got %v, want tool-failed for %s", err, path)
	}
}

func TestOffsetsAddUpWhenNested(t *testing.T) {
	t.Setenv(AheadVariable, "100")
	if got := Seconds(time.Minute); got != "160" {
		t.Errorf("got %s, want 160", got)
	}
}
