// Package report writes results for people and for programs, a file for each format.
package report

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/fatih/color"
	"golang.org/x/term"
)

// A Terminal prints results as text, to a terminal, a file or a pipe.
type Terminal struct {
	// notices is the set of those that have been printed.
	notices sync.Map
	out     io.Writer
	// interactive enables the progress bar, and colorful enables colour.
	interactive, colorful bool
	err                   error
	// most is how long each list of a sweep may be, and heldBack is set once one has been cut.
	most     int
	heldBack bool
}

// NewTerminal returns a Terminal that writes to out.
func NewTerminal(out io.Writer) *Terminal {
	file, ok := out.(*os.File)
	interactive := ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
	return &Terminal{out: out, interactive: interactive, colorful: interactive && os.Getenv("NO_COLOR") == ""}
}

// Err returns the first error in writing.
func (t *Terminal) Err() error { return t.err }

func (t *Terminal) width() int {
	if file, ok := t.out.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width
		}
	}
	return 80
}

// painted is text that has been through safe, and may contain naysay's own colour codes.
type painted string

const (
	bold   = color.Bold
	faint  = color.Faint
	red    = color.FgRed
	green  = color.FgGreen
	yellow = color.FgYellow
)

func (t *Terminal) paint(style color.Attribute, text string) painted {
	if !t.colorful {
		return painted(safe(text))
	}
	c := color.New(style)
	c.EnableColor()
	return painted(c.Sprint(safe(text)))
}

// line prints one line. Arguments of type string may come from the user, and are escaped with safe.
func (t *Terminal) line(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = safe(text)
		}
	}
	line := fmt.Sprintf(format+"\n", args...)
	// GitHub Actions runs a line that starts with "::" as a workflow command, even if it is indented.
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = strings.Replace(line, ":", `\x3a`, 1)
	}
	// It does the same for "##[" anywhere in a line.
	t.write(strings.ReplaceAll(line, "##[", `##\x5b`))
}

func (t *Terminal) write(text string) {
	if t.err == nil {
		_, t.err = io.WriteString(t.out, text)
	}
}

// quote writes a program's output.
func (t *Terminal) quote(output string) {
	for line := range strings.Lines(output) {
		t.line("  %s %s", t.paint(faint, "|"), strings.TrimRight(line, "\r\n"))
	}
}

// safe escapes control characters, invalid UTF-8 and bidirectional overrides, which could take over a
// terminal or reorder a line.
func safe(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 || unicode.IsControl(r) && r != '\t' || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			out.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		} else {
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

// brief returns code on one line of at most limit characters.
func brief(code string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(code), " "))
	if len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return string(runes)
}

// Heading starts a part of the output.
func (t *Terminal) Heading(text string) { t.line("\n%s", t.paint(faint, text)) }

func (t *Terminal) rows(label string, rows ...string) {
	for _, row := range rows {
		t.line("%s %s", t.paint(faint, fmt.Sprintf("%-9s", label)), row)
		label = ""
	}
}
