package finder

import (
	"regexp"
	"strings"

	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/lang"
)

// A scanError says why a file cannot be split into tokens.
type scanError struct {
	offset  int
	message string
}

type scanner struct {
	dialect
	source, delimiter string
	mysql             bool
	at                int
	// down is set in the part of a migration that undoes it, whose tokens are dropped.
	down bool
	// procedural is set in a DO block, where a statement also starts after BEGIN, THEN and the like.
	procedural bool
	// last is the token before this one, and opening the first of its statement.
	last, opening token
	tokens        tokens
	comments      []lang.Comment
}

var (
	dollarTag = regexp.MustCompile(`^\$([\pL_][\pL\d_]*)?\$`)
	bracketed = regexp.MustCompile(`^\[[^\]\n]+\]`)
	delimiter = regexp.MustCompile(`^(?i:DELIMITER)[ \t]+(\S+)`)
	copyEnd   = regexp.MustCompile(`(?m)^\\\.\r?$|\z`)
)

func (s *scanner) scan() *scanError {
	if strings.HasPrefix(s.source, textfile.BOM) {
		s.at = len(textfile.BOM)
	}
	return s.steps()
}

func (s *scanner) steps() *scanError {
	for s.at < len(s.source) {
		if bad := s.step(s.source[s.at:]); bad != nil {
			return bad
		}
	}
	return nil
}

func (s *scanner) step(rest string) *scanError {
	switch c := rest[0]; {
	case c <= ' ':
		s.at++
	case strings.HasPrefix(rest, "--") || c == '#' && s.hashComments(rest):
		s.lineComment(firstLine(rest))
	case strings.HasPrefix(rest, "/*"):
		return s.blockComment(rest)
	case strings.HasPrefix(rest, s.delimiter):
		s.terminate()
	case c == '\\' && s.opening.kind == none:
		// A command for psql, which needs no semicolon.
		s.at += len(firstLine(rest))
	case s.opening.kind == none && delimiter.MatchString(rest):
		match := delimiter.FindStringSubmatch(rest)
		s.delimiter = match[1]
		s.emit(boundary, len(match[0]))
	case c == '\'':
		return s.quoted(text, rest, s.backslashes || s.last.value == "E" && s.last.end == s.at)
	case c == '"' || c == '`':
		return s.quoted(quotedName, rest, s.backslashes && c == '"')
	case c == '[' && !s.subscripts() && bracketed.MatchString(rest):
		s.emit(quotedName, len(bracketed.FindString(rest)))
	case c == '$' && dollarTag.MatchString(rest):
		tag := dollarTag.FindString(rest)
		length := strings.Index(rest[len(tag):], tag)
		if length < 0 {
			return &scanError{s.at, "the string that starts with " + tag + " is never closed"}
		}
		if s.opening.value == "DO" {
			s.block(s.at+len(tag), s.at+len(tag)+length)
		}
		s.emit(text, length+2*len(tag))
	case isLetter(c):
		n := 1
		for n < len(rest) && (isLetter(rest[n]) || rest[n] == '$') && !strings.HasPrefix(rest[n:], s.delimiter) {
			n++
		}
		s.emit(word, n)
		if s.procedural && s.opening.value != "CREATE" && s.opening.value != "ALTER" && (tokens{s.last}).starts("BEGIN", "THEN", "ELSE", "LOOP") {
			s.emit(boundary, 0)
		}
	default:
		s.emit(symbol, 1)
	}
	return nil
}

// block scans the body of a DO block. Unlike a function's body, it runs at once, so its constraints count.
// It is skipped if it does not scan, since it may be in another language.
func (s *scanner) block(from, to int) {
	body := &scanner{dialect: s.dialect, source: s.source[:to], delimiter: ";", at: from, down: s.down, procedural: true}
	body.emit(boundary, 0)
	if body.steps() == nil {
		body.emit(boundary, 0)
		s.tokens, s.comments = append(s.tokens, body.tokens...), append(s.comments, body.comments...)
	}
}

func isLetter(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func firstLine(rest string) string {
	line, _, _ := strings.Cut(rest, "\n")
	return line
}

// subscripts reports whether a bracket here is PostgreSQL's, as in int[3] or ARRAY ['a'].
func (s *scanner) subscripts() bool {
	return s.last.value == "ARRAY" || s.last.end == s.at && s.last.kind != none && !strings.Contains("(,.;", s.last.value)
}

func (s *scanner) emit(k kind, length int) {
	t := token{kind: k, start: s.at, end: s.at + length, value: s.source[s.at : s.at+length]}
	if k == word {
		t.value = strings.ToUpper(t.value)
	}
	if !s.down {
		s.tokens = append(s.tokens, t)
	}
	if k == terminator || k == boundary {
		s.opening = token{}
	} else if s.opening.kind == none {
		s.opening = t
	}
	s.last, s.at = t, t.end
}

func (s *scanner) terminate() {
	// The rows that follow COPY … FROM stdin are not SQL, and their quotes do not pair.
	rows := s.opening.value == "COPY" && s.last.value == "STDIN"
	s.emit(terminator, len(s.delimiter))
	if rows {
		s.at += copyEnd.FindStringIndex(s.source[s.at:])[1]
	}
}

func (s *scanner) quoted(k kind, rest string, backslashes bool) *scanError {
	for i := 1; i < len(rest); i++ {
		switch {
		case rest[i] == '\\' && backslashes, rest[i] == rest[0] && i+1 < len(rest) && rest[i+1] == rest[0]:
			i++
		case rest[i] == rest[0]:
			s.emit(k, i+1)
			return nil
		}
	}
	if k == quotedName {
		return &scanError{s.at, "this quoted name is never closed"}
	}
	return &scanError{s.at, "this string is never closed"}
}
