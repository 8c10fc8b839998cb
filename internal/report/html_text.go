package report

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/naysay/naysay/internal/files/textfile"
)

// A pageBody is a file as the page shows it.
type pageBody struct {
	Text string `json:"text"`
	// Kinds gives the syntax colours, run-length encoded: "4k1_" is four UTF-16 units of a keyword, then
	// one plain unit.
	Kinds string `json:"kinds"`
	// Numbers has each line's number, if the text is only fragments of the file.
	Numbers []int  `json:"numbers,omitzero"`
	Note    string `json:"note,omitzero"`
	// Details has one entry for each of a sweep's sites.
	Details []pageDetail `json:"details"`
}

// The kinds of text. html/code.css has a class for each.
const (
	plainKind    = '_'
	keywordKind  = 'k'
	stringKind   = 's'
	numberKind   = 'n'
	commentKind  = 'c'
	functionKind = 'f'
	// escapedKind marks the escape sequence shown for a character that is invisible, or would reorder its
	// line.
	escapedKind = 'x'
)

// A shownText is a file prepared for display: without its byte order mark, with LF line ends, and with
// invisible characters escaped.
type shownText struct {
	text string
	// units maps each byte offset in the file, including its end, to a UTF-16 offset in text.
	units []int32
	// kinds has the kind of each UTF-16 unit of text.
	kinds []byte
}

func show(content []byte) *shownText {
	s := &shownText{units: make([]int32, len(content)+1)}
	var text strings.Builder
	for at := len(content) - len(textfile.SkipBOM(content)); at < len(content); {
		r, size := utf8.DecodeRune(content[at:])
		for i := range size {
			s.units[at+i] = int32(len(s.kinds))
		}
		piece := content[at : at+size]
		switch at += size; {
		case r == '\r' && at < len(content) && content[at] == '\n':
		case r == '\n' || ' ' <= r && r <= '~' || safe(string(piece)) == string(piece):
			text.Write(piece)
			for range utf16.RuneLen(r) {
				s.kinds = append(s.kinds, plainKind)
			}
		default:
			spelled := safe(string(piece))
			text.WriteString(spelled)
			s.kinds = append(s.kinds, bytes.Repeat([]byte{escapedKind}, len(spelled))...)
		}
	}
	s.text, s.units[len(content)] = text.String(), int32(len(s.kinds))
	return s
}

// unit converts a byte offset in the file to a UTF-16 offset in the shown text.
func (s *shownText) unit(offset int) int { return int(s.units[max(0, min(offset, len(s.units)-1))]) }

func (s *shownText) paint(from, to int, kind byte) {
	for i := from; i < min(to, len(s.kinds)); i++ {
		if s.kinds[i] != escapedKind {
			s.kinds[i] = kind
		}
	}
}

func (s *shownText) body() pageBody {
	var runs []byte
	from := 0
	for i, kind := range s.kinds {
		if i+1 == len(s.kinds) || s.kinds[i+1] != kind {
			runs, from = append(strconv.AppendInt(runs, int64(i+1-from), 10), kind), i+1
		}
	}
	return pageBody{Text: s.text, Kinds: string(runs)}
}

// showSitesOnly builds a body for a file whose source is missing. It lists the text of each site, on
// separate lines.
func (f *pageFile) showSitesOnly(note string, textOf func(site int) string) {
	var content []byte
	numbers := []int{}
	for i := range f.Sites {
		site, text := &f.Sites[i], textOf(i)
		for line := range 1 + strings.Count(text, "\n") {
			numbers = append(numbers, site.Line+line)
		}
		site.From, site.To = len(content), len(content)+len(text)
		content = append(content, text+"\n"...)
	}
	shown := show(content)
	for i, site := range f.Sites {
		f.Sites[i].From, f.Sites[i].To = shown.unit(site.From), shown.unit(site.To)
	}
	f.body = shown.body()
	f.body.Numbers, f.body.Note = numbers, note
}
