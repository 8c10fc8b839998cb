package python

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

// openAll opens each Python project that has code in scope, or tests that could catch another language's.
func openAll(ctx context.Context, options lang.Options) (subjects []lang.Subject, err error) {
	if !options.Runs(name) {
		return nil, nil
	}
	beside := options.HasCode
	all := layouts(options)
	for _, l := range all {
		s := &subject{Options: options, layout: l}
		s.applyPatterns(beside || slices.ContainsFunc(all, func(other layout) bool { return len(other.tests) > 0 }))
		if len(s.inScope) == 0 && (len(s.tests) == 0 || !s.mayCatchOthers()) {
			continue
		}
		if s.python, err = findInterpreter(ctx, options, s.root); err != nil {
			return subjects, err
		}
		s.temp = options.NewFolder()
		subjects, options.HasCode = append(subjects, s), options.HasCode || len(s.sources) > 0
	}
	var args []string
	if len(subjects) > 0 {
		args = options.TakeTestArgs()
	}
	for _, s := range subjects {
		s.(*subject).testArgs = slices.Concat(options.Config.Python.TestArgs, args)
	}
	return subjects, nil
}

// applyPatterns sets the scope. Beside other code, Python that nothing tests is
// taken for that code's tooling, unless the user asks for it.
func (s *subject) applyPatterns(beside bool) {
	if !s.Wants(name) {
		return
	}
	asked := !beside || len(s.tests) > 0 || s.Only == name || slices.ContainsFunc(s.Config.Detectors, runsPython)
	fixture := func(path string) bool { return s.Config.IsFixture(path) && len(s.Config.Commands(path)) == 0 }
	fixtures := len(s.sources)
	s.sources = slices.DeleteFunc(s.sources, fixture)
	if fixtures -= len(s.sources); fixtures > 0 {
		s.LeftOut = append(s.LeftOut, fmt.Sprintf("the Python files among the detectors' inputs (%d); a pattern that names one takes it in", fixtures))
	}
	passedOver := map[string]bool{}
	for _, p := range s.Patterns {
		files := s.sources
		if !p.Default {
			// A pattern may also reach into a hidden folder, or name a script or a test outright.
			files = slices.DeleteFunc(slices.Clone(s.Scope.Files(p)), func(path string) bool {
				picked := p.Path == path && (isPython(path) || isScript(path))
				return !s.holds(path) || !picked && (s.Role(path) != lang.Code || fixture(path) || s.Ignored(path) && !p.Names(path))
			})
		}
		stray := !asked && (p.Default || p.Code)
		for _, path := range files {
			if !p.Covers(path) {
				continue
			}
			if passedOver[path] = stray; !stray {
				s.inScope, p.Matched = append(s.inScope, path), true
			}
		}
		p.Code = p.Code || slices.ContainsFunc(s.inScope, p.Covers)
	}
	s.inScope = slices.Compact(slices.Sorted(slices.Values(s.inScope)))
	s.sources = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.sources, s.inScope))))
	if len(passedOver) > len(s.inScope) {
		s.LeftOut = append(s.LeftOut, fmt.Sprintf("the Python in %s, which has no tests (files: %d); a pattern or --lang python takes it in",
			fspath.Relative(s.Dir, s.root), len(passedOver)-len(s.inScope)))
	}
}

var pythonProgram = regexp.MustCompile(`^(python[\d.]*|pytest|tox|nox)$|\.py$`)

func runsPython(d config.Detector) bool {
	return slices.ContainsFunc(d.Command, func(argument string) bool { return pythonProgram.MatchString(filepath.Base(argument)) })
}

var goProgram, nodeProgram = regexp.MustCompile(`["']go["' ]`), regexp.MustCompile(`["'](node|npm|npx)["' ]|\.[cm]?js["']`)

// mayCatchOthers reports whether the tests could notice a mutant that is not this project's Python.
func (s *subject) mayCatchOthers() bool {
	named := slices.ContainsFunc(s.Patterns, func(p *lang.Pattern) bool { return !p.Code })
	return named || s.Only != "" || len(s.Include)+len(s.Config.Rules)+len(s.Config.Mutants) > 0 || s.startsGo()
}

func (l *layout) startsGo() bool { return l.testsMention(goProgram) }

func (l *layout) testsMention(words *regexp.Regexp) bool {
	return lang.Mentions(append(slices.Clip(l.tests), l.conftests()...), words)
}

func (l *layout) conftests() []string {
	paths := []string{filepath.Join(l.root, "conftest.py")}
	for _, test := range l.tests {
		paths = append(paths, filepath.Join(filepath.Dir(test), "conftest.py"))
	}
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(paths))), func(path string) bool { return !fspath.Exists(path) })
}
