package llm

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/proc"
)

// secrets are the values of the variables that may hold a key, longest first. Which one a command uses is not known.
type secrets []string

var secretName = regexp.MustCompile(`(?i)(KEY|TOKEN|SECRET|PASSWORD)$`)

// shortestSecret spares the words that local servers take for a key, such as "none".
const shortestSecret = 8

// word matches what a variable such as CACHE_KEY may hold, and source code too.
var word = regexp.MustCompile(`^[A-Za-z_]{1,19}$`)

func findSecrets(variables []string) (s secrets) {
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if value = strings.TrimSpace(value); len(value) >= shortestSecret && (slices.Contains(variables, name) || secretName.MatchString(name) && !word.MatchString(value)) {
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

var escape = regexp.MustCompile(`\\(u[0-9a-fA-F]{4}|.)`)

// redactReply also finds a key that is written with JSON's escapes.
func (s secrets) redactReply(reply []byte) []byte {
	plain := escape.ReplaceAllStringFunc(string(reply), func(escaped string) string {
		if text, _ := strconv.Unquote(`"` + escaped + `"`); len(text) == 1 && ' ' <= text[0] && text != `"` && text != `\` {
			return text
		}
		return strings.Replace(escaped, `\/`, "/", 1)
	})
	if redacted := s.redact(plain); redacted != plain {
		return []byte(redacted)
	}
	return reply
}

// KeyVariables returns the names of the variables from which a key for a model may come.
func (s Settings) KeyVariables() []string {
	return []string{s.KeyVariable, apis[OpenAI].keyVariable, apis[Anthropic].keyVariable}
}
