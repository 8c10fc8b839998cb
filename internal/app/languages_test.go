package app

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/session"
)

var goProject = files{
	"go.mod":    "module m\n",
	"m.go":      "package m\n\nfunc Check(n int) {\n\tif n < 0 {\n\t\tpanic(n)\n\t}\n}\n",
	"m_test.go": "package m\n\nimport \"testing\"\n\nfunc TestCheck(t *testing.T) {\n\tdefer func() { recover() }()\n\tCheck(-1)\n\tt.Fail()\n}\n",
}

func TestAFailingGoCommandStopsASweep(t *testing.T) {
	refuses(t, injected, listing, goProject, failing("go", "env*"))
	refuses(t, injected, listing, goProject, failing("go", "list*"))
	refuses(t, injected, sweeping, goProject, failing("go", "test*"))
	refuses(t, injected, clocking, goProject, failing("go", "env*"))
	refuses(t, injected, clocking, goProject, failing("go", "test*"))
}

func TestGoThatCannotBeTestedHereStopsASweep(t *testing.T) {
	testtree.Long(t)
	refuses(t, "is in the module cache", sweeping, goProject, func(l *lab) { l.Setenv("GOMODCACHE", filepath.Dir(l.Dir)) })
	refuses(t, "does not build", listing, goProject, with(files{"sub/a.go": "no package"}))
	refuses(t, "m/sub does not build", listing, goProject, with(files{"sub/a.go": "no package"}), asking(func(r *session.Request) { r.Patterns = []string{"./sub"} }))
	refuses(t, `declared for "sound", the tests of m/user do not build`, sweeping, goProject, with(files{
		"spare.go": "package m\n\nfunc Spare() {}\n", "naysay.toml": declaring("spare.go", "func Spare", "func Other"),
		"user/user_test.go": "package user\nimport (\"m\"; \"testing\")\nfunc TestSpare(*testing.T) { m.Spare() }",
	}))
	refuses(t, injected, sweeping, goProject, failing("go", "build*"),
		with(files{"cmd/main.go": "package main\nimport \"m\"\nfunc main() { m.Check(0) }", "naysay.toml": "[[detector]]\nname = 'b'\nkind = 'tests'\nbuild = './cmd'\ncommand = ['{bin}']"}))
	refuses(t, "do not build", sweeping, goProject, with(files{"m_test.go": "package m\nimport \"testing\"\nfunc TestX(*testing.T) { gone() }"}))
	refuses(t, "and not a command", sweeping, goProject, with(files{"naysay.toml": "[[detector]]\nname = 'b'\nkind = 'tests'\nbuild = '.'\ncommand = ['{bin}']"}))
	refuses(t, "not with naysay's probes", sweeping, goProject, wrapped("go", "test*-overlay=/*", "echo '# m' >&2; echo './other.go:1:1: no' >&2; exit 1"))
}

func TestAFatalErrorNamesItsTest(t *testing.T) {
	testtree.Long(t)
	refuses(t, "TestFatal (in m) crashes", sweeping, goProject,
		with(files{"fatal_test.go": "package m\nimport (\"sync\"; \"testing\")\nfunc TestFatal(*testing.T) { new(sync.Mutex).Unlock() }"}))
}

var pythonProject = files{
	"pyproject.toml": "",
	"m.py":           "def check(n):\n    if n < 0:\n        raise ValueError(n)\n",
	"test_m.py":      "import unittest, m\nclass T(unittest.TestCase):\n    def test(self):\n        self.assertRaises(ValueError, m.check, -1)\n",
}

var noEnvironment = setting("VIRTUAL_ENV", "")

func TestAPythonThatDoesNotWorkStopsASweep(t *testing.T) {
	testtree.Long(t)
	refuses(t, "neither python3 nor python", listing, pythonProject, noEnvironment, without("python3"))
	refuses(t, "has no working python", listing, pythonProject, setting("VIRTUAL_ENV", "/dev/null/venv"))
	refuses(t, "naysay.toml:2", listing, pythonProject, with(files{"naysay.toml": "[python]\ninterpreter = './gone'"}))
	refuses(t, "does not work as Python", listing, pythonProject, noEnvironment, failing("python3", "*"))
	refuses(t, "is Python 2.7", listing, pythonProject, noEnvironment, wrapped("python3", "*", `echo '{"Old": true, "Version": "2.7"}'; exit`))
	refuses(t, "not valid", listing, pythonProject, with(files{"m.py": "def ("}))
}

// noPytest has Python say that it lacks pytest, whatever is installed.
var noPytest = wrapped("python3", "*describe.py", `PATH=${PATH#*:} python3 "$@" | sed 's/"Pytest": true/"Pytest": false/'; exit`)

func TestPytestMustBeThere(t *testing.T) {
	testtree.Long(t)
	for _, op := range []operation{sweeping, clocking} {
		refuses(t, "need pytest", op, pythonProject, noEnvironment, noPytest, with(files{"conftest.py": ""}))
	}
	refuses(t, "need pytest", sweeping, pythonProject, noEnvironment, noPytest, with(files{"naysay.toml": "[[detector]]\nname = 't'\nkind = 'tests'\ncommand = ['pytest']"}))
}

// compiling has Python name a shell script as the program that checks source.
func compiling(script string) step {
	return func(l *lab) {
		fake := filepath.Join(l.TempDir(), "python")
		l.must(os.WriteFile(fake, []byte("#!/bin/sh\ncase \"$*\" in '-I -S -B -c'*) "+script+";; esac\nexec python3 \"$@\"\n"), 0o755))
		wrapped("python3", "*describe.py", `PATH=${PATH#*:} python3 "$@" | sed 's|"Executable": "[^"]*"|"Executable": "`+fake+`"|'; exit`)(l)
	}
}

func TestPythonMustVouchForWovenCode(t *testing.T) {
	testtree.Long(t)
	refuses(t, injected, sweeping, pythonProject, noEnvironment, compiling("echo "+injected+" >&2; exit 97"))
	refuses(t, "invalid character", sweeping, pythonProject, noEnvironment, compiling("echo garbage; exit"))
}

func TestAClockRunThatIsRedTodaySaysWhy(t *testing.T) {
	testtree.Long(t)
	python := func(body string) step {
		return with(files{"test_m.py": "import os, unittest\nclass T(unittest.TestCase):\n    def test_today(self):\n        " + body + "\n"})
	}
	refuses(t, "AssertionError: the cause", clocking, pythonProject, python("self.fail('the cause')"))
	refuses(t, "exit status 7", clocking, pythonProject, python("os._exit(7)"))
	refuses(t, "today in m.test.js fails", clocking, nodeProject, withParser, with(files{"m.test.js": "require('node:test')('today', () => { throw new Error('the cause'); });"}))
	refuses(t, "exit status 7", clocking, nodeProject, withParser, with(files{"m.test.js": "process.exit(7);"}))
}

func TestAnEditToPythonIsCheckedByPython(t *testing.T) {
	testtree.Long(t)
	edit := func(find, replace string) step {
		return with(files{"m.py": "n = 1\nprint(n < 0)\n", "naysay.toml": shellTests + declaring("m.py", find, replace)})
	}
	refuses(t, "does not build", sweeping, shellProject, edit("n < 0", "n <"))
	refuses(t, "changes only layout or comments", sweeping, shellProject, edit("n < 0", "(n < 0)"))
	refuses(t, injected, sweeping, shellProject, noEnvironment, edit("n < 0", "False"), at("trials", failing("python3", "*")))
}

var nodeProject = files{
	"package.json": `{"name": "m", "scripts": {"test": "node --test"}}`,
	"m.js":         "exports.check = (n) => {\n  if (n < 0) throw new Error('negative');\n};\n",
	"m.test.js":    "require('node:test')('t', () => require('node:assert').throws(() => require('./m.js').check(-1)));\n",
}

// withParser spares the project a download.
func withParser(l *lab) {
	l.must(os.Mkdir(filepath.Join(l.Dir, "node_modules"), 0o755))
	l.must(os.Symlink(filepath.Join(testtree.NodeModules(l.T), "@babel"), filepath.Join(l.Dir, "node_modules", "@babel")))
}

func offline(l *lab) {
	l.Setenv("npm_config_offline", "true")
	l.Setenv("npm_config_cache", l.TempDir())
}

func scripted(scripts string) step {
	return with(files{"package.json": `{"name": "m", "scripts": {` + scripts + `}}`})
}

func TestANodeThatDoesNotWorkStopsASweep(t *testing.T) {
	testtree.Long(t)
	refuses(t, "node is not on PATH", listing, nodeProject, without("node"))
	refuses(t, "does not work as Node", listing, nodeProject, failing("node", "*"))
	refuses(t, "lacks process.getBuiltinModule", listing, nodeProject, wrapped("node", "*", "echo 18.0.0,undefined,node; exit"))
	refuses(t, "ENOTCACHED", listing, nodeProject, offline)
	refuses(t, "package.json:1", listing, nodeProject, with(files{"package.json": "{,"}))
	refuses(t, "pnpm-workspace.yaml: ", listing, nodeProject, with(files{"pnpm-workspace.yaml": "packages: ["}))
	refuses(t, "not valid", listing, nodeProject, withParser, with(files{"m.js": "let ("}))
	refuses(t, "not valid", clocking, nodeProject, withParser, with(files{"m.js": "let ("}))
}

func TestARunnerMustStart(t *testing.T) {
	for _, op := range []operation{sweeping, clocking} {
		refuses(t, "need jest, which is not installed", op, nodeProject, withParser, scripted(`"test": "jest"`))
	}
	refuses(t, "node does not start", sweeping, nodeProject, withParser, scripted(`"test": "node --bad-option --test"`))
	refuses(t, "does not take its arguments", sweeping, nodeProject, withParser, asking(func(r *session.Request) { r.TestArgs = []string{"--bad-option"} }))
	refuses(t, "run as a command", clocking, nodeProject, withParser, scripted(`"test": "sh check.sh"`))
	refuses(t, "finds no test file", sweeping, nodeProject, withParser, sh("rm m.test.js"), with(files{"naysay.toml": "[[detector]]\nname = 't'\nkind = 'tests'\ncommand = ['node', '--test']"}))
	refuses(t, "need jest", sweeping, nodeProject, withParser, with(files{"naysay.toml": "[[detector]]\nname = 't'\nkind = 'tests'\ncommand = ['jest']"}))
}

func TestABuildStepMustPass(t *testing.T) {
	building := func(command string) step { return with(files{"naysay.toml": "[javascript]\nbuild = " + command}) }
	for _, op := range []operation{sweeping, clocking} {
		refuses(t, "the build step `./gone` cannot run", op, nodeProject, withParser, building("['./gone']"))
		refuses(t, "build-failed: the build step `false`", op, nodeProject, withParser, building("['false']"))
	}
	refuses(t, "it names no program", sweeping, nodeProject, withParser, building("['A=b']"))
}

func TestAnEditToJavaScriptIsCheckedByNode(t *testing.T) {
	testtree.Long(t)
	edit := func(find, replace string) step {
		return with(files{"m.js": "console.log(n < 0);\n", "naysay.toml": shellTests + declaring("m.js", find, replace)})
	}
	refuses(t, "does not build", sweeping, shellProject, withParser, edit("n < 0", "n <"))
	refuses(t, "changes only layout or comments", sweeping, shellProject, withParser, edit("n < 0", "n /**/ < 0"))
	refuses(t, injected, sweeping, shellProject, withParser, edit("n < 0", "false"), at("trials", failing("node", "*")))
	refuses(t, "ENOTCACHED", sweeping, shellProject, edit("n < 0", "false"), offline, asking(func(r *session.Request) { r.Language = "shell" }))
}
