package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// An api is one vendor's form of request and response.
type api struct {
	// path follows the base URL, less any part of it that the user has written already.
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
			return map[string]any{
				"model": e.Model, e.tokensKey: e.MostTokens, "response_format": map[string]string{"type": "json_object"},
				"messages": []message{{"system", q.Instructions}, {"user", string(q.Packet)}},
			}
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
			return map[string]any{"model": e.Model, "max_tokens": e.MostTokens, "system": q.Instructions, "messages": []message{{"user", string(q.Packet)}}}
		},
	},
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// unfinished is for a reply that stopped for any reason but its end. It is never used, even if it parses.
func unfinished(reason string) error {
	if reason == "length" || reason == "max_tokens" {
		return errors.New("the reply was cut short at the limit of tokens; raise --max-tokens, or the model's context")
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
		return "", fmt.Errorf("the response is no chat completion: %s", response)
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
		return "", fmt.Errorf("the response is no message: %s", response)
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

// A complaint is the body of an error, in the form of either vendor, Ollama or llama.cpp.
type complaint struct {
	message string
	// marks has its type and codes, and param the parameter at fault.
	marks, param string
}

func readComplaint(body []byte) complaint {
	var nested struct {
		Error struct {
			Message, Type, Param string
			Code, Details        json.RawMessage
		}
	}
	if _ = json.Unmarshal(body, &nested); nested.Error.Message == "" {
		return complaint{message: strings.TrimSpace(string(body))}
	}
	e := nested.Error
	return complaint{e.Message, e.Type + string(e.Code) + string(e.Details), e.Param}
}

// aboutMoney tells a spent quota from a rate limit. Both may be status 429, and Anthropic says it only in words.
func (c complaint) aboutMoney() bool {
	for _, mark := range []string{"insufficient_quota", "credit_balance", "spend_limit", "usage_limit"} {
		if strings.Contains(c.marks+strings.ReplaceAll(c.message, " ", "_"), mark) {
			return true
		}
	}
	return false
}
