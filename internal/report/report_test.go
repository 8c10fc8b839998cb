package report

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/naysay/naysay/internal/mutant"
)

// resultWith has a mutant of every status, and puts text in every field that a user controls.
func resultWith(text string) *mutant.Result {
	r := &mutant.Result{
		Valid: true, Score: &mutant.Score{Caught: 1999, Scored: 2000},
		Gate:       &mutant.Gate{MinScore: 1, Floors: []mutant.Floor{{Path: text, MinScore: 1, Passed: true}}},
		Scope:      mutant.Scope{Skip: text, Lock: &mutant.Lock{Shrank: []string{text}}},
		Tests:      &mutant.Tests{SkippedNames: strings.Split(strings.Repeat(text+"|", 11)+"last", "|")},
		Controls:   []mutant.Control{{Name: "baseline", Detail: text}},
		Exclusions: []mutant.Exclusion{{Source: text, Reason: text}},
	}
	for _, operator := range []string{"refusal.return", mutant.PassOperator} {
		for _, status := range mutant.Statuses {
			r.Mutants = append(r.Mutants, &mutant.Mutant{
				ID: operator + string(status), File: text, Line: 1, Col: 1, Original: text, Replacement: text + "!", Guard: text, Operator: operator,
				Verdict: mutant.Verdict{
					Status: status, Reason: text, FiredBy: []string{text, "B", "C", "D", "E"}, FiredByCount: 9, MaskedBy: &mutant.Ref{File: text},
					Witness: &mutant.Witness{Test: text, Kind: mutant.Crash},
				},
			})
		}
	}
	return r
}

func TestUsersTextStaysText(t *testing.T) {
	const hostile = "\x1b[2J\r\u202e\x9b\n::error::x"
	var out bytes.Buffer
	terminal, r := NewTerminal(&out), resultWith(hostile)
	terminal.Sweep(r, true)
	terminal.List(r)
	terminal.Show(r.Mutants[0], []byte("a\n"), hostile)
	terminal.Invalid("score", &mutant.Invalid{Detail: hostile, Hint: hostile, Output: hostile})
	if !strings.Contains(out.String(), `\x1b[2J\r\u202e\x9b\n`) {
		t.Errorf("the text is lost:\n%s", &out)
	}
	for line := range strings.Lines(out.String()) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") || strings.ContainsFunc(line, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
			t.Errorf("the line %q is not plain text", line)
		}
	}
}

func TestSweep(t *testing.T) {
	var out bytes.Buffer
	NewTerminal(&out).Sweep(resultWith("x"), true)
	for _, want := range []string{
		"x, B, C and 6 more fired it and none noticed: masked by x:0:0\n",
		"the code crashed in x, but not every time",
		"Left out of the score because they do not build\n",
		"2 caught (0 by an assertion, 2 by a crash), 2 timeout, 2 survived, 2 unfired, 2 flaky, 2 excluded, 2 unviable\n",
		"and 2 more\n",
		"x: no mutant of this sweep is there\n",
		"1999/2000 caught (99.9%), below the minimum of 100%; not counting 2 excluded and 2 unviable\n",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in\n%s", want, &out)
		}
	}
}

func TestAStoppedSweepAddsNothingUp(t *testing.T) {
	r := resultWith("x")
	r.Valid, r.Score, r.Gate, r.Mutants[0].Status = false, nil, nil, ""
	var out bytes.Buffer
	NewTerminal(&out).Sweep(r, true)
	if text := out.String(); !strings.Contains(text, "survived") || !strings.Contains(text, "1 mutant still to judge") || strings.Contains(text, "%") {
		t.Errorf("got\n%s", text)
	}
}

func TestProgress(t *testing.T) {
	for interactive, want := range map[bool]string{
		true:  "\r\x1b[K[........................] building once, 2s\r\x1b[K[######..................] running trials: 25%, about 30s left; 3 of 40 judged",
		false: "naysay: building once, 2s\nnaysay: running trials: 25%, about 30s left; 3 of 40 judged\n",
	} {
		var out bytes.Buffer
		p := &Progress{terminal: &Terminal{out: &out, interactive: interactive}}
		p.Phase("build")
		p.draw(p.since.Add(2 * time.Second))
		p.Phase("trials")
		p.Advance(0.25, 3, 40)
		p.draw(p.since.Add(10 * time.Second))
		if out.String() != want {
			t.Errorf("got %q, want %q", &out, want)
		}
	}
}

func TestColourNeedsATerminal(t *testing.T) {
	if got := (&Terminal{colorful: true}).paint(red, "no"); got != "\x1b[31mno\x1b[0m" {
		t.Errorf("on a terminal: %q", got)
	}
	if got := NewTerminal(&bytes.Buffer{}).paint(red, "no"); got != "no" {
		t.Errorf("in a pipe: %q", got)
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestAFailedWriteIsKept(t *testing.T) {
	terminal := NewTerminal(fullDisk{})
	if terminal.Sweep(resultWith("x"), true); !errors.Is(terminal.Err(), errFull) {
		t.Errorf("got %v", terminal.Err())
	}
}

func TestOneGapIsShownOnce(t *testing.T) {
	at := func(line int, operator, original, replacement string, status mutant.Status) *mutant.Mutant {
		return &mutant.Mutant{
			ID: "id", File: "a.go", Line: line, Col: 2, CheckLine: 7, Operator: operator, Original: original, Replacement: replacement,
			Verdict: mutant.Verdict{Status: status}, Risk: map[bool]int{true: 30, false: 8}[line == 8], RiskReasons: []string{"its kind"},
		}
	}
	var out bytes.Buffer
	NewTerminal(&out).Sweep(&mutant.Result{Mutants: []*mutant.Mutant{
		at(7, "compare.boundary", "n > max", "n >= max", mutant.Unfired),
		at(7, "logic.force", "n > max", "n > max && false", mutant.Survived),
		at(8, "refusal.return", "return ErrLarge", "", mutant.Unfired),
	}}, true)
	const want = `  a.go:8:2  unfired   refusal.return  id
      return ErrLarge
    no test makes this check fail: add one that does
    risk 30: its kind
    also a.go:7:2  survived  logic.force  id  n > max  →  n > max && false
    also a.go:7:2  unfired   compare.boundary  id  n > max  →  n >= max
`
	if !strings.HasPrefix(out.String(), want) {
		t.Errorf("got\n%s", &out)
	}
}
