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

// traces reads a stream's lines for what a runtime prints when a program dies.
// Python, Node and Java then exit with status 1, as does "go run".
type traces struct {
	stderr bool
	// crash is final: wrappers and exit handlers print after a trace.
	crash string
	// spoke is set by any line that is not blank.
	spoke bool

	// latest is the last line that is not blank.
	latest string

	python   traceback
	previous string
	panicked bool
}

// A sign is a kind of line. Few lines have its word, which spares the rest the
// regular expression.
type sign struct {
	word string
	line *regexp.Regexp
}

func newSign(word, line string) sign { return sign{word, regexp.MustCompile(line)} }

func (s sign) in(line string) bool { return strings.Contains(line, s.word) && s.line.MatchString(line) }

var (
	thread     = newSign("Exception in thread", `Exception in thread (".*" \S|\S.*:$)`) // Java's, Python's
	rustPanic  = newSign("panicked at", `thread '.*' (\(\d+\) )?panicked at `)
	goroutine  = newSign("goroutine ", `^goroutine \d+ .*\[.*\]:$`)
	nodeFooter = newSign("Node.js v", `^Node\.js v\d+\.\d+\.\d+\S*$`)
	pythonMain = newSign("module", `(?i)^(\S*|/.*/)(python|pypy)[\d.t]*: (No module named |Error while finding module specification)`)
	javaMain   = newSign("main class", `^Error: Could not find or load main class `)
)

func (t *traces) read(line string) {
	if t.crash == "" {
		t.crash = t.shows(line)
	}
	t.previous, t.latest = line, cmp.Or(line, t.latest)
	t.spoke = t.spoke || line != ""
}

func (t *traces) shows(line string) string {
	t.panicked = t.panicked || strings.Contains(line, "panic: ") || strings.Contains(line, "fatal error: ")
	switch {
	case t.python.fatal(line, t.previous),
		t.stderr && t.python.syntaxError(line, t.spoke),
		t.panicked && goroutine.in(line),
		t.spoke && t.previous == "" && nodeFooter.in(line),
		thread.in(line),
		rustPanic.in(line):
		return uncaught
	case pythonMain.in(line), javaMain.in(line):
		return noModule
	}
	return ""
}
