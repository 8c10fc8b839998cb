package detector

import "strings"

// A traceback recognises Python tracebacks in a stream, to tell an uncaught exception from one that the
// verifier caught and printed.
//
// The first frame of a traceback is where the exception stopped, and an uncaught one goes all the way up
// to the main module. An exception that the main module itself caught looks the same; only the interpreter
// knows the difference (see Setting.Handled). The lines after a traceback are a poor guide, since an
// exception's message may have many lines.
type traceback struct {
	part part
	// fromMain is set once a traceback has started in the main module.
	fromMain bool
	// inSource is set while reading the report of a syntax error, which has no traceback header.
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
	topFrame = newLinePattern("File ", `^[ |]*File ".*", line \d+, in (<module>|_run_module_as_main)$`)
	// Unlike a frame, the location of a syntax error names no function.
	sourcePlace = newLinePattern("File ", `^  File ".*", line \d+$`)
	syntaxKind  = newLinePattern("Error: ", `^(Sorry: )?(Syntax|Indentation|Tab)Error: `)
	badSource   = newLinePattern("SyntaxError: ", `^SyntaxError: (Non-UTF-8 code|encoding problem|source code .*null bytes)`)
)

// fatal reads a line, and reports whether it shows an exception that was surely uncaught.
func (t *traceback) fatal(line, previous string) bool {
	switch {
	case strings.Contains(line, tracebackWords+" ─"):
		// Rich and Typer print a boxed traceback that omits frames, so the first frame cannot be checked.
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

// syntaxError reads a line, and reports whether it ends Python's report that the main module does not
// compile. Such a report has no traceback.
func (t *traceback) syntaxError(line string, printed bool) bool {
	inSource := t.inSource
	t.inSource = t.part == outside && sourcePlace.in(line) || inSource && (line == "" || line[0] == ' ')
	return inSource && syntaxKind.in(line) || !printed && badSource.in(line)
}
