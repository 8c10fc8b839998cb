package universe

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
)

// predicateFailed is the reason given when a predicate's command misbehaves. Package prove uses the same name.
const predicateFailed mutant.Reason = "predicate-failed"

// A block is some states, a line each.
type block struct {
	text   []byte
	states int64
}

// A process is one running copy of a predicate. It is sent states without waiting for its answers, so
// it may buffer its output freely.
type process struct {
	config.Predicate
	// role is what messages call it.
	role   string
	blocks chan block
	// fail ends the whole run.
	fail func(error)

	asked, answered atomic.Int64
	// waiting is set while naysay waits for the process to read its input or, after the last state, to exit.
	waiting atomic.Bool
	// answers has one bit for each answer. line holds the start of an answer whose newline has not arrived yet.
	answers []uint64
	line    []byte
	// blocksTaken counts the blocks that have been written to it.
	blocksTaken atomic.Int64
}

func (p *process) answer(i uint64) bool { return p.answers[i/64]>>(i%64)&1 == 1 }

func (p *process) failure(format string, args ...any) *mutant.Invalid {
	return mutant.Invalidf(predicateFailed, "%s %s", p.role, fmt.Sprintf(format, args...)).
		WithHint("run its command in the model's folder, with one state on standard input: it must answer true or false")
}

// run runs the process on its share of the states. When it returns, the process has answered for all
// of them, or fail has been called.
func (p *process) run(ctx context.Context, o *Options, states int64) {
	input, feed, err := os.Pipe()
	if err != nil {
		p.fail(err)
		return
	}
	defer input.Close()
	defer feed.Close()
	go p.feed(ctx, feed)
	watching, stop := context.WithCancel(ctx)
	defer stop()
	go p.watch(watching, o.Timeout)
	env := []string{"PYTHONDONTWRITEBYTECODE=1"}
	if states < statesPerCopy {
		// With few states the predicate may be a slow one. If Python buffered its answers, it would
		// seem to have stalled.
		env = append(env, "PYTHONUNBUFFERED=1")
	}
	stderr := &proc.Capture{Keep: 1500}
	result, err := o.Procs.Run(ctx, proc.Command{
		Args: p.Command, Dir: o.Dir, Env: env, Pipe: input, Output: p, Errors: stderr,
		BatchOutput: true, Limits: proc.Limits{Memory: o.Memory, Unmeasured: true},
	})
	if err == nil && result.Code == 0 && len(p.line) > 0 {
		_, _ = p.Write([]byte("\n")) // it reports its own failure
	}
	switch answered := p.answered.Load(); {
	case err != nil:
		p.fail(p.failure("could not be run: %v", err))
	case result.Stopped == proc.OutOfMemory:
		p.fail(p.failure("took more than --max-memory, after %d of %d answers", answered, states))
	case result.Code != 0:
		p.fail(p.failure("died (%s) after %d of %d answers", result.State, answered, states).WithOutput(stderr.String()))
	case answered < states:
		p.fail(p.failure("ended after %d of %d answers", answered, states).WithOutput(stderr.String()).WithHint("it must answer each line of its input with one line"))
	}
}

// feed writes the queued blocks to the process's standard input.
func (p *process) feed(ctx context.Context, to *os.File) {
	for {
		select {
		case <-ctx.Done():
			return
		case b, more := <-p.blocks:
			if p.waiting.Store(true); !more {
				to.Close()
				return
			}
			p.asked.Add(b.states)
			_, _ = to.Write(b.text) // it fails only once the process has ended, and run says why
			p.blocksTaken.Add(1)
			p.waiting.Store(false)
		}
	}
}

// watch fails the run if the process keeps naysay waiting and makes no progress for the timeout. It
// counts ticks and not elapsed time, so that suspending the machine does not look like a stall.
func (p *process) watch(ctx context.Context, timeout time.Duration) {
	const ticks = 20
	ticker := time.NewTicker(max(timeout/ticks, time.Millisecond))
	defer ticker.Stop()
	for quiet, last := 0, int64(0); quiet < ticks; quiet++ {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if now := p.blocksTaken.Load() + p.answered.Load(); now != last || !p.waiting.Load() {
			quiet, last = -1, now
		}
	}
	p.fail(p.failure("stalled: for %s it has not read, answered or ended, after %d answers", timeout, p.answered.Load()).
		WithHint("if it is only slow, raise --timeout, or have it flush each answer"))
}

// A badAnswer is an answer that is neither true nor false. number is its position among that process's answers.
type badAnswer struct {
	*mutant.Invalid
	process *process
	number  uint64
}

const longestAnswer = 200

var errRefused = errors.New("an answer was refused")

// Write parses the process's standard output into answers.
func (p *process) Write(output []byte) (int, error) {
	n := p.answered.Load()
	defer func() { p.answered.Store(n) }()
	for piece := range bytes.Lines(output) {
		line := piece
		if len(p.line) > 0 || piece[len(piece)-1] != '\n' {
			if p.line = append(p.line, piece...); piece[len(piece)-1] != '\n' && len(p.line) <= longestAnswer {
				break
			}
			line, p.line = p.line, p.line[:0]
		}
		if n%64 == 0 {
			p.answers = append(p.answers, 0)
		}
		switch string(line) {
		case "true\n", "true\r\n":
			p.answers[n/64] |= 1 << (n % 64)
		case "false\n", "false\r\n":
		default:
			text := strings.TrimRight(string(line), "\r\n")
			p.fail(badAnswer{p.failure("answered %.*q, which is neither true nor false", longestAnswer, text).
				WithHint("write those words in lower case, as JSON does, and anything else to standard error"), p, uint64(n)})
			return 0, errRefused
		}
		if n++; n > p.asked.Load() {
			p.fail(p.failure("gave more answers than it was given states").WithHint("it must answer each line of its input with one line"))
			return 0, errRefused
		}
	}
	return len(output), nil
}
