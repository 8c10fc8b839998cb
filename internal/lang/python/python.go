// Package python sweeps Python. Its mutants are woven into mirrors of the tree.
// The tests run in a shadow of the user's environment, in which every route to
// the project leads to the mirror, and each trial is a fork of a process that
// has loaded them.
package python

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/python/finder"
	"github.com/naysay/naysay/internal/mutant"
)

const name = "python"

// Language is Python 3.8 and later, under pytest or unittest.
var Language = lang.Language{Name: name, Operators: finder.Operators, Extensions: []string{".py"}, Tested: true, Open: openAll, Parses: parses}

// A subject is one Python project: a folder in which its tests are run.
type subject struct {
	lang.Options
	layout
	testArgs []string
	// inScope has the sources to mutate.
	inScope []string
	python  *interpreter
	// temp is the subject's own folder for this run, and bytecode the place of its compiled files.
	temp, bytecode string

	// Find sets these.
	lang.Texts
	files map[string]finder.File

	mu      sync.Mutex // guards what follows
	read    []string
	servers []*server
}

func (s *subject) Language() string    { return name }
func (s *subject) Root() string        { return s.root }
func (s *subject) Dormant(string) bool { return false }
func (s *subject) Whole() bool         { return len(s.inScope) == len(s.sources) }

func (s *subject) Describe(*mutant.Scope) string { return "python" + s.python.Version }

func (s *subject) Covers(path string) bool {
	return s.Wants(name) && slices.ContainsFunc(s.Patterns, func(p *lang.Pattern) bool {
		return p.Covers(path) && (s.Role(path) == lang.Code || slices.Contains(s.inScope, path))
	})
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
	switch {
	case slices.Contains(s.inScope, path):
		return lang.Code
	case !s.holds(path) || !isPython(path):
		return lang.Foreign
	case s.isTest(path):
		return lang.Test
	case isTooling(fspath.Relative(s.root, path)):
		return lang.Foreign
	}
	return lang.Code
}

// Weakens takes any file but prose and the code under test for something that the tests may read.
func (s *subject) Weakens(path string) (dirs []string, all bool) {
	if (s.Role(path) == lang.Code || lang.IsProse(path)) && !s.hasDoctests() {
		return nil, false
	}
	return []string{s.root}, false
}

func (s *subject) Find(ctx context.Context, helpers []string) (*lang.Found, error) {
	if len(s.inScope) == 0 {
		return &lang.Found{}, nil
	}
	others := slices.DeleteFunc(slices.Clone(s.sources), func(path string) bool {
		_, in := slices.BinarySearch(s.inScope, path)
		return in
	})
	searched, err := finder.Find(ctx, finder.Request{
		Python: s.python.Executable, Temp: s.NewFolder(), Procs: s.Procs, Files: s.inScope, Context: others, Helpers: helpers,
	})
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

func (s *subject) Inputs(func(string) bool) lang.Inputs {
	settings := slices.Concat([]string{s.python.Version, s.python.Executable, s.python.Base}, s.testArgs)
	// A package that comes or goes can be a plugin, or end a skip.
	for _, site := range s.python.Sites {
		entries, _ := os.ReadDir(site)
		for _, entry := range entries {
			if entry.Name() != "__pycache__" {
				settings = append(settings, entry.Name())
			}
		}
	}
	return lang.Inputs{Settings: settings, Mirror: true}
}

// Reads leaves out the standard library, which the interpreter's version stands for.
func (s *subject) Reads() (variables, paths []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, path := range s.read {
		within := func(dir string) bool { return fspath.Within(dir, path) }
		standard := within(s.python.Stdlib) && !slices.ContainsFunc(s.python.Sites, within)
		if !standard && !within(string(s.Scratch)) && !within(s.bytecode) && !fspath.Within(path, string(s.Scratch)) {
			paths = append(paths, path)
		}
	}
	return nil, slices.Compact(slices.Sorted(slices.Values(paths)))
}

func (s *subject) Close() {
	for _, server := range s.servers {
		server.Close()
	}
	if s.bytecode != "" {
		_ = os.Remove(filepath.Join(s.bytecode, string(s.Scratch))) // a link, if there is one
	}
}
