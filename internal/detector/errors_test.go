//go:build linux || darwin

package detector

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

func TestAnInterruptIsNoStartError(t *testing.T) {
	cause := errors.New("interrupted")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(cause)
	if _, err := (Verifier{Command: []string{"sh"}}).Ask(ctx, setting(t, map[string]string{"a": ""}), Fixture{}); err != cause {
		t.Errorf("got %#v", err)
	}
}

func TestAReasonFileThatIsNoTextSaysHowToMendIt(t *testing.T) {
	_, err := readReasonFile(testtree.Write(t, map[string]string{"a.reason": "\x00"}), "a.reason")
	if got, ok := errors.AsType[*FixtureError](err); !ok || !strings.HasPrefix(got.Detail, "a.reason:1:1: ") || !strings.Contains(got.Hint, "UTF-8") {
		t.Errorf("got %#v", err)
	}
}

func TestOnlyGoRunsAreGoRuns(t *testing.T) {
	for command, want := range map[string]bool{"go run .": true, "/bin/go -C d run .": true, "go": false, "go vet": false, "cargo run": false} {
		if got := isGoRun(strings.Fields(command)); got != want {
			t.Errorf("%s: got %v", command, got)
		}
	}
}
