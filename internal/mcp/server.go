// Package mcp offers naysay's operations to coding agents. It has no tool that
// accepts a finding, excludes a site, pins or signs.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/naysay/naysay/internal/app"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/redact"
	"github.com/naysay/naysay/internal/report"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/usage"
)

const instructions = `naysay removes each refusal in this project's code, one at a time, and sees whether a test notices.
Call start_sweep, with diff if you are working on a change. Then call gaps for the worst of what was not caught, write tests for those, and call prove_tests.
Whenever an answer says that work is still running, call poll.
If a mutant cannot be caught, tell the user why: only a person may exclude it.`

type server struct {
	// request holds the settings common to all calls. Its folder is absolute, and free of links.
	request session.Request
	// busy is a lock, held by the call that is running. Two sweeps at once would interfere, and be no
	// faster.
	busy chan struct{}
	// stopping is cancelled at shutdown, which cancels every call.
	stopping context.Context
	// last is the latest sweep, or nil if that was invalid. caught has those of its survivors that try_mutant has
	// since seen caught. Both are guarded by busy.
	last   *app.Sweeping
	caught map[string]bool
	// job is the latest work that was started in the background.
	job atomic.Pointer[job]
}

type writer struct{ io.Writer }

func (writer) Close() error { return nil }

// Serve answers requests until the input or ctx ends. It offers all [Tools] except those in without.
func Serve(ctx context.Context, request session.Request, without []string, in io.ReadCloser, out io.Writer) error {
	request.Dir, request.Confined, request.Passphrase, request.Output = request.Resolve("."), true, nil, ""
	defer request.KeepBuilds()()
	stopping, stop := context.WithCancel(ctx)
	s := &server{request: request, busy: make(chan struct{}, 1), stopping: stopping}
	all := sdk.NewServer(&sdk.Implementation{Name: "naysay", Version: request.Version}, &sdk.ServerOptions{Instructions: instructions})
	s.addTools(all)
	all.RemoveTools(without...)
	err := all.Run(ctx, &sdk.IOTransport{Reader: in, Writer: writer{out}})
	// Cancel any running call, and wait for it to stop its processes and remove its folders.
	stop()
	s.busy <- struct{}{}
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// An effect is what a tool may do besides answering.
type effect int

const (
	reads effect = iota
	// runsTests runs the project's own code, which changes nothing as long as the sandbox is on.
	runsTests
	// runsEdits runs code that the caller wrote.
	runsEdits
)

// register adds a tool whose calls report progress, and can be cancelled.
func register[In, Out any](all *sdk.Server, s *server, name, description string, does effect, work func(context.Context, session.Request, In) (Out, error)) {
	tool := &sdk.Tool{Name: name, Description: description, InputSchema: schemaOf[In](), OutputSchema: schemaOf[Out](), Annotations: &sdk.ToolAnnotations{
		OpenWorldHint: new(false), ReadOnlyHint: does == reads || does == runsTests && !s.request.NoSandbox,
	}}
	sdk.AddTool(all, tool, func(ctx context.Context, call *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.stopping, cancel)()
		request := s.request
		if token := call.Params.GetProgressToken(); token != nil {
			request.Progress = &progress{ctx: ctx, session: call.Session, token: token}
		}
		out, err := work(ctx, request, in)
		if invalid, ok := errors.AsType[*mutant.Invalid](err); ok {
			err = failure(invalid)
		} else if mistake, ok := errors.AsType[*usage.Error](err); ok && mistake.Hint != "" {
			err = fmt.Errorf("%w\nhint: %s", err, mistake.Hint)
		}
		if err != nil {
			return nil, nil, errors.New(redact.Code(err.Error()))
		}
		redact.Fields(&out)
		return nil, withoutNulls(out), nil
	})
}

// addTool registers a tool that answers when its work is done. Such calls run one at a time.
func addTool[In, Out any](all *sdk.Server, s *server, name, description string, does effect, work func(context.Context, session.Request, In) (Out, error)) {
	register(all, s, name, description, does, func(ctx context.Context, request session.Request, in In) (out Out, _ error) {
		if err := s.job.Load().refuseIfRunning(); err != nil {
			return out, err
		}
		select {
		case s.busy <- struct{}{}:
			defer func() { <-s.busy }()
			return work(ctx, request, in)
		case <-ctx.Done():
			return out, ctx.Err()
		}
	})
}

// failure turns an invalid run into a tool error, so that an agent cannot mistake it for a pass.
func failure(invalid *mutant.Invalid) error {
	text := fmt.Sprintf("nothing was measured (%s): %s\n%s", invalid.Reason, invalid.Detail, invalid.Output)
	if invalid.Hint != "" {
		text = strings.TrimSpace(text) + "\nhint: " + invalid.Hint
	}
	return errors.New(redact.Text(strings.TrimSpace(text)))
}

var dotDot = regexp.MustCompile(`(^|[/\\{,])\.\.($|[/\\},])`)

// inside refuses any path or pattern that leads outside the project's folder, even through a link.
func (s *server) inside(paths ...string) error {
	for _, path := range paths {
		relative, err := filepath.Rel(s.request.Dir, s.request.Resolve(path))
		// Refuse every "..": in a glob it can hide between braces, and after a link it leads somewhere
		// unexpected.
		if err != nil || !filepath.IsLocal(relative) || dotDot.MatchString(path) {
			return fmt.Errorf("%q is outside the project's folder, or has .. in it", path)
		}
	}
	return nil
}

// A progress sends MCP progress notifications. The protocol requires a rising value, so each phase adds 1,
// and progress within a phase is the fraction.
type progress struct {
	ctx     context.Context
	session *sdk.ServerSession
	token   any

	mu            sync.Mutex
	phase         string
	phases, value float64
	sent          time.Time
}

func (p *progress) Phase(name string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.phase, p.phases = report.PhaseName(name), p.phases+1
	p.send(p.phases, p.phase)
}

func (p *progress) Advance(share float64, judged, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if value := p.phases + min(share, 0.999); value > p.value && time.Since(p.sent) > 500*time.Millisecond {
		p.send(value, fmt.Sprintf("%s: %d of %d", p.phase, judged, total))
	}
}

func (p *progress) send(value float64, message string) {
	p.value, p.sent = value, time.Now()
	_ = p.session.NotifyProgress(p.ctx, &sdk.ProgressNotificationParams{ProgressToken: p.token, Progress: value, Message: message}) // progress is optional
}
