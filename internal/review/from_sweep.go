package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/risk"
	"github.com/naysay/naysay/internal/usage"
)

func (f file) sweep(b *Batch) error {
	var result mutant.Result
	if err := f.decode(&result); err != nil {
		return err
	}
	if result.Mutants == nil {
		return usage.Errorf(`%s has no list of "mutants", so it cannot show that any is caught or gone`, f.name).WithHint("write it again with `naysay sweep --json`")
	}
	// Each file is hashed once, however many of its mutants are uncaught.
	measured, inScope, resolutions := map[string][]byte{}, map[string]bool{}, map[string]string{}
	for _, file := range result.Files {
		path, content := f.sources(file.Path)
		if inScope[path] = true; mutant.FileOf(file.Path, content) == file {
			measured[file.Path] = content
		}
	}
	for i, m := range result.Mutants {
		if m == nil || m.ID == "" || !slices.Contains(mutant.Statuses, m.Status) {
			return usage.Errorf("%s: /mutants/%d has no id, or no known status", f.name, i).WithHint("write it again with `naysay sweep --json`")
		}
		if resolutions[m.ID] = string(m.Status); m.Witness != nil {
			resolutions[m.ID] = "caught by " + cmp.Or(m.Witness.Test, m.Witness.Suite, m.Witness.Detector)
		}
	}
	// Findings of one severity stay in the order in which they were imported.
	risk.Assess(result.Mutants)
	for _, m := range mutant.WorstFirst(result.Mutants) {
		if !m.Status.Against() {
			continue
		}
		path, _ := f.sources(m.File)
		source := measured[m.File]
		if source == nil || m.Start < 0 || m.End < m.Start || m.End > len(source) || string(source[m.Start:m.End]) != m.Original {
			source, b.unread = nil, b.unread+1
		}
		b.candidates = append(b.candidates, fromMutant(m, path, source))
	}
	b.resolution = func(known *Finding, _ *Capture) string {
		sought := slices.ContainsFunc(result.Scope.Operators, func(op mutant.Operator) bool { return op.Name == known.Operator })
		if resolutions[known.Mutant] == "" && sought && inScope[known.File] && result.Scope.Diff == nil && result.Shard == nil {
			return gone
		}
		return resolutions[known.Mutant]
	}
	return nil
}

var statusMeanings = map[mutant.Status]string{
	mutant.Survived: "tests ran the edit, and none went red",
	mutant.Unfired:  "in no test does the edit make a difference",
	mutant.Flaky:    "a test went red with the edit, but not every time",
}

// fromMutant turns an uncaught mutant into a candidate. source is the file as it was measured, or nil.
// With it the trial can be repeated, so the evidence is graded strong.
func fromMutant(m *mutant.Mutant, path string, source []byte) candidate {
	c := candidate{Claim: Claim{
		ID: digest(map[string]any{"kind": uncaughtMutant, "mutant": m.ID}), Kind: uncaughtMutant, Original: low,
		Tool: "naysay sweep", File: path, Line: m.Line, Col: m.Col, Mutant: m.ID, Operator: m.Operator,
	}, request: source != nil}
	c.Title = "no test notices " + oneLine(m.Original) + " becoming " + oneLine(m.Replacement)
	switch {
	case m.Invariant != "":
		c.Original, c.Title = high, "no test guards the invariant: "+oneLine(m.Invariant)
	case m.Lost != nil, m.Risk >= risk.High:
		c.Original = high
	case m.Risk >= risk.Medium:
		c.Original = medium
	}
	if m.IsRefusal() {
		c.Title = "no test misses " + oneLine(m.Original)
	}
	lines := []string{fmt.Sprintf("%s %s %s: %s", m.Place(), m.Operator, m.Status, statusMeanings[m.Status])}
	for _, fact := range [][2]string{{"invariant", m.Invariant}, {"function", m.Function}, {"guard", m.Guard}, {"fired by", strings.Join(m.FiredBy[:min(len(m.FiredBy), 5)], ", ")}} {
		if fact[1] != "" {
			lines = append(lines, fact[0]+": "+excerpt(fact[1]))
		}
	}
	if m.MaskedBy != nil {
		lines = append(lines, fmt.Sprintf("masked by: %s:%d:%d, which refused the same input", m.MaskedBy.File, m.MaskedBy.Line, m.MaskedBy.Col))
	}
	lines = append(lines, "original: "+excerpt(m.Original), "replacement: "+excerpt(m.Replacement), "")
	if source != nil {
		before, after := string(source), string(m.Apply(source))
		diff, _ := udiff.ToUnified("a/"+m.File, "b/"+m.File, before, udiff.Strings(before, after), contextLines) // cannot fail: udiff made the edits
		lines = append(lines, excerpt(diff))
	}
	if c.capture, c.Quote = newCapture("", "sweep", 0, strings.Join(lines, "\n")), excerpt(m.Original); blank(c.Quote) {
		c.Quote = lines[0]
	}
	return c
}
