package starter

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// canQuote reports whether text can be written in TOML and YAML, which must be UTF-8.
func canQuote(text string) bool { return utf8.ValidString(text) }

// quote returns a string on one line, with only the escapes that TOML and YAML share.
func quote(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case strconv.IsPrint(r):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, `\U%08X`, r)
		}
	}
	return `"` + out.String() + `"`
}

// literal quotes a value for a workflow. It escapes ${{, which GitHub would evaluate as an expression.
func literal(text string) string { return quote(strings.ReplaceAll(text, "${{", "${{ '${{' }}")) }

var plainWord = regexp.MustCompile(`^[\pL\pN_./-]+$`)

// shown returns a path that is safe for a terminal.
func shown(path string) string {
	if plainWord.MatchString(path) {
		return path
	}
	return strconv.Quote(path)
}
