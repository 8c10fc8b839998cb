package python

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

const pytest, unittest, django = "pytest", "unittest", "django"

var (
	pytestSettings = regexp.MustCompile(`(?m)^\[(tool[.:])?pytest[].]`)
	pytestStyle    = regexp.MustCompile(`(?m)^(import [\w., ]*\bpytest\b|from pytest|(async )?def test|class Test\w*(\(\)|\(object\))?:)`)
	unittestStyle  = regexp.MustCompile(`(?m)\bunittest\b|^\s*class \w+\(\s*[\w.]|^def load_tests\b`)
	loadTests      = regexp.MustCompile(`(?m)^def load_tests\b`)
	// Such a class may or may not be a TestCase, and only importing it would tell. pytest runs it either way.
	derivedClass   = regexp.MustCompile(`(?m)^class Test\w*\([^)]*\)`)
	relativeImport = regexp.MustCompile(`(?m)^from \.`)
)

// runner returns the test runner that the project is written for, or "" if it has no tests.
func (s *subject) runner() string {
	switch {
	case s.Config.Python.Runner != "":
		return s.Config.Python.Runner
	case slices.ContainsFunc(pytestFiles, func(name string) bool { return fspath.Exists(filepath.Join(s.Root, name)) }), lang.Mentions(s.settingsFiles(), pytestSettings):
		return pytest
	case len(s.Tests) == 0:
		return ""
	case len(s.conftests()) > 0, lang.Mentions(s.Tests, pytestStyle), !lang.Mentions(s.Tests, unittestStyle):
		return pytest
	case s.djangoFolder() != "":
		return django
	case s.python.Pytest && !lang.Mentions(s.Tests, loadTests) && slices.ContainsFunc(s.Tests, hasAmbiguousClass):
		return pytest
	}
	return unittest
}

func hasAmbiguousClass(path string) bool {
	content, _ := os.ReadFile(path)
	return slices.ContainsFunc(derivedClass.FindAll(content, -1), func(class []byte) bool {
		return !bytes.Contains(class, []byte("unittest.")) && !bytes.Contains(class, []byte("(TestCase"))
	})
}

// suites returns the project's own tests.
func (p *part) suites() (suites []trial.Suite, err error) {
	switch runner := p.runner(); {
	case runner == "":
		return nil, nil
	case runner == django:
		t, err := p.newSuite(p.stage.Tests, django, cmp.Or(p.djangoFolder(), p.Root), p.RunnerArgs)
		return []trial.Suite{t}, err
	case runner == pytest, p.namesTests():
		t, err := p.newSuite(p.stage.Tests, runner, p.Root, p.RunnerArgs)
		return []trial.Suite{t}, err
	}
	for i, args := range p.discoveries() {
		t, _ := p.newSuite(p.stage.Tests, unittest, p.Root, slices.Concat(args, p.RunnerArgs))
		if suites = append(suites, t); i > 0 {
			t.name += " " + strings.Join(args[:min(len(args), 5)], " ")
		}
	}
	return suites, nil
}

// namesTests reports whether the arguments tell unittest what to run, and not only how.
func (p *part) namesTests() bool {
	for i, arg := range p.RunnerArgs {
		if !strings.HasPrefix(arg, "-") && (i == 0 || p.RunnerArgs[i-1] != "-k") {
			return true
		}
	}
	return false
}

// discoveries returns the arguments for each run of unittest that is needed to find all the tests. One run
// is not always enough, since discovery descends only into packages, and takes only one file pattern.
func (l *layout) discoveries() (all [][]string) {
	namespaces := map[string][]string{}
	for _, test := range l.Tests {
		top := filepath.Dir(test)
		for top != l.Root && fspath.Exists(filepath.Join(top, "__init__.py")) {
			top = filepath.Dir(top)
		}
		args := []string{"discover", "-s", fspath.Relative(l.Root, top)}
		if !strings.HasPrefix(filepath.Base(test), "test") {
			args = append(args, "-p", "*_test.py")
		}
		if _, known := namespaces[top]; !known {
			namespaces[top] = l.namespaceModules(top)
		}
		if namespaces[top] != nil {
			args = namespaces[top]
		}
		if !slices.ContainsFunc(all, func(other []string) bool { return slices.Equal(other, args) }) && lang.Mentions([]string{test}, unittestStyle) {
			all = append(all, args)
		}
	}
	return all
}

// namespaceModules returns the test modules in dir, if it is a package without an __init__.py, as their
// relative imports show. Discovery would load them as top-level modules, and those imports would fail.
func (l *layout) namespaceModules(dir string) (modules []string) {
	tests := slices.DeleteFunc(slices.Clone(l.Tests), func(test string) bool { return filepath.Dir(test) != dir })
	if dir == l.Root || !lang.Mentions(tests, relativeImport) {
		return nil
	}
	for _, test := range l.Tests {
		if fspath.Within(dir, test) {
			modules = append(modules, strings.ReplaceAll(strings.TrimSuffix(fspath.Relative(l.Root, test), ".py"), "/", "."))
		}
	}
	return modules
}

func (p *part) newSuite(detector, runner, dir string, args []string) (*suite, error) {
	if runner == pytest && !p.python.Pytest {
		return nil, mutant.Invalidf(mutant.ToolFailed, "the tests in %s need pytest, which %s does not have", fspath.Relative(p.Dir, dir), p.python.Executable).
			WithHint("%s", p.python.howToGetPytest())
	}
	if runner == django && !fspath.Exists(filepath.Join(dir, manageScript)) {
		return nil, mutant.Invalidf(mutant.ToolFailed, "the runner is django, but %s has no %s", fspath.Relative(p.Dir, dir), manageScript).
			WithHint("sweep from the folder that has it, with a naysay.toml there")
	}
	t := &suite{part: p, detector: detector, runner: runner, name: runner, dir: dir, args: args, reach: p.Reach(p.holds)}
	if dir != p.Config.Root {
		t.name += " in " + fspath.Relative(p.Config.Root, dir)
	}
	return t, nil
}

var runnerCommand = regexp.MustCompile(`^(?:(?:python[\d.]* -m )?(pytest|unittest)|python[\d.]* (?:\./)?manage\.py test)$`)

// Adopt implements [lang.Part.Adopt] for pytest, unittest or manage.py in the project's own environment. As a plain
// command, a run in which every test skips would look like a pass.
func (p *part) Adopt(_ context.Context, d config.Detector) ([]trial.Suite, error) {
	words := append([]string{filepath.Base(d.Command[0])}, d.Command[1:]...)
	if strings.Contains(d.Command[0], "/") {
		program, err := detector.Resolve(d.Command[0], p.WorkTree(p.Config.Root), nil)
		if err != nil || filepath.Dir(program) != filepath.Dir(p.python.Executable) {
			return nil, nil
		}
	} else if version := strings.TrimPrefix(words[0], "python"); version != words[0] && !strings.HasPrefix(p.python.Version+".", version) {
		return nil, nil
	}
	for _, n := range []int{1, 3} {
		if match := runnerCommand.FindStringSubmatch(strings.Join(words[:min(n, len(words))], " ")); match != nil && words[0] != unittest {
			t, err := p.newSuite(d.Name, cmp.Or(match[1], django), p.Config.Root, slices.Concat(words[n:], p.RunnerArgs))
			if err != nil {
				return nil, err
			}
			t.name, t.reach = d.Name, func(*mutant.Mutant) bool { return true }
			return []trial.Suite{t}, nil
		}
	}
	return nil, nil
}
