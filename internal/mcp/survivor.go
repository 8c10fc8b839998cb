package mcp

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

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
	Tests       []string      `json:"test_files,omitempty" jsonschema:"those beside the file"`
}

const linesAround, maxTextBytes = 15, 4 << 10

func (s *server) describe(m *mutant.Mutant, measured []mutant.File) survivor {
	out := survivor{
		ID: m.ID, File: m.File, Line: m.Line, Status: m.Status, Operator: m.Operator, Function: m.Function, Guard: m.Guard, Invariant: m.Invariant, Risk: m.Risk, RiskReasons: m.RiskReasons,
		Original: proc.ClipSource(m.Original, maxTextBytes/2), Advice: report.Advice(m), Source: "(the file has changed since the sweep, or lies outside this folder)",
	}
	source, _ := os.ReadFile(s.request.Resolve(m.File))
	if s.inside(m.File) != nil || !slices.Contains(measured, mutant.FileOf(m.File, source)) {
		return out
	}
	var around strings.Builder
	for i, line := range slices.Collect(strings.Lines(string(source))) {
		if m.Line-linesAround <= i+1 && i+1 <= m.LastLine()+linesAround {
			fmt.Fprintf(&around, "%d\t%s", i+1, line)
		}
	}
	out.Source, out.Diff = proc.ClipSource(around.String(), maxTextBytes), proc.ClipSource(report.Diff(m, source), maxTextBytes/2)
	beside, _ := os.ReadDir(s.request.Resolve(path.Dir(m.File)))
	for _, entry := range beside {
		if len(out.Tests) < maxListed && (adversary.LooksLikeTest(entry.Name()) || entry.IsDir() && adversary.LooksLikeTest(entry.Name()+"/")) {
			out.Tests = append(out.Tests, path.Join(path.Dir(m.File), entry.Name()))
		}
	}
	return out
}

func trialOf(m *mutant.Mutant, contained *mutant.Sandbox) trial {
	return trial{m.Status.For(), m.Status, report.Advice(m), m.Witness, noteOn(contained)}
}
