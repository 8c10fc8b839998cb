package llm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/naysay/naysay/internal/proc"
)

// A command takes the packet on standard input, and replies on standard output.
type command struct {
	*Client
	dir   string
	procs *proc.Family
}

// A capped buffer drops what is past the limit.
type capped struct {
	text []byte
	over bool
}

func (c *capped) Write(p []byte) (int, error) {
	if c.over = c.over || len(c.text)+len(p) > maxReplyBytes; !c.over {
		c.text = append(c.text, p...)
	}
	return len(p), nil
}

var errTooLong = fmt.Errorf("the reply has more than %d MiB", maxReplyBytes>>20)

func (c command) send(ctx context.Context, q Question) ([]byte, error) {
	if err := c.spend(ctx); err != nil {
		return nil, err
	}
	var reply, stderr capped
	var result proc.Result
	timed, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	input, feed, err := os.Pipe()
	if err == nil {
		defer input.Close()
		defer feed.Close()
		go func() {
			_, _ = feed.Write(q.Packet) // the command is free to ignore its input
			feed.Close()
		}()
		result, err = c.procs.Run(timed, proc.Command{Args: c.Command, Dir: c.dir, Pipe: input, Output: &reply, Errors: &stderr, Limits: proc.Limits{Unmeasured: true}})
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("the command gave no reply within %s", c.Timeout)
	case err != nil:
		return nil, fatalf("the model's command cannot be run: %v", err).WithHint("install it, or correct the command")
	case result.Code != 0:
		return nil, fmt.Errorf("the command failed (%s): %s", result.State, strings.TrimSpace(string(stderr.text)))
	case reply.over:
		return nil, errTooLong
	}
	return reply.text, nil
}
