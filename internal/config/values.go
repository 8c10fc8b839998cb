package config

import (
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
)

// text reads a string that is not blank.
func (v value) text() string {
	text, _ := as[string](v, "a string")
	if strings.TrimSpace(text) == "" {
		v.refuse("%s must not be blank", v.name)
	}
	return text
}

// oneOf reads one of a few words.
func oneOf[T ~string](v value, choices ...T) T {
	word := T(v.text())
	if !slices.Contains(choices, word) {
		var known []string
		for _, choice := range choices {
			known = append(known, string(choice))
		}
		v.refuse("unknown %s %q", v.name, word).suggest(string(word), known)
	}
	return word
}

func (v value) names() []string {
	var names []string
	for _, entry := range v.list("a list of strings") {
		names = append(names, strings.TrimSpace(entry.text()))
	}
	return names
}

func (v value) strings() []string {
	var texts []string
	for _, entry := range v.list("a list of strings") {
		text, _ := as[string](entry, "a string")
		texts = append(texts, text)
	}
	return texts
}

func (v value) boolean() bool {
	b, _ := as[bool](v, "true or false")
	return b
}

func (v value) count() int {
	n, _ := as[int64](v, "a whole number")
	if n < 1 {
		v.refuse("%s must be at least 1, not %d", v.name, n)
	}
	return int(min(n, math.MaxInt))
}

func (v value) score() float64 {
	if n, ok := v.data.(int64); ok {
		v.data = float64(n)
	}
	score, _ := as[float64](v, "a number")
	if math.IsNaN(score) || score < 0 || score > 1 {
		v.refuse("%s must be from 0 to 1, not %v", v.name, score).hint("a score is a fraction: write 0.9 for 90%%")
	}
	return score
}

func (v value) regexp() string {
	text, _ := as[string](v, "a string")
	if _, err := regexp.Compile(text); err != nil {
		v.refuse("%s is not a regular expression: %s", v.name, strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return text
}

func (v value) duration() time.Duration {
	text, _ := as[string](v, `a string such as "30s"`)
	duration, err := time.ParseDuration(text)
	if err != nil || duration <= 0 {
		v.refuse("%s must be a positive duration, not %q", v.name, text).hint(`write it as "500ms", "30s" or "2m"`)
	}
	return duration
}

func (v value) size() int64 {
	text, _ := as[string](v, `a string such as "2GiB"`)
	size, err := ParseSize(text)
	if err != nil {
		v.refuse("%s: %v", v.name, err).hint(sizeHint)
	}
	return size
}

// absolute matches the absolute paths of Unix and of Windows, since one config is shared between systems.
var absolute = regexp.MustCompile(`^(/|~/|[A-Za-z]:/)`)

// path reads a path within the root, and returns it clean, with forward slashes.
func (v value) path() string {
	text := v.text()
	slashed := strings.ReplaceAll(text, `\`, "/")
	cleaned := path.Clean(slashed)
	switch {
	case absolute.MatchString(slashed) || absolute.MatchString(cleaned):
		v.refuse("%s must be relative, not %q", v.name, text).hint("paths start at the folder of %s", FileName)
	case cleaned == ".." || strings.HasPrefix(cleaned, "../"):
		v.refuse("%s %q leaves the folder of %s", v.name, text, FileName)
	}
	v.refuseControlCharacters(text)
	return cleaned
}

// refuseControlCharacters catches a Windows path such as "internal\token.go", in which TOML reads \t as a
// tab.
func (v value) refuseControlCharacters(text string) {
	if strings.ContainsAny(text, "\b\t\n\f\r\x00\x1b") {
		v.refuse("%s %q holds a control character", v.name, text).hint("write paths with forward slashes")
	}
}
