//go:build linux || darwin

package detector

import (
	"context"
	"errors"
	"os"
	"strings"
	"syscall"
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

func TestProgramsThatCannotBeLookedFor(t *testing.T) {
	dir, gone := testtree.Write(t, map[string]string{"loop": "-> loop"}), t.TempDir()
	t.Chdir(gone)
	if err := os.Remove(gone); err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]string{dir: syscall.ELOOP.Error(), ".": "getwd"} {
		_, err := Resolve("./loop", dir, nil)
		if got, ok := errors.AsType[*StartError](err); !ok || got.Program != "./loop" || !strings.Contains(got.Why, want) {
			t.Errorf("in %s: got %#v, want %q", dir, err, want)
		}
	}
}

func TestReasonsThatWentAfterTheyWereListed(t *testing.T) {
	c := corpus{root: t.TempDir()}
	_, err := readReasonFile(c.root, "a.reason")
	for want, err := range map[string]error{"a.reason: file does not exist": err, "the folder d cannot be read": c.readReasons("d")} {
		if !errors.Is(err, ErrUnreadable) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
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

func TestAFileThatWentHasNoCRLF(t *testing.T) {
	if isCRLFText(t.TempDir() + "/gone") {
		t.Error("it has")
	}
}
