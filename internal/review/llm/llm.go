// Package llm talks to language models for the rest of naysay. It returns a model's reply unchecked,
// except that API keys are redacted from everything that it returns.
package llm

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/redact"
	"github.com/naysay/naysay/internal/usage"
)

// The kinds of provider.
const (
	Command   = "command"
	OpenAI    = "openai"
	Anthropic = "anthropic"
)

// Providers are the names of the kinds.
var Providers = []string{Command, OpenAI, Anthropic}

// Defaults. The time-out is that of both vendors' own clients.
const (
	DefaultCalls   = 100
	DefaultTimeout = 10 * time.Minute
)

// Settings choose a model. There is no default address.
type Settings struct {
	Provider string
	Command  []string
	// URL is an API's base, and KeyVariable the name of the variable that holds its key.
	URL, Model, KeyVariable string
	// MaxCalls limits the calls to the model, retries included. MaxTokens, if set, limits each reply,
	// with any reasoning that comes before it.
	MaxCalls, MaxTokens int
	Timeout             time.Duration
}

// Over returns s, with its unset fields taken from base. If s names another provider, it inherits only
// base's limits. If it names another URL, it does not inherit base's key.
func (s Settings) Over(base Settings) Settings {
	if s.Command != nil {
		s.Provider = cmp.Or(s.Provider, Command)
	}
	if (s.Provider == "" || s.Provider == base.Provider) && s.Command == nil {
		if s.URL == "" || s.URL == base.URL {
			s.URL, s.KeyVariable = base.URL, cmp.Or(s.KeyVariable, base.KeyVariable)
		}
		s.Provider, s.Command, s.Model = base.Provider, base.Command, cmp.Or(s.Model, base.Model)
	}
	s.MaxCalls, s.MaxTokens, s.Timeout = cmp.Or(s.MaxCalls, base.MaxCalls), cmp.Or(s.MaxTokens, base.MaxTokens), cmp.Or(s.Timeout, base.Timeout)
	return s
}

// A Question is one request. A command receives only Packet, so Packet must also say what is wanted.
type Question struct {
	Instructions string
	// Packet is a JSON object.
	Packet []byte
}

// A Client asks one model, one question at a time.
type Client struct {
	Settings
	// Calls counts the calls made so far.
	Calls int
	send  func(context.Context, Question) ([]byte, error)
}

// maxReplyBytes bounds what is read of any reply.
const maxReplyBytes = 4 << 20

// New returns a client without contacting the model. A command runs in dir.
func New(s Settings, dir string, procs *proc.Family) (*Client, error) {
	s.MaxCalls, s.Timeout = cmp.Or(s.MaxCalls, DefaultCalls), cmp.Or(s.Timeout, DefaultTimeout)
	redact.Variables(s.KeyVariables()...)
	c := &Client{Settings: s}
	switch {
	case s.Provider == "":
		return nil, usage.Errorf("no model is named").WithHint("give a command after --, or --provider with --url and --model, or a [model] table in naysay.toml")
	case (s.Provider == Command) != (len(s.Command) > 0) || s.Provider == Command && s.URL+s.Model != "":
		return nil, usage.Errorf("a model is either a command, or an API with a URL and a name").
			WithHint("give either a command after --, or --provider, --url and --model")
	case s.Provider == Command:
		c.send = command{c, dir, procs}.send
		return c, nil
	}
	e, err := newEndpoint(c)
	if err != nil {
		return nil, err
	}
	c.send = e.send
	return c, nil
}

// Name identifies the model in results. A command's arguments may contain a key, so only their hash
// appears.
func (c *Client) Name() string {
	if c.Provider == Command {
		return redact.Code(fmt.Sprintf("%s #%.4x", filepath.Base(c.Command[0]), sha256.Sum256(fmt.Appendf(nil, "%q", c.Command))))
	}
	return redact.Code(c.Provider + ":" + c.Model)
}

// Ask returns the model's reply. An error of type [*mutant.Invalid] means that further questions would
// fail too.
func (c *Client) Ask(ctx context.Context, q Question) ([]byte, error) {
	reply, err := c.send(ctx, q)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if invalid, ok := errors.AsType[*mutant.Invalid](err); ok {
		invalid.Detail = clip(invalid.Detail)
		return nil, invalid
	}
	if err != nil {
		return nil, errors.New(clip(err.Error()))
	}
	return redactReply(reply), nil
}

// spend counts one call against the budget. It must be called before each request.
func (c *Client) spend(ctx context.Context) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if c.Calls >= c.MaxCalls {
		return mutant.Invalidf(mutant.BudgetSpent, "the budget of %d calls to the model is spent", c.MaxCalls).WithHint("raise --max-calls")
	}
	c.Calls++
	return nil
}

func fatalf(format string, args ...any) *mutant.Invalid {
	return mutant.Invalidf(mutant.ProviderFailed, format, args...)
}
