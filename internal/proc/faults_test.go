//go:build linux || darwin

package proc

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"testing"
)

func TestAServerThatCannotStart(t *testing.T) {
	if _, err := family(t).Serve(t.Context(), Command{Args: []string{"naysay-no-such-program"}, Output: io.Discard}); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("got %v", err)
	}
}

// Fork kills whatever pid the server reports, so these scripts must report only their own children.
func TestAServerThatIsInterruptedOrStopsReading(t *testing.T) {
	cause := errors.New("interrupted")
	stopped, cancel := context.WithCancelCause(t.Context())
	cancel(cause)
	if _, err := family(t).Serve(stopped, Command{Args: []string{"sleep", "600"}, Output: io.Discard}); !errors.Is(err, cause) {
		t.Errorf("Serve: got %v", err)
	}
	const child = "sleep 600 & echo $! >&4;"
	for _, c := range []struct {
		name, script, request string
		ctx                   context.Context
		want                  []error
	}{
		{"Ask", answeringServer, "read -r stop <&3; echo 1 >&4", stopped, []error{cause}},
		{"Fork", answeringServer, child + "wait $!; echo 9 >&4", stopped, []error{cause}},
		{"Fork", answeringServer, child + "wait $!; echo nonsense >&4", stopped, []error{cause, ErrServerGone}},
		{"Fork", "exec 3<&-; echo ready >&4;" + child + "echo 0 >&4; wait", "", t.Context(), []error{ErrServerGone}},
	} {
		command := sh(c.script)
		command.Output = io.Discard
		server, err := family(t).Serve(t.Context(), command)
		if err != nil {
			t.Fatal(err)
		}
		if c.name == "Ask" {
			_, err = server.Ask(c.ctx, c.request, io.Discard, Limits{})
		} else {
			_, err = server.Fork(c.ctx, func(string) string { return c.request }, io.Discard, Limits{})
		}
		server.Close()
		for _, want := range c.want {
			if !errors.Is(err, want) {
				t.Errorf("%s with %q: got %v, want %v", c.name, c.script+c.request, err, want)
			}
		}
	}
}
