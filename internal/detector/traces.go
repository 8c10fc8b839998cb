package detector

import (
	"cmp"
	"regexp"
	"strings"
)

// The crashes that only a verifier's output shows.
const (
	uncaught = "an uncaught exception"
	noModule = "its main module was not found"
)

// traces scans a stream for the stack trace that a runtime prints when a program crashes. The exit status
// is not enough: Python, Node, Java and "go run" all exit with 1, just like a refusal.
type traces struct {
	stderr bool
	// crash describes the first crash seen. Later lines do not clear it, since wrappers and exit handlers
	// print after a trace.
	crash string
	// printed is set once a line that is not blank has been read.
	printed bool

	// latest is the last line that is not blank.
	latest string

	python   traceback
	previous string
	panicked bool
}

// A linePattern matches one kind of line. word is a cheap first test, which spares most lines the regular
// expression.
type linePattern struct {
	word string
	line *regexp.Regexp
}

func newLinePattern(word, line string) linePattern {
	return linePattern{word, regexp.MustCompile(line)}
}

func (s linePattern) in(line string) bool {
	return strings.Contains(line, s.word) && s.line.MatchString(line)
}

var (
	thread     = newLinePattern("Exception in thread", `Exception in thread (".*" \S|\S.*:$)`) // Java's, Python's
	rustPanic  = newLinePattern("panicked at", `thread '.*' (\(\d+\) )?panicked at `)
	goroutine  = newLinePattern("goroutine ", `^goroutine \d+ .*\[.*\]:$`)
	nodeFooter = newLinePattern("Node.js v", `^Node\.js v\d+\.\d+\.\d+\S*$`)
	pythonMain = newLinePattern("module", `(?i)^(\S*|/.*/)(python|pypy)[\d.t]*: (No module named |Error while finding module specification)`)
	javaMain   = newLinePattern("main class", `^Error: Could not find or load main class `)
)

func (t *traces) read(line string) {
	if t.crash == "" {
		t.crash = t.shows(line)
	}
	t.previous, t.latest = line, cmp.Or(line, t.latest)
	t.printed = t.printed || line != ""
}

func (t *traces) shows(line string) string {
	t.panicked = t.panicked || strings.Contains(line, "panic: ") || strings.Contains(line, "fatal error: ")
	switch {
	case t.python.fatal(line, t.previous),
		t.stderr && t.python.syntaxError(line, t.printed),
		t.panicked && goroutine.in(line),
		t.printed && t.previous == "" && nodeFooter.in(line),
		thread.in(line),
		rustPanic.in(line):
		return uncaught
	case pythonMain.in(line), javaMain.in(line):
		return noModule
	}
	return ""
}
