package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/naysay/naysay/internal/usage"
)

// An endpoint is a model behind an HTTP API.
type endpoint struct {
	*Client
	api
	address, key string
	// tokensKey is the request field for the token limit. Ollama accepts only "max_tokens", and OpenAI's
	// reasoning models only "max_completion_tokens".
	tokensKey string
	// refusesFormat is set once the server has refused the request for JSON, as LM Studio does.
	refusesFormat bool
	// lastRejection is how the server rejected the latest questions, and rejections how many in a row.
	lastRejection string
	rejections    int
}

func newEndpoint(c *Client) (*endpoint, error) {
	e := &endpoint{Client: c, api: apis[c.Provider], tokensKey: "max_tokens"}
	base, err := url.Parse(c.URL)
	switch {
	case c.URL == "" || c.Model == "":
		return nil, usage.Errorf("the provider %s needs --url and --model; there is no default", c.Provider).WithHint("for Ollama on this machine, the URL is http://localhost:11434/v1")
	case err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https":
		return nil, usage.Errorf("the model's URL must start with http:// or https:// and a host").WithHint("write it as http://localhost:11434/v1")
	case base.User != nil || base.RawQuery != "":
		return nil, usage.Errorf("the model's URL may hold neither a password nor a query").WithHint("a key comes from the environment: see --key-env")
	}
	if e.key = strings.TrimSpace(os.Getenv(cmp.Or(c.KeyVariable, e.keyVariable))); e.key == "" && c.KeyVariable != "" {
		// Do not print the name: the user may have given the key itself by mistake.
		return nil, usage.Errorf("the variable that is named for the model's key is not set").WithHint("give the name of an environment variable, and export it")
	}
	// Do not send a key from a default variable over plain HTTP, except to this machine.
	if ip, _ := netip.ParseAddr(base.Hostname()); base.Scheme == "http" && c.KeyVariable == "" && !ip.IsLoopback() && base.Hostname() != "localhost" {
		e.key = ""
	}
	// An OpenAI-style base URL includes its version, which is not "/v1" on every host. Anthropic's base
	// URL does not include it.
	operation := strings.TrimPrefix(e.path, "/v1")
	base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), operation)
	if base.Path == "" || c.Provider == Anthropic && !strings.HasSuffix(base.Path, "/v1") {
		base.Path += "/v1"
	}
	e.address = base.JoinPath(operation).String()
	return e, nil
}

// As in both vendors' own clients, a call is retried twice, and a server may ask for a wait of up to a
// minute.
const (
	retries     = 2
	firstWait   = 500 * time.Millisecond
	longestWait = time.Minute
)

// sleep is a variable so that tests can replace it.
var sleep = func(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// fenced matches a reply that is one block of Markdown code, as chat models like to give.
var fenced = regexp.MustCompile("(?s)^\\s*```(?:json)?\\s*\n(.*)```\\s*$")

// reasoning matches the thoughts that some servers leave in front of a reasoning model's reply.
var reasoning = regexp.MustCompile(`(?s)^\s*<think>.*?</think>`)

// mostRejections is how many questions in a row may be rejected in the same words, before the fault is taken to
// lie in the request's form.
const mostRejections = 3

// aboutLength matches a complaint that one question is too long, which says nothing about the next.
var aboutLength = regexp.MustCompile(`(?i)context|too (long|large)`)

func (e *endpoint) send(ctx context.Context, q Question) ([]byte, error) {
	for attempt := 0; ; attempt++ {
		if err := e.spend(ctx); err != nil {
			return nil, err
		}
		r := e.post(ctx, q)
		c := readAPIError(r.body)
		failure := fmt.Sprintf("%s answered %d: %s", e.address, r.status, c.message)
		if r.status == 0 {
			failure = c.message
		}
		wait, asked := r.wait()
		switch {
		case len(r.body) > maxReplyBytes:
			return nil, errTooLong
		case r.status == http.StatusOK:
			text, err := e.text(r.body)
			e.rejections = 0
			return []byte(fenced.ReplaceAllString(reasoning.ReplaceAllString(text, ""), "$1")), err
		case (r.status == http.StatusBadRequest || r.status == http.StatusUnprocessableEntity) && e.Provider == OpenAI && !e.refusesFormat &&
			(strings.Contains(c.message+c.param, "response_format") || strings.Contains(c.message, "json_object")):
			e.refusesFormat, attempt = true, attempt-1
			continue
		case r.status == http.StatusBadRequest && c.param == "max_tokens" && strings.Contains(c.codes, "unsupported_parameter") && e.tokensKey == c.param:
			e.tokensKey, attempt = "max_completion_tokens", attempt-1
			continue
		case !r.retryable() && slices.Contains([]int{400, 413, 422}, r.status) && !c.quotaSpent():
			if failure != e.lastRejection {
				e.lastRejection, e.rejections = failure, 0
			}
			if e.rejections++; e.rejections >= mostRejections && !aboutLength.MatchString(c.codes+c.message) && r.status != http.StatusRequestEntityTooLarge {
				return nil, fatalf("%s (for %d questions in a row)", failure, e.rejections).WithHint("check that the server offers this API and this model")
			}
			return nil, fmt.Errorf("%s", failure) // only this question failed, perhaps for being too long
		case !r.retryable() || c.quotaSpent():
			return nil, fatalf("%s", failure).WithHint("check the URL, the model's name, the key in %s, and the account", cmp.Or(e.KeyVariable, e.keyVariable))
		case wait > longestWait:
			return nil, fatalf("%s", failure).WithHint("it asks for a wait of %s; run this again then", wait.Round(time.Second))
		case attempt == retries:
			return nil, fatalf("%s (after %d tries)", failure, retries+1).WithHint("run this again later")
		case !asked:
			wait = firstWait << attempt
			wait -= rand.N(wait / 4)
		}
		sleep(ctx, wait)
	}
}

// A response is an HTTP response. Status 0 means that none arrived, and body then holds the error.
type response struct {
	status int
	header http.Header
	body   []byte
}

// web follows no redirects, which would send the key and the source to an address that the user did not
// choose.
var web = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func (e *endpoint) post(ctx context.Context, q Question) response {
	ctx, cancel := context.WithTimeoutCause(ctx, e.Timeout, fmt.Errorf("no reply within %s", e.Timeout))
	defer cancel()
	body, _ := json.Marshal(e.body(e, q))
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, e.address, bytes.NewReader(body)) // the address has been parsed
	request.Header.Set("Content-Type", "application/json")
	e.authorize(request.Header, e.key)
	answer, err := web.Do(request)
	if err == nil {
		defer answer.Body.Close()
		body, err = io.ReadAll(io.LimitReader(answer.Body, maxReplyBytes+1))
	}
	if err != nil {
		return response{body: []byte(err.Error())}
	}
	return response{answer.StatusCode, answer.Header, body}
}

// retryable reports whether the same call may succeed later.
func (r response) retryable() bool {
	if advice := r.header.Get("X-Should-Retry"); advice != "" {
		return advice == "true"
	}
	return r.status >= 500 || slices.Contains([]int{0, 408, 409, 429}, r.status)
}

// wait returns the delay that the server asks for before a retry, if any.
func (r response) wait() (d time.Duration, asked bool) {
	seconds, err := strconv.ParseFloat(r.header.Get("Retry-After-Ms"), 64)
	if seconds /= 1000; err != nil {
		seconds, err = strconv.ParseFloat(r.header.Get("Retry-After"), 64)
	}
	if when, notDate := http.ParseTime(r.header.Get("Retry-After")); err != nil && notDate == nil {
		seconds = time.Until(when).Seconds()
	}
	return time.Duration(min(seconds, 1e9) * float64(time.Second)), seconds > 0
}
