package review

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/naysay/naysay/internal/forge"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/usage"
)

// The kinds of finding that naysay's own results give.
const uncaughtMutant, forgery, counterexample = "uncaught_mutant", "forgery", "counterexample"

// gone is the fate of a finding that its tool looked for again, and did not find.
const gone = "gone"

// contextLines are shown on each side of a place in the source.
const contextLines = 12

// mostExcerptBytes bounds each part of a capture that naysay makes.
const mostExcerptBytes = 16 << 10

func excerpt(text string) string { return proc.Clip(text, mostExcerptBytes/2) }

func oneLine(text string) string {
	return fmt.Sprintf("%.120s", strings.Join(strings.Fields(text), " "))
}

func (f file) sweep(b *Batch) error {
	var result mutant.Result
	if err := f.decode(&result); err != nil {
		return err
	}
	measured, inScope, fates := map[string]string{}, map[string]bool{}, map[string]string{}
	for _, source := range result.Files {
		path, _ := f.sources(source.Path)
		measured[source.Path], inScope[path] = source.SHA256, true
	}
	for i, m := range result.Mutants {
		if m == nil || m.ID == "" || !slices.Contains(mutant.Statuses, m.Status) {
			return usage.Errorf("%s: /mutants/%d has no id, or no known status", f.name, i)
		}
		if fates[m.ID] = string(m.Status); m.Witness != nil {
			fates[m.ID] = "caught by " + cmp.Or(m.Witness.Test, m.Witness.Suite, m.Witness.Detector)
		}
		if !m.Status.Against() {
			continue
		}
		path, source := f.sources(m.File)
		same := fmt.Sprintf("%x", sha256.Sum256(source)) == measured[m.File] && 0 <= m.Start && m.Start <= m.End && m.End <= len(source)
		if !same || string(source[m.Start:m.End]) != m.Original {
			source, b.unread = nil, b.unread+1
		}
		b.candidates = append(b.candidates, fromMutant(m, path, source))
	}
	b.fate = func(known *Finding, _ *Capture) string {
		sought := slices.ContainsFunc(result.Scope.Operators, func(op mutant.Operator) bool { return op.Name == known.Operator })
		if fates[known.Mutant] == "" && sought && inScope[known.File] && result.Scope.Diff == nil {
			return gone
		}
		return fates[known.Mutant]
	}
	return nil
}

var statusMeanings = map[mutant.Status]string{
	mutant.Survived: "tests ran the edit, and none went red",
	mutant.Unfired:  "in no test does the edit make a difference",
	mutant.Flaky:    "a test went red with the edit, but not every time",
}

// fromMutant takes the file that was measured, or nil. With it the trial can be run again, and the evidence is strong.
func fromMutant(m *mutant.Mutant, path string, source []byte) candidate {
	c := candidate{Claim: Claim{
		ID: digest(map[string]any{"kind": uncaughtMutant, "mutant": m.ID}), Kind: uncaughtMutant, Original: low,
		Tool: "naysay sweep", File: path, Line: m.Line, Col: m.Col, Mutant: m.ID, Operator: m.Operator,
	}, request: source != nil}
	c.Title = "no test notices " + oneLine(m.Original) + " becoming " + oneLine(m.Replacement)
	switch {
	case m.Invariant != "":
		c.Original, c.Title = high, "no test guards the invariant: "+oneLine(m.Invariant)
	case m.Lost != nil, mutant.Family(m.Operator) == "auth":
		c.Original = high
	case m.IsRefusal() && m.Operator != mutant.PassOperator:
		c.Original = medium
	}
	if m.IsRefusal() {
		c.Title = "no test misses " + oneLine(m.Original)
	}
	lines := []string{fmt.Sprintf("%s %s %s: %s", m.Place(), m.Operator, m.Status, statusMeanings[m.Status])}
	for _, fact := range [][2]string{{"invariant", m.Invariant}, {"function", m.Function}, {"guard", m.Guard}, {"fired by", strings.Join(m.FiredBy, ", ")}} {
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
		diff, _ := udiff.ToUnified("a/"+m.File, "b/"+m.File, before, udiff.Strings(before, after), contextLines) // the edits are its own
		lines = append(lines, excerpt(diff))
	}
	if c.capture, c.Quote = newCapture("", "sweep", 0, strings.Join(lines, "\n")), excerpt(m.Original); blank(c.Quote) {
		c.Quote = lines[0]
	}
	return c
}

func (f file) forge(b *Batch) error {
	var result forge.Result
	if err := f.decode(&result); err != nil {
		return err
	}
	tool, inputs := "naysay forge --", map[string]bool{}
	for _, arg := range result.Command {
		tool += " " + path.Clean(arg)
	}
	for _, input := range result.Inputs {
		file, _ := f.sources(path.Clean(cmp.Or(input, &forge.Input{}).Path))
		inputs[file] = true
	}
	b.fate = func(known *Finding, _ *Capture) string { return when(known.Tool == tool && inputs[known.File], gone) }
	for i, found := range result.Forgeries {
		if found.ID == "" || len(found.Edits) == 0 {
			return usage.Errorf("%s: /forgeries/%d has no id, or no edits", f.name, i)
		}
		var edits []string
		for _, edit := range found.Edits {
			edits = append(edits, strings.TrimSuffix(edit.File+"#"+edit.Pointer, "#")+": "+edit.What)
		}
		quote := excerpt(strings.Join(edits, "\n"))
		input, _ := f.sources(path.Clean(found.Input))
		id := b.distinct(map[string]any{"kind": forgery, "edits": strings.Join(edits, "\n"), "input": input, "tool": tool})
		body := fmt.Sprintf("command: %s\ninput: %s\nclasses: %s\nThe command accepted the input, twice, after these edits:\n%s\nIt printed:\n%s",
			strings.Join(result.Command, " "), found.Input, strings.Join(found.Classes, ", "), quote, excerpt(found.Output))
		b.candidates = append(b.candidates, candidate{capture: newCapture("", "forge", 0, body), request: len(result.Command) > 0, Claim: Claim{
			ID: id, Tool: tool, Kind: forgery, Title: "accepted although " + oneLine(strings.Join(edits, "; ")), Quote: quote, Original: high, File: input,
		}})
	}
	return nil
}

// proof takes the verifier's counterexample. Those of the controls are meant to be there.
func (f file) proof(b *Batch) error {
	var certificate struct {
		Theorem        string         `json:"theorem"`
		Proved         bool           `json:"proved"`
		Wrong          uint64         `json:"accepted_dishonest"`
		Counterexample jsontext.Value `json:"counterexample"`
	}
	if err := f.decode(&certificate); err != nil {
		return err
	}
	tool := "naysay prove: " + certificate.Theorem
	if certificate.Proved {
		b.fate = func(known *Finding, _ *Capture) string { return when(known.Tool == tool, "proved") }
		return nil
	}
	if certificate.Counterexample.Compact() != nil {
		return usage.Errorf("%s is neither proved, nor has it a counterexample", f.name)
	}
	state := excerpt(string(certificate.Counterexample))
	body := fmt.Sprintf("theorem: %s\nThe verifier accepts %d dishonest states. The smallest is:\n%s\n", certificate.Theorem, certificate.Wrong, state)
	b.candidates = []candidate{{capture: newCapture("", "prove", 0, body), request: true, Claim: Claim{
		ID:   digest(map[string]any{"kind": counterexample, "theorem": certificate.Theorem, "state": string(certificate.Counterexample)}),
		Tool: tool, Kind: counterexample, Title: "a dishonest state is accepted: " + oneLine(state), Quote: state, Original: high,
	}}}
	return nil
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
