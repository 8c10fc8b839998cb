package finder

import (
	"regexp"
	"strings"

	"github.com/naysay/naysay/internal/lang"
)

var (
	ignoreComment = regexp.MustCompile(`(?i)^(?:--|#)\s*naysay:ignore\b([^\r]*)`)
	// section matches the markers of goose, sql-migrate and dbmate.
	section = regexp.MustCompile(`(?i)^--\s*(?:\+goose\s+|\+migrate\s+|migrate:)(up|down)\b`)
)

// hashComments reports whether the # at the start of rest begins a MySQL comment. In PostgreSQL it is an
// operator, which needs an operand on its left.
func (s *scanner) hashComments(rest string) bool {
	if s.backslashes || s.opening.kind == none || s.last.value == "," || s.last.value == "(" {
		return true
	}
	isOperator := strings.HasPrefix(rest, "#>") || strings.HasPrefix(rest, "#-")
	return !isOperator && strings.Contains(s.source[s.last.end:s.at], "\n")
}

func (s *scanner) lineComment(line string) {
	if match := ignoreComment.FindStringSubmatch(line); match != nil {
		s.comments = append(s.comments, lang.Comment{Start: s.at, Text: match[1]})
	}
	if match := section.FindStringSubmatch(line); match != nil {
		s.emit(boundary, 0)
		s.down = strings.EqualFold(match[1], "down")
	}
	s.at += len(line)
}

func (s *scanner) blockComment(rest string) *scanError {
	for i, depth := 2, 1; i+1 < len(rest); i++ {
		switch pair := rest[i : i+2]; {
		case pair == "/*" && s.nested:
			depth, i = depth+1, i+1
		case pair == "*/" && depth > 1:
			depth, i = depth-1, i+1
		case pair == "*/":
			s.at += i + 2
			return nil
		}
	}
	return &scanError{s.at, "this comment is never closed"}
}
