package finder_test

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/lang/hosted/findertest"
	"github.com/naysay/naysay/internal/lang/python/finder"
	"github.com/naysay/naysay/internal/mutant"
)

// mayRepeat matches the operators whose edit may also be that of another family.
var mayRepeat = regexp.MustCompile(`^refusal\.(statement|fallthrough|verdict|skip|shortcut|attachment|scope|constraint|sanitiser)$`)

// compareRuns also checks that no two sites make the same edit, and that all have a woven form.
func compareRuns(t *testing.T, files []hosted.File) {
	t.Helper()
	for _, f := range files {
		edits := map[string][]string{}
		for _, s := range f.Sites {
			edit := string(findertest.Plain(f, s))
			repeats := slices.ContainsFunc(edits[edit], func(other string) bool {
				return mutant.Family(other) == mutant.Family(s.Operator) || !mayRepeat.MatchString(other) && !mayRepeat.MatchString(s.Operator)
			})
			if repeats || edit == string(f.Bytes) {
				t.Errorf("%s:%d: %s repeats another edit, or changes nothing", f.Path, findertest.LineOf(f.Bytes, s.Start), s.Operator)
			}
			edits[edit] = append(edits[edit], s.Operator)
		}
	}
	if unwoven := py.CompareRuns(t, files, finder.Expressions, python, "-I", "-S", "-B", "-Wignore", "testdata/compare_runs.py"); unwoven != nil {
		t.Errorf("these sites have no woven form: %q", unwoven)
	}
}

func TestBehaviour(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	paths := findertest.Fixtures(t, "behaviour")
	if exec.Command(python, "-c", "from ast import Match").Run() != nil {
		paths = slices.DeleteFunc(paths, func(path string) bool { return filepath.Base(path) == "matching.py" })
	}
	compareRuns(t, py.Find(t, paths...))
}

func TestEncodings(t *testing.T) {
	t.Parallel()
	const code = "\f\ndef f(é, b):\n\tif 'é' != é and (é\n\t\t< b): raise ValueError('ü')\n\tif b: note('ß'); é = 2\n\treturn é"
	latin := strings.NewReplacer("é", "\xe9", "ü", "\xfc", "ß", "\xdf")
	compareRuns(t, py.Find(t,
		findertest.Write(t, "crlf.py", strings.ReplaceAll(code, "\n", "\r\n")),
		findertest.Write(t, "cr.py", strings.ReplaceAll(code, "\n", "\r")),
		findertest.Write(t, "mixed.py", strings.Replace(code, "\n", "\r\n", 3)),
		findertest.Write(t, "bom.py", "\ufeff"+code[2:]),
		findertest.Write(t, "latin.py", "# -*- coding: latin-1 -*-\n"+latin.Replace(code))))
}

func TestRandomExpressions(t *testing.T) {
	t.Parallel()
	expression := findertest.Expressions([]string{"a", "b", "a", "b", "2", "note(a)", "note(b)"},
		"_ and _", "_ or _", "(not _)", "_ < _", "(_ >= _)", "(_ == _)", "_ + _", "(_ * _)", "_ & _", "_ | _", "(_ if _ else _)", "(_  # why\n - _)", "(_)and(_)", "(_ <= _ < _)")
	codes := make([]string, 40)
	for i := range codes {
		codes[i] = fmt.Sprintf("def f(a, b):\n    if %s:\n        note(0)\n    return %s\n", expression(3), expression(3))
	}
	compareRuns(t, py.FindIn(t, codes...))
}

func TestLinesStay(t *testing.T) {
	t.Parallel()
	for _, f := range py.Find(t, findertest.Fixtures(t, "sites")...) {
		woven := bytes.TrimSuffix(py.WeaveAll(t, f, 1), []byte("_naysay = SWITCH\n"))
		if findertest.LineOf(woven, len(woven)) != findertest.LineOf(f.Bytes, len(f.Bytes)) {
			t.Errorf("%s has other lines when woven:\n%s", f.Path, woven)
		}
	}
}

// A project may turn warnings into errors, as pytest's filterwarnings does.
func TestWovenCodeCompilesWithNoWarning(t *testing.T) {
	t.Parallel()
	literals := findertest.Write(t, "literals.py", "def f(n, s):\n    return (n < 0 and '-' or '+', s or 0, s or (), n and 1.5)\n")
	args := []string{"-W", "error", "-c", "import sys\nfor path in sys.argv[1:]: compile(open(path).read(), path, 'exec')"}
	for _, f := range py.Find(t, append(findertest.Fixtures(t, "sites"), literals)...) {
		args = append(args, findertest.Write(t, "woven.py", string(py.WeaveAll(t, f, 1))))
	}
	if output, err := exec.Command(python, args...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestDeepNestingStillCompiles(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	f := py.Find(t, findertest.Write(t, "sum.py", "def f(a):\n    return a"+strings.Repeat(" + a", 250)+"\n"))[0]
	woven := findertest.Write(t, "woven.py", string(py.WeaveAll(t, f, 1)))
	if output, err := exec.Command(python, "-c", "import sys; compile(open(sys.argv[1]).read(), '', 'exec')", woven).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
