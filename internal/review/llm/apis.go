package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// An api is one vendor's form of request and response.
type api struct {
	// path is appended to the base URL, less any part of it that the user already wrote.
	path, keyVariable string
	authorize         func(h http.Header, key string)
	body              func(e *endpoint, q Question) map[string]any
	text              func(response []byte) (string, error)
}

var apis = map[string]api{
	OpenAI: {
		path: "/v1/chat/completions", keyVariable: "OPENAI_API_KEY", text: completionText,
		authorize: func(h http.Header, key string) {
			if key != "" {
				h.Set("Authorization", "Bearer "+key)
			}
		},
		body: func(e *endpoint, q Question) map[string]any {
			body := map[string]any{"model": e.Model, "messages": []message{{"system", q.Instructions}, {"user", string(q.Packet)}}}
			if e.MaxTokens > 0 {
				body[e.tokensKey] = e.MaxTokens
			}
			if !e.refusesFormat {
				body["response_format"] = map[string]string{"type": "json_object"}
			}
			return body
		},
	},
	Anthropic: {
		path: "/v1/messages", keyVariable: "ANTHROPIC_API_KEY", text: messageText,
		authorize: func(h http.Header, key string) {
			if h.Set("Anthropic-Version", "2023-06-01"); key != "" {
				h.Set("X-Api-Key", key)
			}
		},
		body: func(e *endpoint, q Question) map[string]any {
			return map[string]any{"model": e.Model, "max_tokens": cmp.Or(e.MaxTokens, anthropicTokens), "system": q.Instructions, "messages": []message{{"user", string(q.Packet)}}}
		},
	},
}

// anthropicTokens is the limit on a reply if the user sets none, since that API demands one.
const anthropicTokens = 32000

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// unfinished returns the error for a reply that the model did not complete. Such a reply is never used,
// even if it parses.
func unfinished(reason string) error {
	if reason == "length" || reason == "max_tokens" {
		return errors.New("the reply was cut short at the limit of tokens; raise --max-tokens, or the server's own limit, or the model's context")
	}
	return fmt.Errorf("the model did not finish its reply: it stopped for the reason %q", reason)
}

func completionText(response []byte) (string, error) {
	var completion struct {
		Choices []struct {
			Message struct{ Content, Refusal string }
			Reason  string `json:"finish_reason"`
		}
	}
	if json.Unmarshal(response, &completion) != nil || len(completion.Choices) == 0 {
		return "", fmt.Errorf("the response is not a chat completion: %s", response)
	}
	choice := completion.Choices[0]
	if choice.Message.Refusal != "" {
		return "", fmt.Errorf("the model refused: %s", choice.Message.Refusal)
	}
	if choice.Reason != "stop" {
		return "", unfinished(choice.Reason)
	}
	return choice.Message.Content, nil
}

func messageText(response []byte) (string, error) {
	var m struct {
		Type    string
		Content []struct{ Type, Text string }
		Reason  string `json:"stop_reason"`
	}
	if json.Unmarshal(response, &m) != nil || m.Type != "message" {
		return "", fmt.Errorf("the response is not a message: %s", response)
	}
	if m.Reason != "end_turn" {
		return "", unfinished(m.Reason)
	}
	var text strings.Builder
	for _, block := range m.Content {
		if block.Type == "text" {
			text.WriteString(block.Text)
		}
	}
	return text.String(), nil
}

// An apiError is the body of an error response from OpenAI, Anthropic, Ollama or llama.cpp.
type apiError struct {
	message string
	// codes joins the error's type, code and details. param is the request parameter at fault.
	codes, param string
}

func readAPIError(body []byte) apiError {
	var nested struct {
		Error struct {
			Message, Type, Param string
			Code, Details        json.RawMessage
		}
	}
	if _ = json.Unmarshal(body, &nested); nested.Error.Message == "" {
		return apiError{message: strings.TrimSpace(string(body))}
	}
	e := nested.Error
	return apiError{e.Message, e.Type + string(e.Code) + string(e.Details), e.Param}
}

// quotaSpent reports whether the account is out of credit, as opposed to rate-limited. Both may have
// status 429, and Anthropic tells them apart only in the message.
func (c apiError) quotaSpent() bool {
	for _, mark := range []string{"insufficient_quota", "credit_balance", "spend_limit", "usage_limit"} {
		if strings.Contains(c.codes+strings.ReplaceAll(c.message, " ", "_"), mark) {
			return true
		}
	}
	return false
}
