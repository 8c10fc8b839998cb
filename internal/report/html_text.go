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
	// Kinds colours the text, in runs such as "4k1_": four units of a keyword, and a plain one.
	Kinds string `json:"kinds"`
	// Numbers has each line's number, if the text is only fragments of the file.
	Numbers []int  `json:"numbers,omitzero"`
	Note    string `json:"note,omitzero"`
	// Details has one entry for each of a sweep's sites.
	Details []pageDetail `json:"details"`
}

// The kinds of text, as html/code.css knows them.
const (
	plainKind    = '_'
	keywordKind  = 'k'
	stringKind   = 's'
	numberKind   = 'n'
	commentKind  = 'c'
	functionKind = 'f'
	// spelledKind stands for a byte or a character that would not show, or would reorder its line.
	spelledKind = 'x'
)

// A shownText is a file without its byte order mark and carriage returns, and with nothing hidden in it.
type shownText struct {
	text string
	// units has the UTF-16 offset in text of each byte of the file, and of its end.
	units []int32
	// kinds has one for each unit.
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
			s.kinds = append(s.kinds, bytes.Repeat([]byte{spelledKind}, len(spelled))...)
		}
	}
	s.text, s.units[len(content)] = text.String(), int32(len(s.kinds))
	return s
}

// unit returns where a byte of the file is shown.
func (s *shownText) unit(offset int) int { return int(s.units[max(0, min(offset, len(s.units)-1))]) }

func (s *shownText) paint(from, to int, kind byte) {
	for i := from; i < min(to, len(s.kinds)); i++ {
		if s.kinds[i] != spelledKind {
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

// standIn gives a file that is gone a body of its sites alone, each on lines of its own.
func (f *pageFile) standIn(note string, textOf func(site int) string) {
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
