package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Seconds float64       `xml:"time,attr"`
	Suites  []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	File    string     `xml:"file,attr,omitempty"`
	Line    int        `xml:"line,attr,omitempty"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
	Output  string     `xml:"system-out,omitempty"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// writeJUnit has a suite for each file, and a case for each mutant. GitLab reads a case's file, but neither its line
// nor any message attribute, so the text of each note repeats both.
func writeJUnit(d *Document) ([]byte, error) {
	r := d.Sweep
	all := &junitSuites{junitCounts: junitCounts{Name: "naysay"}, Seconds: r.Timing.Seconds}
	addRun := func(c junitCase) {
		c.Class, c.File, c.Line = "naysay", safe(d.fromTop(d.wholeRunFile())), 1
		all.add(c)
	}
	if lines := Loosened(r); len(lines) > 0 {
		addRun(junitCase{Name: loosenedTitle, Skipped: &junitNote{Message: lines[0], Text: strings.Join(lines, "\n")}})
	}
	if r.Sandbox.IsOff() {
		addRun(junitCase{Name: sandboxOff, Skipped: &junitNote{Message: SandboxRows(r.Sandbox)[0]}})
	}
	switch {
	case !r.Valid:
		addRun(junitCase{Name: "the measurement is valid", Error: &junitNote{outcome(r), string(r.Invalid.Reason), problemText(r)}})
	case r.Shard != nil:
		addRun(junitCase{Name: fmt.Sprintf("shard %d of %d is not the whole sweep", r.Shard.Index, r.Shard.Count), Skipped: &junitNote{Message: outcome(r)}})
	case r.Score.Scored == 0:
		// Many JUnit readers treat a report without test cases as broken.
		addRun(junitCase{Name: "this change has nothing to mutate", Output: outcome(r)})
	}
	for _, m := range r.Mutants {
		// The name has the id but no line, so that a dashboard keeps a case's history when its line moves.
		c := junitCase{Name: fmt.Sprintf("%s %s", safe(m.Operator), safe(m.ID)), Class: safe(m.File), File: safe(d.fromTop(m.File)), Line: m.Line}
		place := fmt.Sprintf("%s:%d:%d: ", c.File, m.Line, m.Col)
		switch {
		case m.Known:
			c.Skipped = &junitNote{Message: place + string(m.Status) + ", as naysay.lock records"}
		case m.Status.Against():
			title := fmt.Sprintf("%s%s (%s)", place, gapTitle(m), m.Status)
			c.Failure = &junitNote{title, string(m.Status), title + "\n" + gapDetail(m)}
		case m.Status == mutant.Excluded, m.Status == mutant.Unviable:
			c.Skipped = &junitNote{Message: place + string(m.Status) + ": " + safe(brief(m.Reason, 400))}
		case !r.Valid:
			c.Skipped = &junitNote{Message: "the run is invalid, so this verdict cannot be trusted"}
		default:
			c.Output = Advice(m) + "\n" + safeLines(m.Witness.Output)
		}
		all.add(c)
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	return fmt.Appendf(nil, "%s<!-- %s -->\n%s\n", xml.Header, marker, text), err
}

func (all *junitSuites) add(c junitCase) {
	if c.Skipped != nil {
		c.Skipped.Text = cmp.Or(c.Skipped.Text, c.Skipped.Message)
	}
	if len(all.Suites) == 0 || all.Suites[len(all.Suites)-1].Name != c.Class {
		all.Suites = append(all.Suites, &junitSuite{junitCounts: junitCounts{Name: c.Class}})
	}
	suite := all.Suites[len(all.Suites)-1]
	suite.Cases = append(suite.Cases, c)
	for _, counts := range []*junitCounts{&all.junitCounts, &suite.junitCounts} {
		switch counts.Tests++; {
		case c.Failure != nil:
			counts.Failures++
		case c.Error != nil:
			counts.Errors++
		case c.Skipped != nil:
			counts.Skipped++
		}
	}
}
