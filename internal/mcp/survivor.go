package mcp

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/naysay/naysay/internal/fix"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/report"
	"github.com/naysay/naysay/internal/review/adversary"
)

// A survivor is an uncaught mutant, with enough context to write a test for it.
type survivor struct {
	ID          string        `json:"id"`
	File        string        `json:"file"`
	Line        int           `json:"line"`
	Status      mutant.Status `json:"status" jsonschema:"survived: tests ran the edit and stayed green; unfired: no test gets there; flaky: red, but not every time"`
	Operator    string        `json:"operator"`
	Function    string        `json:"function,omitempty"`
	Guard       string        `json:"guard,omitempty" jsonschema:"the condition under which the refusal runs"`
	Original    string        `json:"original"`
	Invariant   string        `json:"invariant,omitempty"`
	Risk        int           `json:"risk" jsonschema:"from 1 to 100: how much it would matter if this check were gone"`
	RiskReasons []string      `json:"risk_reasons,omitempty"`
	Advice      string        `json:"advice" jsonschema:"why it was not caught, and what a test must do"`
	Diff        string        `json:"diff,omitempty"`
	Source      string        `json:"source" jsonschema:"the numbered lines around it"`
	Tests       []string      `json:"test_files,omitempty" jsonschema:"the nearest"`
}

// A survivor has a few lines of source, since an agent can read the file itself.
const linesAround, maxTextBytes, maxTestFiles = 3, 1 << 10, 3

func (s *server) describe(m *mutant.Mutant) survivor {
	out := survivor{
		ID: m.ID, File: m.File, Line: m.Line, Status: m.Status, Operator: m.Operator, Function: m.Function, Guard: m.Guard, Invariant: m.Invariant, Risk: m.Risk, RiskReasons: m.RiskReasons,
		Original: proc.ClipSource(m.Original, maxTextBytes/2), Advice: report.Advice(m), Source: "(the file has changed since the sweep, or lies outside this folder)",
	}
	source, _ := os.ReadFile(s.request.Resolve(m.File))
	if s.inside(m.File) != nil || !slices.Contains(s.last.Swept.Files, mutant.FileOf(m.File, source)) {
		return out
	}
	// The source has the lines around the edit, so the diff needs none.
	diff, _ := udiff.ToUnified("a/"+m.File, "b/"+m.File, string(source), []udiff.Edit{{Start: m.Start, End: m.End, New: m.Replacement}}, 0)
	out.Source, out.Diff = proc.ClipSource(fix.Around(source, linesAround, m), maxTextBytes), proc.ClipSource(diff, maxTextBytes/2)
	beside, _ := os.ReadDir(s.request.Resolve(path.Dir(m.File)))
	for _, entry := range beside {
		if adversary.LooksLikeTest(entry.Name()) || entry.IsDir() && adversary.LooksLikeTest(entry.Name()+"/") {
			out.Tests = append(out.Tests, path.Join(path.Dir(m.File), entry.Name()))
		}
	}
	stem := strings.TrimSuffix(path.Base(m.File), path.Ext(m.File))
	unrelated := func(test string) int { return map[bool]int{false: 1}[strings.Contains(path.Base(test), stem)] }
	slices.SortStableFunc(out.Tests, func(a, b string) int { return unrelated(a) - unrelated(b) })
	out.Tests = first(out.Tests, maxTestFiles)
	return out
}

func trialOf(m *mutant.Mutant, contained *mutant.Sandbox) trial {
	return trial{m.Status.For(), m.Status, report.Advice(m), m.Witness, noteOn(contained)}
}
