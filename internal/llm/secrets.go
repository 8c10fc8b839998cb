package llm

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/naysay/naysay/internal/proc"
)

// secrets are the values of the variables that may hold a key, longest first. Which one a command uses is not known.
type secrets []string

var secretName = regexp.MustCompile(`(?i)(^|_)(API_?)?(KEY|TOKEN|SECRET|PASSWORD)$`)

// shortestSecret spares the words that local servers take for a key, such as "none".
const shortestSecret = 8

func findSecrets(variable string) (s secrets) {
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if value = strings.TrimSpace(value); len(value) >= shortestSecret && (name == variable || secretName.MatchString(name)) {
			s = append(s, value)
		}
	}
	slices.SortFunc(s, func(a, b string) int { return len(b) - len(a) })
	return s
}

func (s secrets) redact(text string) string {
	for _, secret := range s {
		text = strings.ReplaceAll(text, secret, "[redacted]")
	}
	return text
}

// clip redacts first, or half a key could stay.
func (s secrets) clip(text string) string { return proc.Clip(s.redact(text), 300) }

// redactReply also finds a key that is written with escapes.
func (s secrets) redactReply(reply []byte) []byte {
	plain := jsontext.Value(slices.Clone(reply))
	if plain.Format() == nil && s.redact(string(plain)) != string(plain) {
		reply = plain
	}
	return []byte(s.redact(string(reply)))
}

// KeyVariables returns the names of the variables from which a key for a model may come.
func (c *Client) KeyVariables() []string {
	return []string{c.KeyVariable, apis[OpenAI].keyVariable, apis[Anthropic].keyVariable}
}
