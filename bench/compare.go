package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// A verdict is how naysay's status for a mutant stands to the oracle's answers.
type verdict string

const (
	agree    verdict = "agree"
	disagree verdict = "disagree"
	setAside verdict = "set aside"
	unviable verdict = "unviable"
)

// claims maps each status to the outcome that it predicts. Two match none.
var claims = map[string]outcome{
	"caught": red, "timeout": red,
	"survived": green, "unfired": green,
	"flaky": "", "unviable": "",
}

func judge(status string, answers []answer) verdict {
	switch {
	case status == "unviable":
		return unviable
	case !consistent(answers):
		return setAside
	case answers[0].Outcome == noBuild:
		return unviable
	case answers[0].Outcome == claims[status]:
		return agree
	}
	return disagree
}

func consistent(answers []answer) bool {
	return !slices.ContainsFunc(answers, func(a answer) bool { return a.Outcome != answers[0].Outcome })
}

// A comparison is the oracle's account of one sweep.
type comparison struct {
	sites    int
	counts   map[verdict]int
	seconds  float64  // of the first answers, memoised or not, summed over workers
	findings []string // one for each mutant that did not agree
}

// compare judges each mutant, repeating those that do not agree at first.
func (o *oracle) compare(ctx context.Context, mutants []mutant, repeats int) (comparison, error) {
	c := comparison{sites: len(mutants), counts: map[verdict]int{}}
	for _, m := range mutants {
		if _, ok := claims[m.Status]; !ok {
			return c, fmt.Errorf("%v: unknown status %q", m, m.Status)
		}
	}
	if err := o.answerAll(ctx, mutants); err != nil {
		return c, err
	}
	for _, m := range mutants {
		if judge(m.Status, o.answers(m)) != agree && m.Status != "unviable" {
			if err := o.repeat(ctx, m, repeats); err != nil {
				return c, err
			}
		}
		answers := o.answers(m)
		v := judge(m.Status, answers)
		c.counts[v]++
		c.seconds += answers[0].Seconds
		if v != agree {
			c.findings = append(c.findings, fmt.Sprintf("%s: %s: %s", o.name, v, o.describe(m, answers)))
		}
	}
	return c, nil
}

func (o *oracle) describe(m mutant, answers []answer) string {
	var outcomes []string
	var output string
	for _, a := range answers {
		text := string(a.Outcome)
		if a.Stopped != "" {
			text += " (" + a.Stopped + " limit)"
		}
		outcomes = append(outcomes, text)
		if a.Output != "" {
			output = "\n" + a.Output
		}
	}
	text := fmt.Sprintf("%v\nnaysay: %s; %s: %s\n- %s\n+ %s%s",
		m, m.Status, o.tests.command(), strings.Join(outcomes, ", "), m.Original, m.Replacement, output)
	return strings.ReplaceAll(text, "\n", "\n    ")
}
