package mutant

import (
	"regexp"
	"slices"
	"strings"
)

var sourceToken = regexp.MustCompile(`(?s)"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` + "`[^`]*`" + `|[\pL\pN_]+|\S`)

// SameError reports whether two refusals are written to give the same error, so that no assertion can tell
// which of them refused. It reads only their text, so false means "not known".
func SameError(a, b *Mutant) bool {
	given := errorGiven(a)
	return len(given) > 0 && slices.Equal(given, errorGiven(b))
}

// errorGiven returns the tokens of what a refusal returns, raises or calls. It returns none if they do not say
// what the error is: it may be one that was passed on, or printed by an earlier command.
func errorGiven(m *Mutant) []string {
	tokens := sourceToken.FindAllString(strings.TrimRight(m.Original, "; \t\r\n"), -1)
	if len(tokens) == 0 || m.Operator == PassOperator || m.Language == "shell" && (tokens[0] == "exit" || tokens[0] == "return") {
		return nil
	}
	if slices.Contains([]string{"return", "raise", "throw"}, tokens[0]) {
		if tokens = tokens[1:]; m.Language == "go" {
			tokens = lastResult(tokens)
		}
	}
	if len(tokens) == 1 && slices.Contains([]string{"e", "err", "error", "ex", "exc", "nil"}, tokens[0]) {
		return nil
	}
	for i, token := range tokens {
		if len(token) > 1 && token[0] == '\'' {
			tokens[i] = `"` + token[1:len(token)-1] + `"`
		}
	}
	return tokens
}

// lastResult drops the results before a Go function's error, which differ from function to function.
func lastResult(tokens []string) []string {
	start, depth := 0, 0
	for i, token := range tokens {
		switch token {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		case ",":
			if depth == 0 {
				start = i + 1
			}
		}
	}
	return tokens[start:]
}
