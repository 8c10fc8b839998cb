package detector

import "strings"

// A traceback follows Python's tracebacks through a stream.
//
// What comes after one proves little, since an exception's message may have
// many lines. Its first frame says more: that is where the exception stopped,
// and an uncaught one stops nowhere short of the main module. One that the main
// module caught looks the same, and only the interpreter can tell them apart.
type traceback struct {
	part part
	// fromMain is set once a traceback has started in the main module.
	fromMain bool
	// inSource is set within a bare report of a syntax error.
	inSource bool
}

// A part is where in a traceback the latest line was.
type part int

const (
	outside part = iota
	header
	frames
	exception
)

const tracebackWords = "Traceback (most recent call last)"

var (
	topFrame = newSign("File ", `^[ |]*File ".*", line \d+, in (<module>|_run_module_as_main)$`)
	// A syntax error's place names no function.
	sourcePlace = newSign("File ", `^  File ".*", line \d+$`)
	syntaxKind  = newSign("Error: ", `^(Sorry: )?(Syntax|Indentation|Tab)Error: `)
	badSource   = newSign("SyntaxError: ", `^SyntaxError: (Non-UTF-8 code|encoding problem|source code .*null bytes)`)
)

// fatal reads a line, and reports whether it shows an exception that was surely uncaught.
func (t *traceback) fatal(line, previous string) bool {
	switch {
	case strings.Contains(line, tracebackWords+" ─"):
		// Rich and Typer draw a box, and leave out frames.
		return true
	case strings.HasSuffix(line, tracebackWords+":"):
		// Python carries on after an exception in a finaliser.
		if !strings.HasPrefix(previous, "Exception ignored") {
			t.part = header
		}
	case t.part == outside || line == "":
	case t.part == header:
		t.part, t.fromMain = frames, t.fromMain || topFrame.in(line)
	case line[0] == ' ':
	case t.part == frames:
		t.part = exception
	default:
		t.part = outside
	}
	return false
}

// last reports whether nothing has followed the latest traceback.
func (t *traceback) last() bool { return t.part != outside }

// syntaxError reads a line, and reports whether it ends the report on a main
// module that does not compile, which has no traceback.
func (t *traceback) syntaxError(line string, spoke bool) bool {
	inSource := t.inSource
	t.inSource = t.part == outside && sourcePlace.in(line) || inSource && (line == "" || line[0] == ' ')
	return inSource && syntaxKind.in(line) || !spoke && badSource.in(line)
}
