package detector

import (
	"bytes"
	"io"
	"regexp"
	"strings"
)

// lineEnd is how much of each end of a line is kept. A trace shows at one of them.
const lineEnd = 1 << 10

// lines cuts a stream into lines without colours or trailing white space. It
// leaves out the middle of a long one.
type lines struct {
	each    func(string)
	pending []byte
}

// LineWriter returns a writer that hands on each line, without colours or trailing white space.
// Closing it hands on the last.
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
