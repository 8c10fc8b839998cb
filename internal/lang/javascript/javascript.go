// Package javascript mutates JavaScript and TypeScript. Its mutants are woven into mirrors of the project.
// Each mirror has a private node_modules (see modules.go), in which the project's own packages lead back
// into the mirror. Each test file is a suite, if the runner isolates files from one another. Vitest and
// Jest stay loaded between trials (see servers.go).
package javascript

import (
	"context"
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/lang/javascript/finder"
)

const name = "javascript"

// Language is what Node 20.16 and later runs, under node:test, Vitest, Jest or Mocha.
var Language = lang.Language{
	Name: name, Aliases: []string{"js", "typescript", "ts"}, Operators: finder.Operators, Extensions: extensions,
	Open: openAll, Parses: parses,
}

// A subject is one package, or a workspace with its members.
type subject struct {
	hosted.Project
	*layout
	node *node

	mu    sync.Mutex // guards what follows
	parts []*part
}

var nodeProgram = regexp.MustCompile(`^(node|npm|npx|pnpm|yarn|tsx|vitest|jest|_?mocha)$|\.[cm]?js$`)

func openAll(ctx context.Context, options lang.Options) (lang.Opened, error) {
	all, err := layouts(options)
	if err != nil {
		return lang.Opened{}, err
	}
	var candidates []hosted.Candidate
	for _, l := range all {
		s := &subject{layout: l, Project: hosted.Project{Layout: &l.Layout, TestFiles: func() []string { return l.Tests }}}
		candidates = append(candidates, hosted.Candidate{Project: &s.Project, HasTests: l.hasTests(), Nested: l.nested, Selects: s.selects, Start: s.start})
	}
	return hosted.Open(ctx, options, hosted.Host{Name: name, Title: "JavaScript", Program: nodeProgram, ConfigArgs: options.Config.JavaScript.TestArgs}, candidates)
}

func (s *subject) selects(p *lang.Pattern, path string) bool {
	if p.Path == path {
		return s.holds(path) && (isJavaScript(path) || isScript(path))
	}
	return s.kindOf(path) == source && !s.Config.IsFixture(path) && (!s.Ignored(path) || p.Names(path)) && !isCompiled(path)
}

func (s *subject) start(ctx context.Context) (_ *lang.Subject, err error) {
	if s.node, err = findNode(ctx, s.Options, s.Root); err != nil {
		return nil, err
	}
	return s.Export(lang.Subject{
		Toolchain: "node" + s.node.version, Role: s.role, Weakens: s.weakens, Inputs: s.inputs, Setup: s.setup, Close: s.close,
		Part: func(stage *lang.Stage) lang.Part {
			p := s.newPart(stage)
			return lang.Part{Build: p.Build, Viable: p.Viable, Release: p.Release, Prepare: p.Prepare, Adopt: p.Adopt}
		},
	}, s.newFinder, s.clockSuites), nil
}

func (s *subject) newFinder(ctx context.Context) (hosted.Finder, error) {
	return s.node.newFinder(ctx, s.Options, s.Root)
}

func (s *subject) role(path string) lang.Role {
	if s.IsInScope(path) {
		return lang.Code
	}
	return map[kind]lang.Role{source: lang.Code, test: lang.Test}[s.kindOf(path)]
}

// weakens assumes that the tests may read any file except prose and the code under test. If sources hold
// in-source tests, a change to one counts too.
func (s *subject) weakens(path string) (dirs []string, all bool) {
	if s.role(path) == lang.Code && !s.keepsTestsInSource() || lang.IsProse(path) {
		return nil, false
	}
	return []string{s.Root}, false
}

var inSourceOption = regexp.MustCompile(`\bincludeSource\b`)

func (s *subject) keepsTestsInSource() bool {
	return len(s.selfTesting) > 0 || slices.ContainsFunc(s.packages, func(p *pkg) bool {
		return lang.Mentions(slices.DeleteFunc(slices.Clone(p.files), func(path string) bool { return s.kindOf(path) != tooling }), inSourceOption)
	})
}

// inputs has the packages' manifests, from which naysay takes the way to run the tests, and the names of the
// installed packages, to which each mirror has links.
func (s *subject) inputs() lang.Inputs {
	inputs := lang.Inputs{Settings: slices.Concat([]string{s.node.path, s.node.version}, s.RunnerArgs), Code: slices.Concat(s.Sources, s.InScope, s.Tests)}
	inputs.Ignores = func(path string) bool { return path == s.node.path }
	for _, pkg := range s.packages {
		installed, _ := config.Glob(filepath.Join(s.WorkTree(pkg.dir), nodeModules), "{*,@*/*}/package.json")
		inputs.Settings, inputs.Files = append(inputs.Settings, installed...), append(inputs.Files, filepath.Join(pkg.dir, manifestName))
	}
	return inputs
}

func (s *subject) close() {
	for _, p := range s.parts {
		p.servers.closeAll()
	}
}

// upwards yields a folder, and then each one above it.
func upwards(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
}
