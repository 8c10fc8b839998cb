package catalog

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A List is the entries of one table that apply to one language.
type List struct {
	parse func() (names []string, patterns []*regexp.Regexp)
}

func newList(entries func() []string) List {
	return List{sync.OnceValues(func() (names []string, patterns []*regexp.Regexp) {
		for _, entry := range entries() {
			if pattern, ok := strings.CutPrefix(entry, "/"); ok {
				patterns = append(patterns, regexp.MustCompile(strings.TrimSuffix(pattern, "/")))
			} else {
				names = append(names, entry)
			}
		}
		return names, patterns
	})}
}

// Has reports whether the whole name is an entry, or matches one that is a pattern.
func (l List) Has(name string) bool {
	names, patterns := l.parse()
	return slices.Contains(names, name) || slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return p.MatchString(name) })
}

// In reports whether any word of name is an entry.
func (l List) In(name string) bool { return slices.ContainsFunc(Words(name), l.Has) }

// Starts reports whether the first word of name is an entry.
func (l List) Starts(name string) bool {
	words := Words(name)
	return len(words) > 0 && l.Has(words[0])
}

// Ends reports whether the last word of name is an entry.
func (l List) Ends(name string) bool {
	words := Words(name)
	return len(words) > 0 && l.Has(words[len(words)-1])
}

// Words splits a name in camel or snake case into lower-case words: "parseHTTPHeader" is parse, http, header.
func Words(name string) []string {
	var spaced []rune
	runes := []rune(name)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
			spaced = append(spaced, '_')
		}
		spaced = append(spaced, unicode.ToLower(r))
	}
	return strings.FieldsFunc(string(spaced), func(r rune) bool { return r == '_' })
}
