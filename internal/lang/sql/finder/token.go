package finder

import (
	"slices"
	"strings"
)

type kind int

const (
	none kind = iota
	word
	quotedName
	text
	symbol
	// terminator is a semicolon, or what DELIMITER has put in its place.
	terminator
	// boundary ends a statement even inside BEGIN and END.
	boundary
	// group is a pair of parentheses.
	group
)

type token struct {
	kind       kind
	start, end int
	// value is a word in upper case, or else the token as it is written.
	value string
	// inside is what a group holds.
	inside tokens
}

// tokens is the rest of a statement. Reading past its end is safe.
type tokens []token

func (t tokens) at(i int) token {
	if i < 0 || i >= len(t) {
		return token{}
	}
	return t[i]
}

func (t tokens) from(i int) tokens { return t[min(i, len(t)):] }

// match returns the length of the first phrase that the tokens start with, or 0.
// In a phrase, "_" is any token and "()" any group.
func (t tokens) match(phrases ...string) int {
	for _, phrase := range phrases {
		n := 0
		for want := range strings.SplitSeq(phrase, " ") {
			if got := t.at(n); got.value != want && (want != "_" || got.kind == none) {
				n = 0
				break
			}
			n++
		}
		if n > 0 {
			return n
		}
	}
	return 0
}

func (t tokens) starts(phrases ...string) bool { return t.match(phrases...) > 0 }

// skip returns what follows any number of the phrases.
func (t tokens) skip(phrases ...string) tokens {
	for n := t.match(phrases...); n > 0; n = t.match(phrases...) {
		t = t[n:]
	}
	return t
}

// has reports whether one of the phrases stands outside all groups.
func (t tokens) has(phrases ...string) bool {
	for i := range t {
		if t[i:].starts(phrases...) {
			return true
		}
	}
	return false
}

// split cuts at commas.
func (t tokens) split() (items []tokens) {
	for {
		comma := slices.IndexFunc(t, func(t token) bool { return t.value == "," })
		if comma < 0 {
			return append(items, t)
		}
		items, t = append(items, t[:comma]), t[comma+1:]
	}
}

// qualified reads a name such as public.users, and returns its last part.
func (t tokens) qualified() (last token, rest tokens) {
	for t.at(1).value == "." {
		t = t[2:]
	}
	return t.at(0), t.from(1)
}

// key is a name as it is compared: without quotes or letter case.
func (t token) key() string { return strings.ToUpper(unquoted(t.value)) }

// spelling is a name as PostgreSQL stores it.
func (t token) spelling() string {
	if t.kind == word {
		return strings.ToLower(t.value)
	}
	return unquoted(t.value)
}

// spellings returns all that may be names, in groups too.
func (t tokens) spellings() (names []string) {
	for _, each := range t {
		if each.kind == word || each.kind == quotedName {
			names = append(names, each.spelling())
		}
		names = append(names, each.inside.spellings()...)
	}
	return names
}

func unquoted(name string) string { return strings.Trim(name, "\"`'[]") }

// String gives the tokens free of layout, comments and the letter case of words.
func (t tokens) String() string {
	var words []string
	for _, each := range t {
		switch each.kind {
		case group:
			words = append(words, "("+each.inside.String()+")")
		case quotedName:
			words = append(words, each.key())
		default:
			words = append(words, each.value)
		}
	}
	return strings.Join(words, " ")
}
