package population

import (
	"errors"
	"strconv"
	"strings"
)

// word writes text as one word of the lock, quoted only if it has to be.
func word(text string) string {
	if text == "" || strings.ContainsAny(text, " `") || strconv.Quote(text) != `"`+text+`"` {
		return quote(text)
	}
	return text
}

// quote writes a Go string literal: a raw one where that spares escaping quotes.
func quote(text string) string {
	if strings.Contains(text, `"`) && strconv.CanBackquote(text) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

// words splits a line of the lock, and undoes the quoting.
func words(line string) ([]string, error) {
	var all []string
	for {
		line = strings.TrimLeft(line, " \t")
		if line == "" {
			return all, nil
		}
		if line[0] != '"' && line[0] != '`' {
			end := strings.IndexAny(line+" ", " \t")
			all, line = append(all, line[:end]), line[end:]
			continue
		}
		// If the line has no quoted prefix, Unquote fails too, so only its error is checked.
		quoted, _ := strconv.QuotedPrefix(line)
		text, err := strconv.Unquote(quoted)
		if err != nil {
			return nil, errors.New("a quoted string is broken")
		}
		all, line = append(all, text), line[len(quoted):]
	}
}
