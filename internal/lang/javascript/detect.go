package javascript

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

var (
	importsVitest = regexp.MustCompile(`["']vitest["']|\bimport\.meta\.vitest\b`)
	noTestScript  = regexp.MustCompile(`^\s*$|^echo [^&;|]*((&&|;) *exit \d)?$`)
)

// planOf returns how a package is tested: as the config says, or its test script, or else its files.
func (s *subject) planOf(p *pkg) plan {
	var found plan
	scripted := !noTestScript.MatchString(p.scripts["test"])
	if scripted {
		found.addScript(p, "test", nil, nil, 0)
	}
	tests := slices.DeleteFunc(slices.Clone(p.files), func(path string) bool { return s.kindOf(path) != test && !slices.Contains(s.selfTesting, path) })
	if len(found.unknown) > 0 && !found.opaque {
		if found.opaque = !s.onlyWrapsVitest(p, found.unknown, tests); !found.opaque && len(found.runs) == 0 {
			found.runs = []invocation{{runner: vitest}}
		}
	}
	runner := s.Config.JavaScript.Runner
	switch named := func(run invocation) bool { return run.runner == runner }; {
	case runner != "" && slices.ContainsFunc(found.runs, named):
		found.runs, found.opaque = slices.DeleteFunc(found.runs, func(run invocation) bool { return !named(run) }), false
		return found
	case runner != "" && len(tests) == 0 && (p != s.packages[0] || len(s.packages) > 1):
		return plan{}
	case runner != "":
	case found.delegates && len(s.packages) > 1 && len(found.runs) == 0 && !found.opaque:
		runner = s.runnerOf(p, tests)
	case scripted:
		found.opaque = found.opaque || found.delegates && len(s.packages) == 1
		if found.opaque || len(found.runs) > 0 {
			return found
		}
		fallthrough
	default:
		// If the top package has a runner, it may be what runs this member's files, so do not guess another.
		if top := s.packages[0]; p == top || len(s.planOf(top).runs) == 0 {
			runner = s.runnerOf(p, tests)
		}
	}
	found.runs, found.opaque = nil, false
	if runner != "" {
		found.runs = []invocation{{runner: runner, command: []string{"node", "--test"}}}
	}
	return found
}

var specFile = regexp.MustCompile(`[-_.](test|spec)\.\w+$`)

// onlyWrapsVitest reports whether a test script's unknown commands can be replaced by plain Vitest. They
// can if each is an installed tool, and every test file imports Vitest. That is worth doing because such a
// tool may also lint, and a lint error must not count as a catch. A command with more than one argument, or
// that names a runner, may be setting something up, so it is kept.
func (s *subject) onlyWrapsVitest(p *pkg, commands [][]string, tests []string) bool {
	for _, words := range commands {
		has := func(in *pkg) bool {
			return fspath.Exists(filepath.Join(s.WorkTree(in.dir), nodeModules, ".bin", words[0]))
		}
		if !has(p) && !has(s.packages[0]) || slices.ContainsFunc(words, nodeProgram.MatchString) || len(words) > 2 {
			return false
		}
	}
	specs := slices.DeleteFunc(slices.Clone(tests), func(path string) bool { return !specFile.MatchString(path) })
	return len(specs) > 0 && !slices.ContainsFunc(specs, func(path string) bool { return !lang.Mentions([]string{path}, importsVitest) })
}

// runnerOf returns the runner that a package's config and tests are written for, or "".
func (s *subject) runnerOf(p *pkg, tests []string) string {
	has := func(glob string) bool {
		found, _ := config.Glob(p.dir, glob)
		return len(found) > 0
	}
	needs := func(name string) bool {
		return len(tests) > 0 && (slices.Contains(p.needs, name) || slices.Contains(s.packages[0].needs, name))
	}
	switch {
	case has("vitest.{config,workspace}.*"), lang.Mentions(tests, importsVitest):
		return vitest
	case has("jest.config.*"), p.hasJest:
		return jest
	case has(".mocharc.*"), p.hasMocha:
		return mocha
	case lang.Mentions(tests, importsNodeTest):
		return nodeTest
	case needs(vitest):
		return vitest
	case needs(jest):
		return jest
	case needs(mocha):
		return mocha
	}
	return ""
}

// Adopt implements [lang.Part.Adopt] for the runners that naysay knows. As a plain command, a run in which
// every test skips would look like a pass.
func (p *part) Adopt(ctx context.Context, d config.Detector) ([]trial.Suite, error) {
	env, words := unwrap(d.Command)
	if len(words) == 0 || !p.holds(p.Config.Root) {
		return nil, nil
	}
	run, known := invocationOf(words, p.Config.Root)
	if run.env = env; !known {
		return nil, nil
	}
	r, err := p.newRunner(ctx, d.Name, p.Config.Root, run)
	if err != nil || r.Opaque {
		return nil, err
	}
	if len(r.Files) == 0 {
		return nil, mutant.Invalidf(mutant.NoTests, "%s: %s finds no test file", d.Place, run.runner).WithHint("check the command's arguments")
	}
	r.reach = func(*mutant.Mutant) bool { return true }
	return r.suites(), nil
}
