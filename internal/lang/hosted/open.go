// Package hosted is what Python and JavaScript have in common. naysay has no parser for either, and
// cannot link code into their tests. It runs its own scripts in the user's interpreter instead:
//
//   - a [Finder] script searches the source, and answers with sites and their woven forms;
//   - run-time scripts, loaded into the test runner, follow a request for each trial and write a [Journal].
//
// A language divides its files into projects and calls [Open], which applies the user's patterns. What
// is left to the language is finding its interpreter, and driving its test runners.
package hosted

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
)

// A Host describes a language to [Open].
type Host struct {
	// Name is the one that --lang takes, and Title the one for messages.
	Name, Title string
	// Program matches the name of a program or file that shows that a detector's command runs this language.
	Program *regexp.Regexp
	// ConfigArgs are the test runner's arguments from the config.
	ConfigArgs []string
	// ReportsFixtures tells the user of sources that are left out because they are a detector's inputs.
	ReportsFixtures bool
}

// A Candidate is a project that may turn out to have no part in the sweep.
type Candidate struct {
	// Project has its Layout and TestFiles set. Open fills in the rest.
	Project  *Project
	HasTests bool
	// Nested is set for a project inside another, such as an example. Only a pattern inside it selects its files.
	Nested bool
	// Selects reports whether a pattern from the user selects a file that it covers. Unlike the default
	// pattern, it may reach into a hidden folder, or name a script or a test.
	Selects func(p *lang.Pattern, path string) bool
	// Start finds the interpreter, and returns the subject for [Project.Export] to complete.
	Start func(ctx context.Context) (*lang.Subject, error)
}

// Open starts each project that has code in scope, or tests that could catch a mutant in another language.
func Open(ctx context.Context, options lang.Options, host Host, candidates []Candidate) (lang.Opened, error) {
	o := &opener{Options: options, host: host}
	// Untested source is taken for tooling if the repository has other code, unless a detector runs it.
	o.skipsUntested = (o.Earlier.HasCode || slices.ContainsFunc(candidates, func(c Candidate) bool { return c.HasTests })) &&
		o.Only != host.Name && !slices.ContainsFunc(o.Config.Detectors, host.isRunBy)
	for _, c := range candidates {
		p := c.Project
		p.Options, p.language, p.RunnerArgs = options, host.Name, slices.Concat(host.ConfigArgs, o.TestArgs)
		if o.Wants(host.Name) {
			o.applyPatterns(c)
		}
		if len(p.InScope) == 0 && (!c.HasTests || c.Nested || !o.mayCatchOthers(p)) {
			continue
		}
		subject, err := c.Start(ctx)
		if err != nil {
			return o.result, err
		}
		o.result.Subjects, o.result.TookTestArgs = append(o.result.Subjects, subject), true
		o.result.HasCode = o.result.HasCode || len(p.Layout.Sources) > 0
	}
	return o.result, nil
}

func (h Host) isRunBy(d config.Detector) bool {
	return slices.ContainsFunc(d.Command, func(argument string) bool { return h.Program.MatchString(filepath.Base(argument)) })
}

// An opener holds the state of one call of Open.
type opener struct {
	lang.Options
	host          Host
	skipsUntested bool
	result        lang.Opened
}

// isClaimed reports whether a pattern selects code in an earlier language, or in an earlier project of this one.
func (o *opener) isClaimed(p *lang.Pattern) bool {
	return slices.Contains(o.Earlier.Claimed, p) || slices.Contains(o.result.Claimed, p)
}

// applyPatterns sets a project's InScope, and notes what it leaves out.
func (o *opener) applyPatterns(c Candidate) {
	p, l := c.Project, c.Project.Layout
	total := len(l.Sources)
	if l.Sources = slices.DeleteFunc(l.Sources, p.IsFixture); len(l.Sources) < total && o.host.ReportsFixtures {
		o.leaveOut("the %s files among the detectors' inputs (%d); a pattern that names one takes it in", o.host.Title, total-len(l.Sources))
	}
	covered := map[string]bool{}
	for _, pattern := range o.Patterns {
		files := l.Sources
		if !pattern.Default {
			files = o.Files(pattern)
		}
		skip := o.skipsUntested && !c.HasTests && (pattern.Default || o.isClaimed(pattern)) ||
			c.Nested && (pattern.Default || !fspath.Within(l.Root, pattern.Path))
		before := len(p.InScope)
		for _, path := range files {
			if (pattern.Default || c.Selects(pattern, path)) && pattern.Covers(path) {
				if covered[path] = true; !skip {
					p.InScope = append(p.InScope, path)
				}
			}
		}
		if len(p.InScope) > before {
			o.result.Matched = append(o.result.Matched, pattern)
			p.InScope = slices.Compact(slices.Sorted(slices.Values(p.InScope)))
		}
		if slices.ContainsFunc(p.InScope, pattern.Covers) {
			o.result.Claimed = append(o.result.Claimed, pattern)
		}
	}
	l.Sources = slices.Compact(slices.Sorted(slices.Values(slices.Concat(l.Sources, p.InScope))))
	switch skipped, dir := len(covered)-len(p.InScope), fspath.Relative(o.Dir, l.Root); {
	case skipped == 0:
	case c.Nested:
		o.leaveOut("the %s in %s, a package of its own (files: %d); a pattern that names its folder takes it in", o.host.Title, dir, skipped)
	default:
		o.leaveOut("the %s in %s, which has no tests (files: %d); a pattern or --lang %s takes it in", o.host.Title, dir, skipped, o.host.Name)
	}
}

func (o *opener) leaveOut(format string, args ...any) {
	o.result.LeftOut = append(o.result.LeftOut, fmt.Sprintf(format, args...))
}

// mayCatchOthers reports whether the tests of a project with no code in scope could catch another language's
// mutants. They could if some may be in an opt-in language or the user's own edits, or if they launch its files.
func (o *opener) mayCatchOthers(p *Project) bool {
	unclaimed := slices.ContainsFunc(o.Patterns, func(pattern *lang.Pattern) bool { return !o.isClaimed(pattern) })
	return unclaimed || o.Only != "" || len(o.Include)+len(o.Config.Rules)+len(o.Config.Mutants) > 0 ||
		slices.ContainsFunc(o.Launches, func(l lang.Launch) bool { return len(l.Extensions) > 0 && p.testsMention(l.Sign) })
}
