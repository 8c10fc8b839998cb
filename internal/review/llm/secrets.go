package llm

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/redact"
)

// clip shortens what a service or a command said, and takes out its secrets.
func clip(text string) string { return proc.Clip(text, 300) }

var escape = regexp.MustCompile(`\\(u[0-9a-fA-F]{4}|.)`)

// redactReply also finds a key that is written with JSON's escapes.
func redactReply(reply []byte) []byte {
	plain := escape.ReplaceAllStringFunc(string(reply), func(escaped string) string {
		if text, _ := strconv.Unquote(`"` + escaped + `"`); len(text) == 1 && ' ' <= text[0] && text != `"` && text != `\` {
			return text
		}
		return strings.Replace(escaped, `\/`, "/", 1)
	})
	if redacted := redact.Code(plain); redacted != plain {
		return []byte(redacted)
	}
	return reply
}

// KeyVariables returns the names of the variables from which a key for a model may come.
func (s Settings) KeyVariables() []string {
	return []string{s.KeyVariable, apis[OpenAI].keyVariable, apis[Anthropic].keyVariable}
}
