// Package javascript sweeps JavaScript and TypeScript. Its mutants are woven
// into mirrors of the tree, whose node_modules lead back into the mirror for the
// project's own packages. Each test file is a suite, as the runners isolate
// them, and Vitest and Jest stay loaded from one trial to the next.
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
	"github.com/naysay/naysay/internal/lang/javascript/finder"
	"github.com/naysay/naysay/internal/mutant"
)

const name = "javascript"

// Language is what Node 20.16 and later runs, under node:test, Vitest or Jest.
var Language = lang.Language{
	Name: name, Aliases: []string{"js", "typescript", "ts"}, Operators: finder.Operators, Extensions: []string{".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"},
	Tested: true, Open: openAll, Parses: parses,
}

// A subject is one package, or a workspace with its members.
type subject struct {
	lang.Options
	*layout
	testArgs []string
	// inScope has the sources to mutate.
	inScope []string
	node    *node

	// Find sets these.
	lang.Texts
	files map[string]finder.File

	mu    sync.Mutex // guards what follows
	parts []*part
}

func (s *subject) Language() string                   { return name }
func (s *subject) Root() string                       { return s.root }
func (s *subject) Dormant(string) bool                { return false }
func (s *subject) Whole() bool                        { return len(s.inScope) == len(s.sources) }
func (s *subject) Describe(*mutant.Scope) string      { return "node" + s.node.version }
func (s *subject) Reads() (variables, paths []string) { return nil, nil }

func (s *subject) Covers(path string) bool {
	return s.Wants(name) && s.Role(path) == lang.Code && slices.ContainsFunc(s.Patterns, func(p *lang.Pattern) bool { return p.Covers(path) })
}

func (s *subject) Paths() (paths []string) {
	for _, p := range s.Patterns {
		if slices.ContainsFunc(s.inScope, p.Covers) {
			paths = append(paths, p.Root())
		}
	}
	return paths
}

func (s *subject) Role(path string) lang.Role {
	if _, in := slices.BinarySearch(s.inScope, path); in {
		return lang.Code
	}
	return map[kind]lang.Role{source: lang.Code, test: lang.Test}[s.kindOf(path)]
}

// Weakens takes any file but prose and the code under test for something that the tests may read.
// Where sources hold tests, a change to one may have deleted them.
func (s *subject) Weakens(path string) (dirs []string, all bool) {
	if s.Role(path) == lang.Code && !s.keepsTestsInSource() || lang.IsProse(path) {
		return nil, false
	}
	return []string{s.root}, false
}

var inSourceOption = regexp.MustCompile(`\bincludeSource\b`)

func (s *subject) keepsTestsInSource() bool {
	return len(s.selfTesting) > 0 || slices.ContainsFunc(s.packages, func(p *pkg) bool {
		return lang.Mentions(slices.DeleteFunc(slices.Clone(p.files), func(path string) bool { return s.kindOf(path) != tooling }), inSourceOption)
	})
}

func (s *subject) Find(ctx context.Context, helpers []string) (*lang.Found, error) {
	if len(s.inScope) == 0 {
		return &lang.Found{}, nil
	}
	request, err := s.node.request(ctx, s.Options, s.root)
	if err != nil {
		return nil, err
	}
	request.Files, request.Helpers = s.inScope, helpers
	request.Context = slices.DeleteFunc(slices.Clone(s.sources), func(path string) bool {
		_, in := slices.BinarySearch(s.inScope, path)
		return in
	})
	searched, err := finder.Find(ctx, request)
	if err != nil {
		return s.Record(s.Options, name, nil, err)
	}
	var sources []lang.Source
	s.files = map[string]finder.File{}
	for _, f := range searched.Sources {
		sources, s.files[f.Path] = append(sources, f.Source), f
	}
	found, err := s.Record(s.Options, name, sources, nil)
	if err == nil {
		found.SeenHelpers = searched.SeenHelpers
	}
	return found, err
}

// Inputs lets each installed package's manifest, and the installer's own record, stand for what is installed.
func (s *subject) Inputs(func(string) bool) lang.Inputs {
	inputs := lang.Inputs{Settings: slices.Concat([]string{s.node.path, s.node.version}, s.testArgs), Mirror: true}
	for _, pkg := range s.packages {
		for dir := range upwards(s.WorkTree(pkg.dir)) {
			modules := filepath.Join(dir, nodeModules)
			found, _ := config.Glob(modules, "{.package-lock.json,.modules.yaml,.yarn-integrity,.yarn-state.yml,*/package.json,@*/*/package.json}")
			for _, file := range found {
				inputs.Files = append(inputs.Files, filepath.Join(modules, file))
			}
		}
	}
	inputs.Files = slices.Compact(slices.Sorted(slices.Values(inputs.Files)))
	return inputs
}

func (s *subject) Close() {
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
