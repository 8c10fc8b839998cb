package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
)

const key = "sk-test-0123456789"

var question = Question{Instructions: "be brief", Packet: []byte(`{"a":1}`)}

// A turn is one response of the test server: a status, headers in pairs, and a body. With status 0 it
// never responds.
type turn struct {
	status  int
	headers []string
	body    string
}

type call struct {
	path   string
	header http.Header
	body   string
}

// A server gives its turns in order, and then the last one again.
type server struct {
	*httptest.Server
	mu    sync.Mutex
	calls []call
	waits []time.Duration
}

func serve(t *testing.T, turns ...turn) *server {
	s := &server{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		next := turns[min(len(s.calls), len(turns)-1)]
		s.calls = append(s.calls, call{r.URL.Path, r.Header, string(body)})
		s.mu.Unlock()
		if next.status == 0 {
			<-r.Context().Done()
			return
		}
		for pair := range slices.Chunk(next.headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(next.status)
		_, _ = io.WriteString(w, next.body)
	}))
	real := sleep
	sleep = func(_ context.Context, d time.Duration) { s.waits = append(s.waits, d) }
	t.Cleanup(func() { sleep = real; s.Close() })
	t.Setenv("OPENAI_API_KEY", key)
	t.Setenv("ANTHROPIC_API_KEY", key)
	return s
}

func client(t *testing.T, s Settings) *Client {
	procs := proc.NewFamily()
	t.Cleanup(procs.Close)
	// Bound the retries, so that the test ends even under a mutant that removes a guard.
	s.MaxCalls = cmp.Or(s.MaxCalls, 6)
	c, err := New(s, t.TempDir(), procs)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func quoted(text string) string {
	out, _ := json.Marshal(text)
	return string(out)
}

func completion(text, reason string) turn {
	return turn{status: 200, body: `{"id":"chatcmpl-1","object":"chat.completion","choices":[{"index":0,"message":{"role":"assistant","content":` + quoted(text) + `,"refusal":null},"finish_reason":"` + reason + `"}]}`}
}

func reply(text, reason string) turn {
	return turn{status: 200, body: `{"id":"msg_1","type":"message","role":"assistant","content":[{"type":"thinking","thinking":"hm"},{"type":"text","text":` + quoted(text) + `}],"stop_reason":"` + reason + `"}`}
}

func openAIError(status int, kind, code, param string, headers ...string) turn {
	return turn{status, headers, fmt.Sprintf(`{"error":{"message":"it went wrong","type":%q,"param":%q,"code":%q}}`, kind, param, code)}
}

func anthropicError(status int, kind string, headers ...string) turn {
	return turn{status, headers, fmt.Sprintf(`{"type":"error","error":{"type":%q,"message":"it went wrong"},"request_id":"req_1"}`, kind)}
}

// outcome returns the reply or the error. A fatal error starts with its reason.
func outcome(text []byte, err error) string {
	if err == nil {
		return string(text)
	}
	if _, final := errors.AsType[*mutant.Invalid](err); !final {
		return "this question: " + err.Error()
	}
	return err.Error()
}

func TestTheRequestOfEachAPI(t *testing.T) {
	for _, c := range []struct{ provider, base, want string }{
		{OpenAI, "/v1/", `/v1/chat/completions Bearer ` + key + `   {"messages":[{"role":"system","content":"be brief"},{"role":"user","content":"{\"a\":1}"}],"model":"m","response_format":{"type":"json_object"}}`},
		{OpenAI, "", "/v1/chat/completions "},
		{OpenAI, "/v1beta/openai", "/v1beta/openai/chat/completions "},
		{OpenAI, "/v1/chat/completions", "/v1/chat/completions "},
		{Anthropic, "", `/v1/messages  ` + key + ` 2023-06-01 {"max_tokens":32000,"messages":[{"role":"user","content":"{\"a\":1}"}],"model":"m","system":"be brief"}`},
		{Anthropic, "/v1", "/v1/messages "},
		{Anthropic, "/gateway", "/gateway/v1/messages "},
	} {
		s := serve(t, map[string]turn{OpenAI: completion("{}", "stop"), Anthropic: reply("{}", "end_turn")}[c.provider])
		if got := outcome(client(t, Settings{Provider: c.provider, URL: s.URL + c.base, Model: "m"}).Ask(t.Context(), question)); got != "{}" {
			t.Fatal(got)
		}
		h := s.calls[0].header
		if got := strings.Join([]string{s.calls[0].path, h.Get("Authorization"), h.Get("X-Api-Key"), h.Get("Anthropic-Version"), s.calls[0].body}, " "); !strings.HasPrefix(got, c.want) {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestErrorsRetriesAndCutReplies(t *testing.T) {
	fine, limited := completion("{}", "stop"), openAIError(429, "requests", "rate_limit_exceeded", "")
	for _, c := range []struct {
		provider string
		turns    []turn
		want     string
		calls    int
		// wait is the expected first wait or, if negative, its upper bound.
		wait time.Duration
	}{
		{OpenAI, []turn{completion("```json\n{}\n```", "stop")}, "{}\n", 1, 0},
		{OpenAI, []turn{completion("<think>\n{ is it? }\n</think>\n```json\n{}\n```", "stop")}, "{}\n", 1, 0},
		{OpenAI, []turn{completion("{}", "length")}, "this question: the reply was cut short", 1, 0},
		{OpenAI, []turn{completion("{}", "content_filter")}, `this question: the model did not finish its reply: it stopped for the reason "content_filter"`, 1, 0},
		{OpenAI, []turn{{200, nil, `{"choices":[{"message":{"content":null,"refusal":"no"},"finish_reason":"stop"}]}`}}, "this question: the model refused: no", 1, 0},
		{OpenAI, []turn{{200, nil, `<html>`}}, "this question: the response is not a chat completion: <html>", 1, 0},
		{OpenAI, []turn{{200, nil, strings.Repeat(" ", 5<<20)}}, "this question: the reply has more than 4 MiB", 1, 0},
		{OpenAI, []turn{limited, fine}, "{}", 2, -firstWait},
		{OpenAI, []turn{openAIError(429, "tokens", "rate_limit_exceeded", "", "Retry-After-Ms", "1500", "Retry-After", "2"), fine}, "{}", 2, 1500 * time.Millisecond},
		{OpenAI, []turn{openAIError(503, "server_error", "", "", "Retry-After", time.Now().Add(50*time.Second).UTC().Format(http.TimeFormat)), fine}, "{}", 2, -50 * time.Second},
		{OpenAI, []turn{limited}, "answered 429: it went wrong (after 3 tries)", 3, -firstWait},
		{OpenAI, []turn{openAIError(429, "insufficient_quota", "credit_balance_exhausted", "")}, "provider-failed", 1, 0},
		{OpenAI, []turn{openAIError(401, "invalid_request_error", "invalid_api_key", "")}, "provider-failed", 1, 0},
		{OpenAI, []turn{openAIError(400, "invalid_request_error", "context_length_exceeded", "messages")}, "this question: http", 1, 0},
		{OpenAI, []turn{openAIError(400, "invalid_request_error", "unsupported_parameter", "max_tokens"), fine}, "{}", 2, 0},
		{OpenAI, []turn{openAIError(500, "server_error", "", "", "X-Should-Retry", "false")}, "provider-failed", 1, 0},
		{OpenAI, []turn{{404, nil, `{"error":"model \"m\" not found"}`}}, `answered 404: {"error":"model \"m\" not found"}`, 1, 0},
		{OpenAI, []turn{{503, nil, `{"error":{"code":503,"message":"Loading model","type":"unavailable_error"}}`}, fine}, "{}", 2, -firstWait},
		{OpenAI, []turn{{307, []string{"Location", "/elsewhere"}, ""}, fine}, "answered 307", 1, 0},
		{Anthropic, []turn{reply("{}", "max_tokens")}, "this question: the reply was cut short", 1, 0},
		{Anthropic, []turn{reply("{}", "refusal")}, `for the reason "refusal"`, 1, 0},
		{Anthropic, []turn{fine}, "this question: the response is not a message", 1, 0},
		{Anthropic, []turn{anthropicError(529, "overloaded_error"), anthropicError(500, "api_error"), reply("{}", "end_turn")}, "{}", 3, -firstWait},
		{Anthropic, []turn{anthropicError(429, "rate_limit_error", "Retry-After", "7"), reply("{}", "end_turn")}, "{}", 2, 7 * time.Second},
		{Anthropic, []turn{anthropicError(429, "rate_limit_error", "Retry-After", "3600")}, "provider-failed", 1, 0},
		{Anthropic, []turn{anthropicError(413, "request_too_large")}, "this question: http", 1, 0},
		{Anthropic, []turn{{400, nil, `{"type":"error","error":{"type":"invalid_request_error","message":"Your credit balance is too low"}}`}}, "provider-failed", 1, 0},
		{Anthropic, []turn{anthropicError(402, "billing_error")}, "provider-failed", 1, 0},
		{Anthropic, []turn{anthropicError(403, "permission_error")}, "provider-failed", 1, 0},
	} {
		s := serve(t, c.turns...)
		got, wait := outcome(client(t, Settings{Provider: c.provider, URL: s.URL, Model: "m", MaxTokens: 99}).Ask(t.Context(), question)), append(s.waits, 0)[0]
		if !strings.Contains(got, c.want) || c.want == "{}" && got != c.want || len(s.calls) != c.calls || c.wait >= 0 && wait != c.wait || c.wait < 0 && (wait > -c.wait || wait <= 0) {
			t.Errorf("%.200v: got %s, after %d calls and the waits %v", c.turns, got, len(s.calls), s.waits)
		}
		if strings.Contains(c.turns[0].body, "unsupported") != strings.Contains(s.calls[len(s.calls)-1].body, "max_completion_tokens") {
			t.Error(s.calls)
		}
	}
}

func TestAServerThatRefusesJSONModeIsAskedWithoutIt(t *testing.T) {
	s := serve(t, turn{400, nil, `{"error":"'response_format.type' must be 'json_schema' or 'text'"}`}, completion("{}", "stop"))
	c := client(t, Settings{Provider: OpenAI, URL: s.URL, Model: "m"})
	for range 2 {
		if got := outcome(c.Ask(t.Context(), question)); got != "{}" {
			t.Fatal(got)
		}
	}
	if len(s.calls) != 3 || strings.Contains(s.calls[1].body+s.calls[2].body, "response_format") {
		t.Error(s.calls)
	}
}

func TestARejectionThatNoQuestionEscapesEndsTheRun(t *testing.T) {
	for code, want := range map[string]string{"unknown_field": "(for 3 questions in a row)", "context_length_exceeded": "this question: "} {
		c, got := client(t, Settings{Provider: OpenAI, URL: serve(t, openAIError(400, "invalid_request_error", code, "")).URL, Model: "m"}), ""
		for range mostRejections {
			if got = outcome(c.Ask(t.Context(), question)); c.Calls < mostRejections && !strings.HasPrefix(got, "this question: ") {
				t.Error(got)
			}
		}
		if !strings.Contains(got, want) {
			t.Error(got)
		}
	}
}

func TestAServerThatIsSilentOrGone(t *testing.T) {
	s := serve(t, turn{})
	settings := Settings{Provider: OpenAI, URL: s.URL, Model: "m", Timeout: 50 * time.Millisecond}
	if got := outcome(client(t, settings).Ask(t.Context(), question)); !strings.Contains(got, "no reply within 50ms (after 3 tries)") || s.waits[1] <= firstWait {
		t.Error(got, s.waits)
	}
	ctx, cancel := context.WithCancelCause(t.Context())
	stop := errors.New("enough")
	cancel(stop)
	c := client(t, settings)
	if _, err := c.Ask(ctx, question); err != stop || c.Calls != 0 {
		t.Error(err)
	}
}

func TestTheBudgetCapsTheCalls(t *testing.T) {
	s := serve(t, anthropicError(529, "overloaded_error"))
	for _, settings := range []Settings{{Provider: Anthropic, URL: s.URL, Model: "m"}, {Provider: Command, Command: []string{"false"}}} {
		settings.MaxCalls = 2
		c, got := client(t, settings), ""
		for range 3 {
			got = outcome(c.Ask(t.Context(), question))
		}
		if got != "budget-spent: the budget of 2 calls to the model is spent" || c.Calls != 2 || len(s.calls) != 2 {
			t.Error(got, c.Calls, len(s.calls))
		}
	}
}

func TestACommand(t *testing.T) {
	for script, want := range map[string]string{
		"cat":                          `{"a":1}`,
		"echo {}; echo no >&2; exit 3": "this question: the command failed (exit status 3): no",
		"head -c 5000000 /dev/zero":    "this question: the reply has more than 4 MiB",
		"sleep 1000":                   "this question: the command gave no reply within 100ms",
	} {
		s := Settings{Provider: Command, Command: []string{"sh", "-c", script}}
		if strings.HasPrefix(script, "sleep") {
			s.Timeout = 100 * time.Millisecond
		}
		if got := outcome(client(t, s).Ask(t.Context(), question)); got != want {
			t.Errorf("%s: got %.200s", script, got)
		}
	}
	if got := outcome(client(t, Settings{Provider: Command, Command: []string{"./missing"}}).Ask(t.Context(), question)); !strings.HasPrefix(got, "provider-failed: the model's command cannot be run") {
		t.Error(got)
	}
}

func TestKeysAreNeverLoggedOrStored(t *testing.T) {
	t.Setenv("MINE", "another-secret")
	t.Setenv("PGPASSWORD", "a-third-secret")
	t.Setenv("CACHE_KEY", "redacted")
	for _, echo := range []turn{
		{401, nil, `{"error":{"message":"Incorrect key: another-secret"}}`}, {400, nil, strings.Repeat("x", 250) + strings.Repeat(key, 100)},
		completion(`{"reason":"another-secret a-third-secret"}`, "stop"), completion(`{"a":1,"a":"\u0061nother-secret\n"}`, "stop"),
	} {
		s := serve(t, echo)
		got := outcome(client(t, Settings{Provider: OpenAI, URL: s.URL, Model: "m", KeyVariable: "MINE"}).Ask(t.Context(), question))
		if strings.Contains(got, "secret") || strings.Contains(got, "sk-") || !strings.Contains(got, "[redacted]") || strings.Contains(got, "[[") || s.calls[0].header.Get("Authorization") != "Bearer another-secret" {
			t.Error(got)
		}
	}
	c := client(t, Settings{Provider: Command, Command: []string{"/bin/sh", "-c", "echo $OPENAI_API_KEY >&2; exit 1", "--key=unknown-to-us"}})
	if got := outcome(c.Ask(t.Context(), question)) + c.Name(); strings.Contains(got, key) || strings.Contains(got, "unknown") || !strings.Contains(got, "[redacted]sh #") {
		t.Error(got)
	}
	// Nothing is sent here.
	for url, want := range map[string]string{"http://model.invalid": "", "https://model.invalid": key, "http://localhost": key, "http://[::1]": key} {
		if e, err := newEndpoint(&Client{Settings: Settings{Provider: OpenAI, URL: url, Model: "m"}}); err != nil || e.key != want {
			t.Errorf("%s: %v", url, err)
		}
	}
}

func TestThereIsNoDefaultAddress(t *testing.T) {
	for want, s := range map[string]Settings{
		"no model is named":              {},
		"needs --url and --model":        {Provider: Anthropic, Model: "m"},
		"there is no default":            {Provider: OpenAI, URL: "http://localhost"},
		"must start with http":           {Provider: OpenAI, URL: "localhost:1", Model: "m"},
		"neither a password nor a query": {Provider: OpenAI, URL: "http://me:" + key + "@localhost", Model: "m"},
		"is not set":                     {Provider: OpenAI, URL: "http://localhost", Model: "m", KeyVariable: key},
		"either a command":               {Provider: OpenAI, URL: "http://localhost", Model: "m", Command: []string{"x"}},
		"or an API":                      {Provider: Command, Command: []string{}},
	} {
		if _, err := New(s, "", nil); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), key) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestFlagsOverTheConfig(t *testing.T) {
	base := Settings{Provider: OpenAI, URL: "u", Model: "m", KeyVariable: "K", MaxCalls: 3}
	for want, s := range map[string]Settings{
		"{openai [] u m K 3 0 0s}":    {},
		"{openai [] u n K 4 0 0s}":    {Model: "n", MaxCalls: 4},
		"{openai [] other m  3 0 0s}": {URL: "other"},
		"{anthropic []    3 0 0s}":    {Provider: Anthropic},
		"{command [x]    3 0 0s}":     {Command: []string{"x"}},
	} {
		if got := fmt.Sprint(s.Over(base)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnOverlongReplyIsNotReadToItsEnd(t *testing.T) {
	sent := make(chan error, 1)
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, err := w.Write(make([]byte, 16*maxReplyBytes)) // more than the sockets' buffers hold
		sent <- err
	}))
	defer s.Close()
	t.Setenv("OPENAI_API_KEY", key)
	if _, err := client(t, Settings{Provider: OpenAI, URL: s.URL, Model: "m"}).Ask(t.Context(), question); outcome(nil, err) != "this question: the reply has more than 4 MiB" || <-sent == nil {
		t.Errorf("got %v, or read it all", err)
	}
}
