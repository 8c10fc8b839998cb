package starter

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/naysay/naysay/internal/plural"
)

// A Step is something to do next. Some have no command.
type Step struct {
	Command string `json:"command,omitempty"`
	Why     string `json:"why"`
}

// NextSteps lists what the user should do after init. workflow is nil if none was written.
func NextSteps(s Survey, workflow *Workflow) (steps []Step) {
	for _, p := range s.Projects {
		if p.Runner == "" && p.Toolchain != "" {
			steps = append(steps, Step{Why: fmt.Sprintf(`write tests for the %s in %s, or name their command in a [[detector]] with kind = "tests"`, p.Language, shown(p.Dir))})
		}
	}
	if refusals, _ := s.totals(); refusals > 0 {
		steps = append(steps, Step{"naysay sweep", "find the checks that no test would miss"})
	} else {
		steps = append(steps, Step{"naysay sweep --ops all", "no refusal was found; name your own in helpers, under [sweep]"})
	}
	steps = append(steps, Step{"naysay pin", "record the sites, so that removing one is noticed"})
	if workflow == nil {
		return append(steps, Step{"naysay init --ci", "gate pull requests with GitHub Actions"})
	}
	steps = append(steps, Step{Why: "add to the workflow whatever else the tests need, such as a database"})
	if workflow.ref() == branch {
		steps = append(steps, Step{Why: "this naysay is not a release, so the workflow follows @" + branch + "; pin it to a tag or a commit"})
	}
	return append(steps, Step{Why: "commit the files, and make naysay a required check"})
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
		if strings.ContainsFunc(note, func(r rune) bool { return !strconv.IsPrint(r) }) || !canQuote(note) {
			note = strconv.Quote(note)
		}
		fmt.Fprintf(table, "left out\t%s\n", note)
	}
	for _, f := range r.Files {
		fmt.Fprintf(table, "%s\t%s\n", f.Action, shown(f.Path))
	}
	_ = table.Flush() // writing to a strings.Builder cannot fail
	if len(r.Next) > 0 {
		out.WriteString("\nNext:\n")
	}
	for _, step := range r.Next {
		if step.Command == "" {
			fmt.Fprintf(&out, "  %s\n", step.Why)
		} else {
			fmt.Fprintf(&out, "  %-16s  # %s\n", step.Command, step.Why)
		}
	}
	return out.String()
}
