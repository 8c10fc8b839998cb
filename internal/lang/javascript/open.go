package javascript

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

// openAll opens each project that has code in scope, or tests that could catch another language's.
func openAll(ctx context.Context, options lang.Options) (subjects []lang.Subject, err error) {
	if !options.Runs(name) {
		return nil, nil
	}
	all, err := layouts(options)
	if err != nil {
		return nil, err
	}
	beside := options.HasCode || slices.ContainsFunc(all, (*layout).hasTests)
	for _, l := range all {
		s := &subject{Options: options, layout: l}
		s.applyPatterns(beside)
		if len(s.inScope) == 0 && (!s.hasTests() || s.nested || !s.mayCatchOthers()) {
			continue
		}
		if s.node, err = findNode(ctx, options, s.root); err != nil {
			return subjects, err
		}
		subjects, options.HasCode = append(subjects, s), options.HasCode || len(s.sources) > 0
	}
	var args []string
	if len(subjects) > 0 {
		args = options.TakeTestArgs()
	}
	for _, s := range subjects {
		s.(*subject).testArgs = slices.Concat(options.Config.JavaScript.TestArgs, args)
	}
	return subjects, nil
}

// applyPatterns sets the scope. Beside other code, JavaScript that nothing tests
// is taken for that code's assets or tooling, unless the user asks for it.
func (s *subject) applyPatterns(beside bool) {
	if !s.Wants(name) {
		return
	}
	asked := !beside || s.hasTests() || s.Only == name || slices.ContainsFunc(s.Config.Detectors, runsNode)
	s.sources = slices.DeleteFunc(s.sources, func(path string) bool { return s.Config.IsFixture(path) && len(s.Config.Commands(path)) == 0 })
	passedOver := map[string]bool{}
	for _, p := range s.Patterns {
		stray := !asked && (p.Default || p.Code) || s.nested && (p.Default || !fspath.Within(s.root, p.Path))
		for _, path := range s.candidates(p) {
			if passedOver[path] = stray; !stray {
				s.inScope, p.Matched = append(s.inScope, path), true
			}
		}
		p.Code = p.Code || slices.ContainsFunc(s.inScope, p.Covers)
	}
	s.inScope = slices.Compact(slices.Sorted(slices.Values(s.inScope)))
	s.sources = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.sources, s.inScope))))
	if left := len(passedOver) - len(s.inScope); left > 0 {
		why := "which has no tests (files: %d); a pattern or --lang javascript takes it in"
		if s.nested {
			why = "a package of its own (files: %d); a pattern that names its folder takes it in"
		}
		s.LeftOut = append(s.LeftOut, "the JavaScript in "+fspath.Relative(s.Dir, s.root)+", "+fmt.Sprintf(why, left))
	}
}

// candidates returns the sources that a pattern takes in. It may also reach
// into a hidden folder, or name a script, a test or build output outright.
func (s *subject) candidates(p *lang.Pattern) []string {
	if p.Default {
		return slices.DeleteFunc(slices.Clone(s.sources), func(path string) bool { return !p.Covers(path) })
	}
	return slices.DeleteFunc(slices.Clone(s.Scope.Files(p)), func(path string) bool {
		if p.Path == path {
			return !s.holds(path) || !isJavaScript(path) && !isScript(path)
		}
		return s.kindOf(path) != source || !p.Covers(path) || s.Config.IsFixture(path) || s.Ignored(path) && !p.Names(path) || isCompiled(path)
	})
}

var nodeProgram = regexp.MustCompile(`^(node|npm|npx|pnpm|yarn|tsx|vitest|jest|mocha)$|\.[cm]?js$`)

func runsNode(d config.Detector) bool {
	return slices.ContainsFunc(d.Command, func(argument string) bool { return nodeProgram.MatchString(filepath.Base(argument)) })
}

// mayCatchOthers reports whether the tests could notice a mutant that is not this project's JavaScript.
func (s *subject) mayCatchOthers() bool {
	named := slices.ContainsFunc(s.Patterns, func(p *lang.Pattern) bool { return !p.Code })
	return named || s.Only != "" || len(s.Include)+len(s.Config.Rules)+len(s.Config.Mutants) > 0 || s.startsOthers()
}

var otherProgram = regexp.MustCompile("[\"'`](go (run|build)|go[\"'`]\\s*,\\s*\\[|python3?[\"'` ])")

// startsOthers reports whether the tests seem to run Go or Python.
func (l *layout) startsOthers() bool { return lang.Mentions(l.tests, otherProgram) }
