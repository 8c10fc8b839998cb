package finder

import (
	"bytes"
	"regexp"
	"sort"

	"github.com/naysay/naysay/internal/files/textfile"
)

// A view is a file as expressions see it: without a byte order mark, and with
// LF for CRLF. Otherwise "$" would not match before a CR, and "." would eat it.
type view struct {
	text []byte
	// start is the length of the byte order mark.
	start int
	// breaks are the offsets in text of the line feeds that lost a CR.
	breaks []int
}

func newView(data []byte) view {
	rest := textfile.SkipBOM(data)
	v := view{start: len(data) - len(rest)}
	for i, part := range bytes.Split(rest, []byte("\r\n")) {
		if i > 0 {
			v.breaks = append(v.breaks, len(v.text))
			v.text = append(v.text, '\n')
		}
		v.text = append(v.text, part...)
	}
	return v
}

// find returns the offsets in the file of each match and its groups. None lies
// between a CR and its LF.
func (v view) find(match *regexp.Regexp) [][]int {
	all := match.FindAllSubmatchIndex(v.text, -1)
	for _, groups := range all {
		for i, offset := range groups {
			if offset >= 0 {
				groups[i] = v.start + offset + sort.SearchInts(v.breaks, offset)
			}
		}
	}
	return all
}

// usesCRLF reports whether the line at offset ends with CRLF. For a last line with no end, it looks at the
// line before.
func usesCRLF(data []byte, offset int) bool {
	end := offset + bytes.IndexByte(data[offset:], '\n')
	if end < offset {
		end = bytes.LastIndexByte(data, '\n')
	}
	return end > 0 && data[end-1] == '\r'
}
