package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"sync"
)

// An outcome is what a plain run of the tests makes of an edit.
type outcome string

const (
	green   outcome = "green"
	red     outcome = "red"
	noBuild outcome = "does not build"
)

// An answer is one run of the tests with one mutant.
type answer struct {
	Key     string  `json:"key"`
	Outcome outcome `json:"outcome"`
	Stopped string  `json:"stopped,omitempty"` // the limit that made it red
	Seconds float64 `json:"seconds"`
	Output  string  `json:"output,omitempty"`
}

// A memo is a file of answers, one a line, written as they come so that an
// interrupted run resumes. A key's first answer is followed by its repeats.
type memo struct {
	mu      sync.Mutex
	path    string
	answers map[string][]answer
}

func readMemo(path string) (*memo, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	m := &memo{path: path, answers: map[string][]answer{}}
	for line := range bytes.Lines(data) {
		var a answer
		// A damaged line only costs a run.
		if json.Unmarshal(line, &a) == nil && slices.Contains([]outcome{green, red, noBuild}, a.Outcome) {
			m.answers[a.Key] = append(m.answers[a.Key], a)
		}
	}
	return m, nil
}

func (m *memo) get(key string) []answer {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.answers[key])
}

func (m *memo) add(a answer) error {
	line, err := json.Marshal(a)
	if err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.answers[a.Key] = append(m.answers[a.Key], a)
	f, err := os.OpenFile(m.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	// The newline comes first, to end a line that a crash cut short.
	_, err = f.Write(append([]byte("\n"), line...))
	return errors.Join(err, f.Close())
}
