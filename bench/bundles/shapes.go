//go:build linux || darwin

package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// A shape is one kind of evidence. Every second row of it is a success.
type shape struct {
	name, file           string
	open, between, close string
	row                  func(i int, random *rand.Rand) string
	// results returns that part of the manifest, and the other files.
	results func(rows int) (string, map[string]string)
}

func rowResults(rows int) (string, map[string]string) {
	return fmt.Sprintf(`{"summary": {"rows": {"rate": 0.5}}, "checks": [{"profile": "rows-aggregate-v1", "artifact": "rows.json",
		"recompute": {"rate": {"op": "rate_true", "field": "passed"}, "n": {"op": "count"}, "best": {"op": "max", "field": "score"}},
		"expect": {"rate": 0.5, "n": %d}}]}`, rows), nil
}

func caseRow(words int) func(int, *rand.Rand) string {
	return func(i int, random *rand.Rand) string {
		var answer strings.Builder
		for range words {
			fmt.Fprintf(&answer, "%x ", random.IntN(4096))
		}
		return fmt.Sprintf(`{"id": "case-%d", "passed": %t, "score": %.4f, "answer": "%s"}`, i, i%2 == 0, random.Float64(), &answer)
	}
}

var shapes = []shape{
	{"short rows", "rows.json", "[", ",\n", "]", caseRow(1), rowResults},
	{"2 kB rows", "rows.json", "[", ",\n", "]", caseRow(500), rowResults},
	{"JSON Lines", "raw.jsonl", "", "\n", "\n",
		func(i int, _ *rand.Rand) string {
			return fmt.Sprintf(`{"suite": "s", "member": "m", "i": %d, "defective_failed": %t, "clean_passed": true, "detected": %[2]t}`, i, i%2 == 0)
		},
		func(rows int) (string, map[string]string) {
			return `{"summary": {"board": {"board_detection_rate": 0.5}}, "checks": [{"profile": "fleet-board-v1", "aggregate": "board.json", "raw": "raw.jsonl"}]}`,
				map[string]string{"board.json": fmt.Sprintf(`{"fleet_commit": "c", "rows": [{"suite": "s", "member": "m", "n": %d, "detected": %d,
					"false_alarms": 0, "detection_rate": 0.5, "false_alarm_rate": 0}]}`, rows, rows/2)}
		}},
}

// write makes a bundle of about so many bytes. It streams, since a child's peak memory starts at its parent's.
func (s shape) write(dir string, size int) (rows int, err error) {
	if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
		return 0, err
	}
	file, err := os.Create(filepath.Join(dir, s.file))
	if err != nil {
		return 0, err
	}
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	for before := s.open; size > 0 || rows%2 == 1; rows, before = rows+1, s.between {
		n, _ := out.WriteString(before + s.row(rows, random)) // Flush reports a failure
		size -= max(n, 1)
	}
	_, _ = out.WriteString(s.close)
	err = errors.Join(out.Flush(), file.Close())
	results, others := s.results(rows)
	for name, text := range others {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	var pins []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		sum, failure := digest(filepath.Join(dir, entry.Name()))
		pins, err = append(pins, fmt.Sprintf(`{"path": %q, "sha256": %q}`, entry.Name(), sum)), errors.Join(err, failure)
	}
	return rows, errors.Join(err, os.WriteFile(filepath.Join(dir, "vac.json"), fmt.Appendf(nil, `{"vac_version": "0.2",
		"claim": {"capability": "none", "scope": "none", "limitations": ["it is made up"]}, "subject": {"kind": "agent", "id": "none", "version": {"v": "0"}},
		"protocol": {"issuer": "bench", "issuer_commit": "c", "task": "none", "grading": "none", "control_policy": "none", "hashes": {"h": "h"}},
		"evidence": [%s], "results": %s, "replay": {"issuer_commit": "c", "commands": ["true"], "expected": "none"}}`, strings.Join(pins, ", "), results), 0o600))
}
