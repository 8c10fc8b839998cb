package population

import (
	"regexp"
	"slices"
	"strings"
)

// tokenPattern matches a string, a callee with its bracket, a name, or a sign. What a formatter adds or drops is none.
var tokenPattern = regexp.MustCompile(`"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|` + "`[^`]*`?" + `|[\pL\pN_]+\(?|[^\s(),;]`)

func tokens(text string) []string {
	all := tokenPattern.FindAllString(text, -1)
	for i, t := range all {
		if isString(t) {
			all[i] = `"` + strings.Trim(t, t[:1])
		}
	}
	return all
}

func isString(token string) bool { return strings.ContainsAny(token[:1], "\"'`") }
func isCallee(token string) bool { return !isString(token) && strings.HasSuffix(token, "(") }

var (
	name = regexp.MustCompile(`^[\pL\pN_]+\(?$`)
	// commonName matches what guards have in common whatever they check.
	commonName = regexp.MustCompile(`^(if|elif|else|case|not|and|or|is|in|nil|null|None|undefined|err|ok|self|this|len\(|f|_)$`)
	errorName  = regexp.MustCompile(`^[Ee]rr[A-Z]|(Error|Exception)\(?$`)
	// ending matches a refusal that holds no condition of its own.
	ending      = regexp.MustCompile(`^(return|raise|throw|panic)\b`)
	messageWord = regexp.MustCompile(`\pL{3,}`)
	commonWord  = regexp.MustCompile(`^(the|not|must|has|was|are|for|and|too|with|cannot|invalid|error|failed|bad)$`)
)

func names(tokens []string) []string {
	return filter(tokens, func(t string) bool { return name.MatchString(t) && !commonName.MatchString(t) })
}

func messageWords(tokens []string) []string {
	text := strings.ToLower(strings.Join(filter(tokens, isString), " "))
	return filter(messageWord.FindAllString(text, -1), func(word string) bool { return !commonWord.MatchString(word) })
}

func (s *placed) hasMessage() bool {
	return slices.ContainsFunc(s.says, func(t string) bool { return isString(t) && messageWord.MatchString(t) })
}

// shared counts the items of a that b has too.
func shared(a, b []string) int {
	return len(filter(a, func(item string) bool { return slices.Contains(b, item) }))
}
