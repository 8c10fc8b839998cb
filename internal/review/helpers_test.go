package review

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/review/llm"
)

type fataler interface {
	Helper()
	Fatal(...any)
}

func must(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func failsWith(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func opened(t fataler, root string) *Ledger {
	t.Helper()
	l, err := Open(root, ".")
	must(t, err)
	return l
}

func (l *Ledger) path() string { return filepath.Join(l.dir, ledgerFile) }

func (l *Ledger) text() string {
	text, _ := os.ReadFile(l.path())
	return string(text)
}

// state is all that a user sees of the findings.
func (l *Ledger) state() string {
	findings, groups := l.Consolidated()
	text, _ := json.Marshal([]any{findings, groups})
	return string(text)
}

func noSources(path string) (string, []byte) { return path, nil }

func imported(t fataler, l *Ledger, text string, sources Sources) Imported {
	t.Helper()
	batch, err := ReadBatch("in.json", []byte(text), sources)
	must(t, err)
	done, err := l.Import(batch)
	must(t, err)
	return done
}

const proof = "the header is wide open"

// A seen is a test finding with its own capture.
type seen struct {
	host, title string
	severity    Severity
	request     bool
}

func capturesOf(all ...seen) string {
	var captures, findings []any
	for i, s := range all {
		captures = append(captures, map[string]any{"action_id": "probe -> https://" + s.host + ":443/", "status": 200, "body": fmt.Sprintf("%s\nonly in capture number %d", proof, i)})
		findings = append(findings, map[string]any{"capture_index": i, "kind": "Header", "title": s.title, "severity": s.severity, "quote": proof, "request_recorded": s.request})
	}
	text, _ := json.Marshal(map[string]any{"run_id": "run", "captures": captures, "findings": findings})
	return string(text)
}

func ledgerOf(t *testing.T, all ...seen) *Ledger {
	l := opened(t, t.TempDir())
	imported(t, l, capturesOf(all...), noSources)
	return l
}

func single(t *testing.T, severity Severity, request bool) (*Ledger, *Finding) {
	l := ledgerOf(t, seen{"a.example", "open", severity, request})
	return l, l.findings[0]
}

// A model is a fake Verifier whose replies come from a function.
type model func(packet string) (string, error)

func (model) Name() string { return "model" }

func (m model) Ask(_ context.Context, q llm.Question) ([]byte, error) {
	text, err := m(string(q.Packet))
	return []byte(text), err
}

type quiet struct{}

func (quiet) Phase(string)              {}
func (quiet) Advance(float64, int, int) {}

// says gives one finding a reply, and returns the refusal as an error.
func says(l *Ledger, f *Finding, reply string) error {
	round, err := l.Run(context.Background(), model(func(string) (string, error) { return reply, nil }), []*Finding{f}, true, quiet{})
	if len(round.Refused) > 0 {
		return &round.Refused[0]
	}
	if err == nil && len(round.Applied) == 0 {
		return errors.New("it was not sent")
	}
	return err
}

func verdict(word string) string { return `{"verdict":"` + word + `","reason":"because"}` }

func adjust(to Severity, quote string) string {
	return fmt.Sprintf(`{"verdict":"adjust_severity","reason":"because","severity":%q,"quote":%q}`, to, quote)
}
