package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestJudge(t *testing.T) {
	for _, c := range []struct {
		status   string
		outcomes []outcome
		want     verdict
	}{
		{"timeout", []outcome{red}, agree},
		{"timeout", []outcome{green, green}, disagree},
		{"unfired", []outcome{red, red}, disagree},
		{"flaky", []outcome{red, red}, disagree},
		{"flaky", []outcome{green, green}, disagree},
		{"flaky", []outcome{green, green, red}, setAside},
		{"unviable", []outcome{green}, unviable},
		{"survived", []outcome{noBuild, noBuild}, unviable},
	} {
		var answers []answer
		for _, o := range c.outcomes {
			answers = append(answers, answer{Outcome: o})
		}
		if got := judge(c.status, answers); got != c.want {
			t.Errorf("%s against %q: got %s, want %s", c.status, c.outcomes, got, c.want)
		}
	}
}

func TestReadResultRefuses(t *testing.T) {
	for content, want := range map[string]string{
		`{"format": "naysay.list/1", "mutants": [{}]}`:                        "the format is",
		`{"format": "naysay.sweep/1", "mutants": [{}]}`:                       "not marked valid",
		`{"format": "naysay.sweep/1", "invalid": {"reason": "baseline-red"}}`: "invalid: baseline-red",
		`{"format": `: "unexpected end",
	} {
		path := filepath.Join(t.TempDir(), "sweep.json")
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := readResult(path, "sweep"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", content, err, want)
		}
	}
}

func TestSampleDependsOnlyOnTheSeedAndTheEdits(t *testing.T) {
	var all []mutant
	for i := range 100 {
		all = append(all, mutant{Start: i})
	}
	first := sample(all, 10, 1)
	if len(first) != 10 || slices.Equal(first, sample(all, 10, 2)) {
		t.Errorf("want 10 mutants that depend on the seed; got %d", len(first))
	}
	slices.Reverse(all)
	slices.Reverse(first)
	if !slices.Equal(first, sample(all, 10, 1)) {
		t.Error("the order of the list changed the sample")
	}
}

func TestMemoSurvivesATornLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "memo.jsonl")
	if err := os.WriteFile(path, []byte(`{"key":"a","outcome":"red"}`+"\n"+`{"key":"b","outc`), 0o644); err != nil {
		t.Fatal(err)
	}
	m, err := readMemo(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := m.add(answer{Key: "b", Outcome: green}); err != nil {
		t.Fatal(err)
	}
	if m, err = readMemo(path); err != nil {
		t.Fatal(err)
	}
	if len(m.get("a")) != 1 || len(m.get("b")) != 1 {
		t.Errorf("want one answer each; got %v", m.answers)
	}
}
