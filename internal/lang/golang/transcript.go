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
	// skipped has every test that ended well, and says whether it skipped itself.
	skipped map[string]bool
	// failed has the first tests reported as failed.
	failed []string
	// crashed is set if the runtime stopped the process, and late if go test's own time limit did.
	crashed, late bool
}

const (
	longestLine  = 4 << 10
	failuresKept = 64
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
	fate, rest, _ := strings.Cut(string(report), ": ")
	name, _, _ := strings.Cut(rest, " ")
	switch {
	case fate == "FAIL" && len(t.failed) < failuresKept:
		t.failed = append(t.failed, name)
	case framed && (fate == "PASS" || fate == "SKIP"):
		if t.skipped == nil {
			t.skipped = map[string]bool{}
		}
		t.skipped[name] = fate == "SKIP"
	}
}

// results counts the tests that have no subtests, so that a parent whose
// subtests all skipped has not passed.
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
