//go:build linux || darwin

package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

const tinyPython = `def tested(): return 1 < 2
def untested(): return 3 < 4
`

// A pythonFixture is a tiny package, and an environment whose pytest is a stand-in.
type pythonFixture struct {
	fixture
	venv venv
	site string // relative to the root
}

func newPythonFixture(t *testing.T) pythonFixture {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("needs python3")
	}
	t.Parallel()
	root := t.TempDir()
	f := pythonFixture{fixture: fixture{t, root, filepath.Join(root, "project")}, venv: venv(filepath.Join(root, "venv"))}
	if _, err := output(t.Context(), root, nil, "python3", "-m", "venv", "--without-pip", "venv"); err != nil {
		t.Fatal(err)
	}
	f.site = f.python(`import os, sysconfig; print(os.path.relpath(os.path.realpath(sysconfig.get_path("purelib"))))`)
	f.write("project/pyproject.toml", "")
	f.write("project/tiny/__init__.py", tinyPython)
	f.write(f.site+"/pytest.py", "import tiny\nassert tiny.tested(), 'noticed'\n")
	return f
}

func (f pythonFixture) python(program string) string {
	f.Helper()
	out, err := output(f.Context(), f.root, nil, f.venv.bin("python"), "-c", program)
	if err != nil {
		f.Fatal(err)
	}
	return out
}

func (f pythonFixture) expect(args []string, code int, wants ...string) {
	f.Helper()
	f.fixture.expect(append(args, "-venv", string(f.venv)), code, wants...)
}

func pythonEdit(operator, original, replacement, status string) mutant {
	start := strings.Index(tinyPython, original)
	return mutant{
		File: "tiny/__init__.py", Operator: operator, Start: start, End: start + len(original),
		Original: original, Replacement: replacement, Status: status,
	}
}

// The edits have one size and follow within a second, so stale bytecode would give them one answer.
func TestPythonOracleRunsEachEditAfresh(t *testing.T) {
	testtree.Long(t)
	f := newPythonFixture(t)
	mutants := []mutant{
		pythonEdit("compare.a", "1 < 2", "1 > 2", "caught"),
		pythonEdit("compare.b", "3 < 4", "3 > 4", "unfired"),
		pythonEdit("compare.c", "1 < 2", "2 < 1", "caught"),
	}
	f.expect([]string{"fill", "-j", "1", "-result", f.result("list", mutants...)}, 0, "3 to run", " 3 2 1 0")
	f.expect(f.oracle(mutants...), 0, "0 to run", " 3 3 0 0 0 ")
}

func TestPythonOracleDetectsFalseVerdictsAndSyntaxErrors(t *testing.T) {
	testtree.Long(t)
	f := newPythonFixture(t)
	f.expect(f.oracle(pythonEdit("a", "1 < 2", "False", "survived"), pythonEdit("b", "3 < 4", "3 <", "caught")), 1,
		"naysay: survived; pytest: red, red", "noticed", "SyntaxError", "1 disagree, 1 unviable")
}

func TestPythonOracleRefusesAnInstalledCopy(t *testing.T) {
	testtree.Long(t)
	f := newPythonFixture(t)
	f.write(f.site+"/tiny/__init__.py", tinyPython)
	f.write(f.site+"/pytest.py", "import sys\ndel sys.path[0]\nimport tiny\n")
	f.expect(f.oracle(pythonEdit("a", "3 < 4", "False", "unfired")), 3, "the tests do not import the edited copy of tiny/__init__.py")
}

func TestEveryKeepsAFamilyAndSamplesTheRest(t *testing.T) {
	testtree.Long(t)
	f := newPythonFixture(t)
	refusals := []mutant{pythonEdit("refusal.a", "1 < 2", "False", "caught"), pythonEdit("refusal.b", "1 < 2", "None", "caught")}
	others := []mutant{pythonEdit("logic.a", "3 < 4", "False", "unfired"), pythonEdit("logic.b", "3 < 4", "None", "unfired")}
	flags := []string{"-every", "refusal", "-sample", "1"}
	f.expect(append(f.oracle(append(others, refusals...)...), flags...), 0, "all 2 refusal mutants, and 1 of 2 others", " 3 3 0 0 0 ")
	f.expect(append(f.oracle(others...), flags...), 3, `no mutant is of the family "refusal"`)
	f.expect(append(f.oracle(refusals...), flags...), 3, "leaves none to sample")
}

// The resolver is a stand-in, so that nothing is looked up even if the hook fails.
func TestOfflineHookResolvesOnlyLoopback(t *testing.T) {
	testtree.Long(t)
	f := newPythonFixture(t)
	f.write(f.site+"/a.pth", "import _socket; _socket.getaddrinfo = lambda *args: []\n")
	f.write(f.site+"/b.pth", offlineHook)
	got := f.python(`import socket
for host in "127.0.0.1", "name.invalid":
    try: print(socket.getaddrinfo(host, 0))
    except OSError as e: print(e.strerror)`)
	if got != "[]\nbench is offline" {
		t.Errorf("got %q", got)
	}
}

// mutmut returns arguments that race stand-ins for naysay and for mutmut, which records these exit codes.
func (f pythonFixture) mutmut(codes string) []string {
	f.standIn("venv/bin/mutmut", fmt.Sprintf(`mkdir mutants && grep only_mutate pyproject.toml >>"$log" &&
echo '{"exit_code_by_key": {%s}}' >mutants/tiny.py.meta`, codes))
	m := pythonEdit("a", "1 < 2", "False", "caught")
	naysay := f.standIn("naysay", fmt.Sprintf("echo \"$VIRTUAL_ENV\" >>\"$log\"\ncase \"$*\" in *--quick*) %s;; *) %s;; esac",
		f.answer(saysQuick, m), f.answer("", m)))
	return []string{"rivals", "-mutmut", "-quick", "-rounds", "2", "-j", "1", "-naysay", naysay}
}

func TestMutmutCountsWhatWasExecutedAndMissesItsBounds(t *testing.T) {
	testtree.Long(t)
	f := newPythonFixture(t)
	args := f.mutmut(`"a": 1, "b": 0, "c": -24, "d": 33`)
	f.expect(append(args, "-min-mutmut", "1e12", "-min-quick", "2e12"), 1,
		"mutmut 4 3 ", "as fast as mutmut, not 1e+12", "as fast as mutmut, not 2e+12")
	f.expect(append(args, "-only", "tiny/__init__.py"), 0)
	for _, want := range []string{
		"sweep tiny --json", "--quick --ops=all -j 1", "/venv\n", "run --max-children 1\nonly_mutate = []",
		"sweep tiny/__init__.py --json", `only_mutate = ["tiny/__init__.py"]`,
	} {
		if !strings.Contains(f.calls(), want) {
			t.Errorf("no %q in:\n%s", want, f.calls())
		}
	}
}

func TestMutmutGivesNoFigureForADoubtfulRun(t *testing.T) {
	testtree.Long(t)
	f := newPythonFixture(t)
	for codes, want := range map[string]string{
		`"a": 0, "b": 36`:   "mutmut: it killed none of the 2 mutants",
		`"a": 33`:           "it executed none of its 1 mutants",
		`"a": 1, "b": null`: "it did not get to b",
		`"a": 1, "b": 99`:   "b: unknown exit code 99",
	} {
		f.expect(f.mutmut(codes), 3, want)
	}
}

func TestPythonUsage(t *testing.T) {
	testtree.Long(t)
	f := newPythonFixture(t)
	for _, args := range [][]string{{"ratio"}, {"loop"}, {"scale"}, {"rivals", "-gremlins"}, {"fill", "-skip", "x"}} {
		f.expect(args, 2, "is for Go")
	}
	f.fixture.expect([]string{"fill"}, 2, "a Python folder needs -venv")
}

func TestPythonLeavesOut(t *testing.T) {
	p := &pythonProject{without: []string{"a/b"}, slow: []string{"json"}}
	for file, want := range map[string][2]bool{
		"a/b/c.py": {true, true}, "a/bc.py": {false, false}, "a/__pycache__/x.pyc": {true, true},
		"json": {false, true}, "jsonschema/x.py": {false, false},
	} {
		if got := [2]bool{p.leavesOut(file, false), p.leavesOut(file, true)}; got != want {
			t.Errorf("%s: got %v without and with -short, want %v", file, got, want)
		}
	}
}
