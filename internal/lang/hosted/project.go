package hosted

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/naysay/naysay/internal/clocks"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// A Layout lists a project's files. Paths are absolute and sorted.
type Layout struct {
	// Root is the folder in which the tests are run.
	Root           string
	Sources, Tests []string
}

// A Project is the state that a subject has in either language. Their subjects embed it.
type Project struct {
	lang.Options
	lang.SiteIndex
	Layout *Layout
	// TestFiles returns the tests, and any files that set them up.
	TestFiles func() []string
	// RunnerArgs are the test runner's arguments, from the config and the command line.
	RunnerArgs []string
	// InScope has the sources to mutate, sorted.
	InScope []string
	// Searched has the finder's result for each of them, by path, once Find has run.
	Searched map[string]File

	language string
}

// Export completes a subject with all that is the same in both languages. The caller sets Role, Part and
// the like. clockSuites is called only if there is code in scope.
func (p *Project) Export(s lang.Subject, finder func(context.Context) (Finder, error), clockSuites func(context.Context, *lang.Stage) ([]trial.Suite, error)) *lang.Subject {
	s.Language, s.Root, s.Whole = p.language, p.Layout.Root, len(p.InScope) == len(p.Layout.Sources)
	for _, pattern := range p.Patterns {
		if slices.ContainsFunc(p.InScope, pattern.Covers) {
			s.Paths = append(s.Paths, pattern.Root())
		}
	}
	s.Covers = func(path string) bool {
		return p.Wants(p.language) && slices.ContainsFunc(p.Patterns, func(pattern *lang.Pattern) bool { return pattern.Covers(path) }) && s.Role(path) == lang.Code
	}
	s.Find = func(ctx context.Context, helpers []string) (*lang.Found, error) { return p.find(ctx, finder, helpers) }
	s.Clocks = func(ctx context.Context, stage *lang.Stage) ([]clocks.Reading, []trial.Suite, error) {
		if _, err := s.Find(ctx, nil); err != nil || len(p.InScope) == 0 {
			return nil, nil, err
		}
		suites, err := clockSuites(ctx, stage)
		return p.readings(), suites, err
	}
	return &s
}

// IsInScope reports whether a file is one of the sources to mutate.
func (p *Project) IsInScope(path string) bool {
	_, found := slices.BinarySearch(p.InScope, path)
	return found
}

// IsFixture reports whether a file is a detector's input, and is not also run by a detector's command.
func (p *Project) IsFixture(path string) bool {
	return p.Config.IsFixture(path) && len(p.Config.Commands(path)) == 0
}

func (p *Project) find(ctx context.Context, newFinder func(context.Context) (Finder, error), helpers []string) (*lang.Found, error) {
	if len(p.InScope) == 0 {
		return &lang.Found{}, nil
	}
	finder, err := newFinder(ctx)
	if err != nil {
		return nil, err
	}
	found, err := finder.Find(ctx, Request{Files: p.InScope, Context: slices.DeleteFunc(slices.Clone(p.Layout.Sources), p.IsInScope), Helpers: helpers})
	var sources []lang.Source
	p.Searched = map[string]File{}
	for _, f := range found.Sources {
		sources, p.Searched[f.Path] = append(sources, f.Source), f
	}
	return p.Record(p.Options, p.language, sources, found.SeenHelpers, err)
}

func (p *Project) readings() (all []clocks.Reading) {
	for _, path := range p.InScope {
		f := p.Searched[path]
		lines := lang.LinesOf(f.Bytes)
		for _, found := range f.Readings {
			r := clocks.Reading{File: fspath.Relative(p.Dir, path), Function: found.Function, Call: found.Call}
			r.Line, r.Col = lines.Position(found.Start)
			all = append(all, r)
		}
	}
	return all
}

// Reach returns a function that reports whether some of the project's tests could run a mutant.
// canImport decides for files in the project's own language.
func (p *Project) Reach(canImport func(path string) bool) func(*mutant.Mutant) bool {
	mayLaunch := p.MayLaunch(p.testsMention)
	return func(m *mutant.Mutant) bool {
		if m.Language == p.language {
			return canImport(filepath.Join(p.Dir, m.File))
		}
		return mayLaunch(m)
	}
}

// NeedsLaunch reports whether a file's extension shows that the tests could run it only by starting a process.
func (p *Project) NeedsLaunch(path string) bool {
	return slices.ContainsFunc(p.Launches, func(l lang.Launch) bool { return l.HasFile(path) })
}

func (p *Project) testsMention(sign *regexp.Regexp) bool { return lang.Mentions(p.TestFiles(), sign) }
