package golang

import (
	"bytes"
	"maps"
	"slices"
	"strings"
)

// frame starts each line that package testing itself prints under -test.v=test2json.
const frame = "\x16"

// A transcript reads a test binary's output as it comes. It names and counts
// tests, and never decides whether a run was red: the exit status does.
type transcript struct {
	line []byte
	// skipped has a key for each test that passed or skipped. The value is true if it skipped.
	skipped map[string]bool
	// failed has the first tests reported as failed.
	failed []string
	// crashed is set after a panic or a fatal error, and late if go test's own time limit ran out.
	crashed, late bool
}

const (
	longestLine  = 4 << 10
	failuresKept = 1024
)

func (t *transcript) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		// A test's own unfinished line may stand before a frame.
		if at := bytes.LastIndex(piece, []byte(frame)); at >= 0 {
			t.line, piece = t.line[:0], piece[at:]
		}
		t.line = append(t.line, piece[:min(len(piece), longestLine-len(t.line))]...)
		if piece[len(piece)-1] == '\n' {
			t.read(t.line)
			t.line = t.line[:0]
		}
	}
	return len(p), nil
}

func (t *transcript) read(line []byte) {
	t.late = t.late || bytes.HasPrefix(line, []byte("panic: test timed out"))
	t.crashed = t.crashed || bytes.HasPrefix(line, []byte("panic: ")) || bytes.HasPrefix(line, []byte("fatal error: "))
	line, framed := bytes.CutPrefix(line, []byte(frame))
	report, ok := bytes.CutPrefix(bytes.TrimSpace(line), []byte("--- "))
	if _, rest, found := bytes.Cut(line, []byte("--- FAIL: ")); !ok && found {
		report, ok = append([]byte("FAIL: "), rest...), true // it follows a prompt, or other output with no line end
	}
	if !ok {
		return
	}
	result, rest, _ := strings.Cut(string(report), ": ")
	name, _, _ := strings.Cut(rest, " ")
	switch {
	case result == "FAIL" && len(t.failed) < failuresKept:
		t.failed = append(t.failed, name)
	case framed && (result == "PASS" || result == "SKIP"):
		if t.skipped == nil {
			t.skipped = map[string]bool{}
		}
		t.skipped[name] = result == "SKIP"
	}
}

// results counts the passed tests, and lists the skipped ones. Only tests without subtests count, since a
// parent passes even if all of its subtests skip.
func (t *transcript) results() (passed int, skipped []string) {
	parents := map[string]bool{}
	for name := range t.skipped {
		for at := strings.LastIndex(name, "/"); at >= 0; at = strings.LastIndex(name, "/") {
			name = name[:at]
			parents[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(t.skipped)) {
		switch {
		case parents[name]:
		case t.skipped[name]:
			skipped = append(skipped, name)
		default:
			passed++
		}
	}
	return passed, skipped
}

// firstFailure returns the first failed test that isTest accepts, down to its subtest.
func (t *transcript) firstFailure(isTest func(top string) bool) (first string) {
	for _, name := range t.failed {
		top, _, _ := strings.Cut(name, "/")
		if first == "" && isTest(top) || first != "" && strings.HasPrefix(name, first+"/") {
			first = name
		}
	}
	return first
}
