package population

import (
	"fmt"
	"go/scanner"
	"go/token"
	"slices"
	"strconv"
	"strings"
)

// locate returns the bytes of the one occurrence of find in text. A find
// without a carriage return matches either kind of line end, since git may
// check one commit out with both.
func locate(text, find string) (start, end int, err error) {
	searched := text
	if !strings.Contains(find, "\r") {
		searched = toLF(text)
	}
	at := occurrences(searched, find)
	switch {
	case len(at) == 0:
		return 0, 0, fmt.Errorf("%q does not occur%s", short(find), nearMiss(text, find))
	case len(at) > 1:
		return 0, 0, fmt.Errorf("%q occurs %d times, on %s; add the text around it", short(find), len(at), linesOf(searched, at))
	case len(searched) < len(text):
		return withCRs(text, at[0]), withCRs(text, at[0]+len(find)), nil
	}
	return at[0], at[0] + len(find), nil
}

// occurrences returns the offsets of find in text, overlapping ones included.
func occurrences(text, find string) []int {
	var offsets []int
	for from := 0; from < len(text); {
		i := strings.Index(text[from:], find)
		if i < 0 {
			break
		}
		offsets = append(offsets, from+i)
		from += i + 1
	}
	return offsets
}

// linesOf names the first few lines on which the offsets lie.
func linesOf(text string, offsets []int) string {
	const most = 10
	var lines []string
	for _, offset := range offsets[:min(most, len(offsets))] {
		lines = append(lines, strconv.Itoa(1+strings.Count(text[:offset], "\n")))
	}
	if lines = slices.Compact(lines); len(offsets) > most {
		lines = append(lines, "...")
	}
	if len(lines) == 1 {
		return "line " + lines[0]
	}
	return "lines " + strings.Join(lines, ", ")
}

func nearMiss(text, find string) string {
	switch {
	case strings.Contains(unspaced(text), unspaced(find)):
		return "; it would but for white space"
	case strings.Contains(strings.ToLower(toLF(text)), strings.ToLower(find)):
		return "; it would but for letter case"
	case strings.Contains(strings.ToLower(unspaced(text)), strings.ToLower(unspaced(find))):
		return "; it would but for white space and letter case"
	}
	return ""
}

func toLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func unspaced(text string) string { return strings.Join(strings.Fields(text), "") }

// withCRs turns an offset in toLF(text) into one in text. It never splits a CRLF.
func withCRs(text string, offset int) int {
	i := 0
	for range offset {
		if strings.HasPrefix(text[i:], "\r\n") {
			i++
		}
		i++
	}
	return i
}

// usesCRLF reports whether the line that holds offset ends in CRLF. If that line has no end, the line before
// decides.
func usesCRLF(text string, offset int) bool {
	end := offset + strings.IndexByte(text[offset:], '\n')
	if end < offset {
		end = strings.LastIndexByte(text, '\n')
	}
	return end > 0 && text[end-1] == '\r'
}

// SameGoTokens reports whether two Go texts differ only in layout. White space within a string, or between two
// words, does count.
func SameGoTokens(a, b []byte) bool { return slices.Equal(goTokens(a), goTokens(b)) }

func goTokens(source []byte) []string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	var tokens []string
	for {
		_, kind, text := s.Scan()
		// A line break before a closing bracket is only layout, so the semicolon or comma that comes with it
		// is ignored.
		if last := len(tokens) - 1; (kind == token.RBRACE || kind == token.RPAREN || kind == token.EOF) && last >= 0 && tokens[last] == ";\n" {
			tokens = tokens[:last]
		}
		if kind == token.EOF {
			return tokens
		}
		tokens = append(tokens, kind.String()+text)
	}
}
