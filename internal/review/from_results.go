package review

import (
	"cmp"
	"crypto/sha256"
	"fmt"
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
	measured := map[string]string{}
	for _, source := range result.Files {
		measured[source.Path] = source.SHA256
	}
	for i, m := range result.Mutants {
		if m == nil || m.ID == "" || !slices.Contains(mutant.Statuses, m.Status) {
			return usage.Errorf("%s: /mutants/%d has no id, or no known status", f.name, i)
		}
		x := fix{FindingID: digest(map[string]any{"kind": uncaughtMutant, "mutant": m.ID})}
		if m.Status.Against() {
			_, source := f.sources(m.File)
			same := fmt.Sprintf("%x", sha256.Sum256(source)) == measured[m.File] && 0 <= m.Start && m.Start <= m.End && m.End <= len(source)
			if !same || string(source[m.Start:m.End]) != m.Original {
				source = nil
			}
			b.candidates = append(b.candidates, fromMutant(x.FindingID, m, source))
		} else if x.How = string(m.Status); m.Witness != nil {
			x.How = "caught by " + cmp.Or(m.Witness.Test, m.Witness.Suite, m.Witness.Detector)
		}
		b.fixes = append(b.fixes, x)
	}
	return nil
}

var statusMeanings = map[mutant.Status]string{
	mutant.Survived: "tests ran the edit, and none went red",
	mutant.Unfired:  "in no test does the edit make a difference",
	mutant.Flaky:    "a test went red with the edit, but not every time",
}

// fromMutant takes the file that was measured, or nil. With it the trial can be run again, and the evidence is strong.
func fromMutant(id string, m *mutant.Mutant, source []byte) candidate {
	c := candidate{Claim: Claim{ID: id, Kind: uncaughtMutant, Place: m.Place(), Mutant: m.ID, Original: low}, request: source != nil}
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
	for i, found := range result.Forgeries {
		if found.ID == "" || len(found.Edits) == 0 {
			return usage.Errorf("%s: /forgeries/%d has no id, or no edits", f.name, i)
		}
		var edits []string
		for _, edit := range found.Edits {
			edits = append(edits, strings.TrimSuffix(edit.File+"#"+edit.Pointer, "#")+": "+edit.What)
		}
		quote := excerpt(strings.Join(edits, "\n"))
		body := fmt.Sprintf("command: %s\ninput: %s\nclasses: %s\nThe command accepted the input, twice, after these edits:\n%s\nIt printed:\n%s",
			strings.Join(result.Command, " "), found.Input, strings.Join(found.Classes, ", "), quote, excerpt(found.Output))
		b.candidates = append(b.candidates, candidate{capture: newCapture("", "forge", 0, body), request: len(result.Command) > 0, Claim: Claim{
			ID:   digest(map[string]any{"kind": forgery, "forgery": found.ID, "input": found.Input, "command": strings.Join(result.Command, " ")}),
			Kind: forgery, Title: "accepted although " + oneLine(strings.Join(edits, "; ")), Quote: quote, Original: high, Place: found.Input,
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
	if err := f.decode(&certificate); err != nil || certificate.Proved {
		return err
	}
	if certificate.Counterexample.Compact() != nil {
		return usage.Errorf("%s is neither proved, nor has it a counterexample", f.name)
	}
	state := excerpt(string(certificate.Counterexample))
	body := fmt.Sprintf("theorem: %s\nThe verifier accepts %d dishonest states. The smallest is:\n%s\n", certificate.Theorem, certificate.Wrong, state)
	b.candidates = []candidate{{capture: newCapture("", "prove", 0, body), request: true, Claim: Claim{
		ID:   digest(map[string]any{"kind": counterexample, "theorem": certificate.Theorem, "state": string(certificate.Counterexample)}),
		Kind: counterexample, Title: "a dishonest state is accepted: " + oneLine(state), Quote: state, Original: high,
	}}}
	return nil
}
