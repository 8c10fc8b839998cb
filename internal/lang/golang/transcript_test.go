package golang

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

const sampleTranscript = "\x16=== RUN   TestA\n" +
	"unfinished line\x16--- PASS: TestA (0.00s)\n" +
	"--- PASS: TestPrintedByATest (0.00s)\n" +
	"\x16    --- SKIP: TestB/only (0.00s)\n" +
	"\x16--- PASS: TestB (0.00s)\n" +
	"\x16--- PASS: TestC/x/y (0.00s)\n" +
	"\x16--- PASS: TestC (0.00s)\n" +
	"--- FAIL: TestOfAChild (0.00s)\n" +
	"Password: --- FAIL: TestD (0.00s)\n" +
	"    --- FAIL: TestD/first (0.00s)\n" +
	"        d_test.go:9: panic: quoted by a test\n" +
	"    --- FAIL: TestD/second (0.00s)\n"

func read(chunks ...string) *transcript {
	t := &transcript{}
	for _, chunk := range chunks {
		_, _ = t.Write([]byte(chunk))
	}
	return t
}

func TestTranscript(t *testing.T) {
	got := read(sampleTranscript)
	if passed, skipped := got.results(); passed != 2 || !slices.Equal(skipped, []string{"TestB/only"}) {
		t.Errorf("%d passed and %v skipped; want TestA and TestC/x/y, and TestB/only", passed, skipped)
	}
	if first := got.firstFailure(func(top string) bool { return top == "TestD" }); first != "TestD/first" {
		t.Errorf("the first failure is %q", first)
	}
	if got.crashed || got.late {
		t.Error("a quoted panic counts as a crash")
	}
	if got := read("panic: test timed out after 1s\n"); !got.late {
		t.Error("go test's own time limit was missed")
	}
	if got := read(strings.Repeat("x", 3*longestLine), "\nfatal error: stack overflow\n"); !got.crashed {
		t.Error("a crash after a long line was missed")
	}
}

// FuzzTranscript checks that it makes no difference how a pipe cuts the output up.
func FuzzTranscript(f *testing.F) {
	for cut := 0; cut < len(sampleTranscript); cut += 13 {
		f.Add(sampleTranscript, uint(cut))
	}
	f.Fuzz(func(t *testing.T, output string, cut uint) {
		cut %= uint(len(output) + 1)
		whole, pieces := read(output), read(output[:cut], output[cut:])
		if !reflect.DeepEqual(whole, pieces) {
			t.Errorf("whole: %+v\nin pieces: %+v", whole, pieces)
		}
	})
}

func TestBinaryName(t *testing.T) {
	for path, want := range map[string]string{
		"example.com/jwt/v5": "jwt.test", "example.com/api/v1": "v1.test", "example.com/x/v10": "x.test", "v2": "v2.test", "gopkg.in/yaml.v3": "yaml.v3.test",
	} {
		if got := binaryName(path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}
