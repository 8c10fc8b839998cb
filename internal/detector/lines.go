package detector

import (
	"bytes"
	"io"
	"regexp"
	"strings"
)

// lineEnd is how many bytes are kept from each end of a long line. The signs of a stack trace are at a
// line's start or end.
const lineEnd = 1 << 10

// lines splits a stream into lines, without colour codes or trailing white space. It drops the middle of a
// long line.
type lines struct {
	each    func(string)
	pending []byte
}

// LineWriter returns a writer that calls each for every line, without colour codes or trailing white
// space. Close flushes an unfinished last line.
func LineWriter(each func(line string)) io.WriteCloser { return &lines{each: each} }

func (l *lines) Write(p []byte) (int, error) {
	l.write(p)
	return len(p), nil
}

func (l *lines) Close() error {
	l.flush()
	return nil
}

var colour = regexp.MustCompile(`\x1b\[[0-9;]*m`)

func (l *lines) write(p []byte) {
	for len(p) > 0 {
		part, rest, ended := bytes.Cut(p, []byte("\n"))
		l.pending = append(l.pending, part...)
		if n := len(l.pending); n > 2*lineEnd {
			l.pending = append(l.pending[:lineEnd], l.pending[n-lineEnd:]...)
		}
		if ended {
			l.flush()
		}
		p = rest
	}
}

func (l *lines) flush() {
	line := string(l.pending)
	l.pending = l.pending[:0]
	if strings.Contains(line, "\x1b") {
		line = colour.ReplaceAllString(line, "")
	}
	l.each(strings.TrimRight(line, " \t\r"))
}
