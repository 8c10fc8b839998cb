package starter

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/plural"
)

// A Step is something to do next. Some have no command.
type Step struct {
	Command string `json:"command,omitempty"`
	Why     string `json:"why"`
}

const noRefusal = "no refusal was found; name your own in helpers, under [sweep]"

// NextSteps lists what the user should do after init. workflow and ratchet are nil if no workflow was written.
func NextSteps(s Survey, workflow *Workflow, ratchet *Ratchet) (steps []Step) {
	for _, p := range s.Projects {
		if p.Runner == "" && p.Toolchain != "" {
			steps = append(steps, Step{Why: fmt.Sprintf(`write tests for the %s in %s, or name their command in a [[detector]] with kind = "tests"`, p.Language, shown(p.Dir))})
		}
	}
	if workflow == nil {
		sweep := Step{"naysay sweep", "find the checks that no test would miss"}
		if refusals, _ := s.totals(); refusals == 0 {
			sweep = Step{"naysay sweep --ops all", noRefusal}
		}
		return append(steps, sweep, Step{"naysay pin", "record the sites, so that removing one is noticed"}, Step{"naysay init --ci", "gate pull requests with GitHub Actions"})
	}
	steps = append(steps, ratchet.steps(*workflow)...)
	if workflow.Skip != "" {
		steps = append(steps, Step{Why: "only the workflow has --skip; for other sweeps, set this under [sweep] in " + config.FileName + ": " + skipSetting(workflow.Skip)})
	}
	steps = append(steps, Step{Why: "add to the workflow whatever else the tests need, such as a database"})
	if workflow.ref() == branch {
		steps = append(steps, Step{Why: "this naysay is not a release, so the workflow follows @" + branch + "; pin it to a tag or a commit"})
	}
	return append(steps, Step{Why: "commit the files in a pull request of their own, and make naysay a required check"})
}

// Text returns the result for a terminal.
func (r *Result) Text() string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, p := range r.Projects {
		tests := ""
		if p.Runner != "" {
			tests = ", tested by " + p.Runner
		} else if p.Toolchain != "" {
			tests = ", and no tests"
		}
		fmt.Fprintf(table, "found\t%s in %s: %s among %s, in %s%s\n", p.Language, shown(p.Dir), plural.Count(p.Refusals, "refusal"), plural.Count(p.Sites, "site"), plural.Count(p.Files, "file"), tests)
	}
	for _, language := range []string{"shell", "sql"} {
		files := slices.DeleteFunc(slices.Clone(r.Optional), func(f Optional) bool { return f.Language != language })
		refusals := 0
		for _, f := range files {
			refusals += f.Refusals
		}
		if len(files) > 0 {
			fmt.Fprintf(table, "optional\t%s: %s in %s, such as %s; see include, under [sweep]\n", language, plural.Count(refusals, "refusal"), plural.Count(len(files), "file"), shown(files[0].Path))
		}
	}
	for _, note := range r.LeftOut {
		fmt.Fprintf(table, "left out\t%s\n", printable(note))
	}
	for _, f := range r.Files {
		fmt.Fprintf(table, "%s\t%s\n", f.Action, shown(f.Path))
	}
	switch ratchet := r.Ratchet; {
	case ratchet == nil || !r.Valid:
	case ratchet.On:
		fmt.Fprintf(table, "ratchet\tthe workflow allows the %s that the lock records, and fails on a new one\n", plural.Count(ratchet.Gaps, "gap"))
	default:
		fmt.Fprint(table, "no ratchet\ttoday's gaps are not pinned, so the workflow fails on any gap in the lines that a change touches\n")
	}
	_ = table.Flush() // writing to a strings.Builder cannot fail
	if len(r.Next) > 0 {
		out.WriteString("\nNext:\n")
	}
	width := 0
	for _, step := range r.Next {
		width = max(width, len(step.Command))
	}
	for _, step := range r.Next {
		if step.Command == "" {
			fmt.Fprintf(&out, "  %s\n", step.Why)
		} else {
			fmt.Fprintf(&out, "  %-*s  # %s\n", width, step.Command, step.Why)
		}
	}
	return out.String()
}

// printable quotes a sentence if a terminal would not show it as it is.
func printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) || !canQuote(text) {
		return strconv.Quote(text)
	}
	return text
}
