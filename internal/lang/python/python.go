// Package python mutates Python. Its mutants are woven into mirrors of the project. The tests run in a
// private virtual environment (see venv.go), in which every import of the project leads to the mirror. Most
// trials are forks of a process that has already loaded the tests (see server.go).
package python

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/lang/python/finder"
	"github.com/naysay/naysay/internal/lang/python/testgen"
	"github.com/naysay/naysay/internal/lang/seed"
)

const name = "python"

// Language is Python 3.8 and later, under pytest or unittest.
var Language = lang.Language{
	Name: name, Operators: finder.Operators, Open: openAll, Parses: parses,
	Extensions: []string{".py"}, Interpreted: []string{".py"}, NoManifest: true,
}

// A subject is one Python project: a folder in which its tests are run.
type subject struct {
	hosted.Project
	layout
	python *interpreter
	// temp is the subject's own folder for this run. bytecode is the folder for .pyc files.
	temp, bytecode string

	mu      sync.Mutex // guards what follows
	servers []*server
}

var pythonProgram = regexp.MustCompile(`^(python[\d.]*|pytest|tox|nox)$|\.py$`)

func openAll(ctx context.Context, options lang.Options) (lang.Opened, error) {
	var candidates []hosted.Candidate
	for _, l := range layouts(options) {
		s := &subject{layout: l}
		s.Project = hosted.Project{Layout: &s.layout.Layout, TestFiles: func() []string { return slices.Concat(s.Tests, s.conftests()) }}
		candidates = append(candidates, hosted.Candidate{Project: &s.Project, HasTests: len(l.Tests) > 0, Selects: s.selects, Start: s.start})
	}
	host := hosted.Host{Name: name, Title: "Python", Program: pythonProgram, ConfigArgs: options.Config.Python.TestArgs, ReportsFixtures: true}
	return hosted.Open(ctx, options, host, candidates)
}

func (s *subject) selects(p *lang.Pattern, path string) bool {
	explicit := p.Path == path && (isPython(path) || isScript(path))
	return s.holds(path) && (explicit || s.role(path) == lang.Code && !s.IsFixture(path) && (!s.Ignored(path) || p.Names(path)))
}

func (s *subject) start(ctx context.Context) (_ *lang.Subject, err error) {
	if s.python, err = findInterpreter(ctx, s.Options, s.Root); err != nil {
		return nil, err
	}
	s.temp = s.NewFolder()
	return withoutManageScripts(s.Export(lang.Subject{
		Toolchain: "python" + s.python.Version, Role: s.role, Weakens: s.weakens, Inputs: s.inputs, Close: s.close,
		TestWriter: func() seed.Writer {
			return testgen.New(s.python.Executable, s.NewFolder(), s.Procs, s.layout.Layout, s.settingsFiles())
		},
		Setup: func() lang.Setup { return lang.Setup{Runner: s.runner()} },
		Part: func(stage *lang.Stage) lang.Part {
			s.Notice(fmt.Sprintf("Python %s from %s: %s", s.python.Version, s.python.origin, s.python.Executable))
			p := s.newPart(stage)
			return lang.Part{Build: p.Build, Prepare: p.Prepare, Adopt: p.Adopt}
		},
	}, s.newFinder, s.clockSuites), s.Dir), nil
}

func (s *subject) newFinder(context.Context) (hosted.Finder, error) {
	return finder.New(s.python.Executable, s.NewFolder(), s.Procs), nil
}

func (s *subject) role(path string) lang.Role {
	switch {
	case s.IsInScope(path):
		return lang.Code
	case !s.holds(path) || !isPython(path):
		return lang.Foreign
	case s.isTest(path):
		return lang.Test
	case isTooling(fspath.Relative(s.Root, path)):
		return lang.Foreign
	}
	return lang.Code
}

// weakens assumes that the tests may read any file except prose and the code under test. With doctests,
// those hold tests too.
func (s *subject) weakens(path string) (dirs []string, all bool) {
	if (s.role(path) == lang.Code || lang.IsProse(path)) && !s.hasDoctests() {
		return nil, false
	}
	return []string{s.Root}, false
}

func (s *subject) inputs() lang.Inputs {
	settings := slices.Concat([]string{s.python.Version, s.python.Executable, s.python.Base, s.runner()}, s.RunnerArgs)
	// List the installed packages: one may be a pytest plugin, or decide whether a test skips.
	for _, site := range s.python.Sites {
		entries, _ := os.ReadDir(site)
		for _, entry := range entries {
			if entry.Name() != "__pycache__" {
				settings = append(settings, entry.Name())
			}
		}
	}
	return lang.Inputs{Settings: settings, Code: slices.Concat(s.Sources, s.InScope, s.Tests), Ignores: s.isToolchain}
}

// isToolchain reports whether a path is the interpreter's own, so that its version stands for it, or is naysay's bytecode.
func (s *subject) isToolchain(path string) bool {
	within := func(dir string) bool { return dir != "" && fspath.Within(dir, path) }
	return within(s.python.Stdlib) && !slices.ContainsFunc(s.python.Sites, within) || within(s.bytecode)
}

func (s *subject) close() {
	for _, server := range s.servers {
		server.Close()
	}
	if s.bytecode != "" {
		_ = os.Remove(filepath.Join(s.bytecode, string(s.Scratch))) // a link, if there is one
	}
}
