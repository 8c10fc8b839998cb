package golang

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
)

// A failureLog reads the output of -test.v=test2json, and keeps every test that failed or did not finish,
// with what it printed. `naysay clocks` needs them all. A sweep needs only the first, and uses a
// transcript.
type failureLog struct {
	line []byte
	// open has the top-level tests that have started, and neither passed nor been skipped.
	open    map[string]*openTest
	current *openTest
	// ended is set once package testing has printed its final PASS or FAIL.
	ended bool
}

type openTest struct {
	failed, paused bool
	subtests       []string
	output         proc.Capture
}

func newFailureLog() *failureLog { return &failureLog{open: map[string]*openTest{}} }

func (r *failureLog) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		if at := bytes.LastIndex(piece, []byte(frame)); at >= 0 {
			r.print(append(r.line, piece[:at]...))
			r.line, piece = r.line[:0], piece[at:]
		}
		r.line = append(r.line, piece...)
		if piece[len(piece)-1] == '\n' || len(r.line) > longestLine {
			r.read(r.line)
			r.line = r.line[:0]
		}
	}
	return len(p), nil
}

func (r *failureLog) print(text []byte) {
	if r.current != nil {
		_, _ = r.current.output.Write(text)
	}
}

func (r *failureLog) read(line []byte) {
	report, framed := bytes.CutPrefix(line, []byte(frame))
	if !framed {
		r.print(line)
		return
	}
	words := strings.Fields(string(report))
	if len(words) < 3 {
		r.ended = r.ended || len(words) == 1 && (words[0] == "PASS" || words[0] == "FAIL")
		return
	}
	event, name := words[1], words[2]
	top, _, sub := strings.Cut(name, "/")
	// With -count, a later round must not hide a failure.
	if event == "RUN" && r.open[top] == nil {
		r.open[top] = &openTest{output: proc.Capture{Keep: lang.WitnessKept}}
	}
	test := r.open[top]
	if r.current = test; test == nil {
		return
	}
	switch {
	case event == "FAIL:":
		if test.failed = true; sub {
			test.subtests = append(test.subtests, name)
		}
	case sub:
	case event == "PAUSE" || event == "CONT":
		test.paused = event == "PAUSE"
	case (event == "PASS:" || event == "SKIP:") && !test.failed:
		delete(r.open, top)
	}
}

// failures returns the tests that failed, and those that were still running when the process ended. ending
// says how it ended.
func (r *failureLog) failures(ending string) (all []trial.Failure) {
	// A test that panics is reported as failed. Any that were running in parallel with it are then not to
	// blame.
	blamed := !r.ended && r.current != nil && r.current.failed && strings.Contains(r.current.output.String(), "panic: ")
	for _, name := range slices.Sorted(maps.Keys(r.open)) {
		test := r.open[name]
		output := test.output.String()
		if !test.failed {
			if test.paused || blamed || r.ended {
				continue
			}
			output += ending
		}
		all = append(all, trial.Failure{Test: name, Subtests: test.subtests, Output: strings.TrimRight(output, "\n")})
	}
	return all
}
