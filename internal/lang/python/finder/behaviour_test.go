package finder_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/lang/patch"
	"github.com/naysay/naysay/internal/lang/python/finder"
)

// weaveAll weaves every site that has a woven form, numbered by its index.
func weaveAll(t *testing.T, f finder.File) []byte {
	t.Helper()
	var mutants []patch.Mutant
	for n, s := range f.Sites {
		if s.Patches != nil {
			mutants = append(mutants, patch.Mutant{Number: n, Patches: s.Patches})
		}
	}
	if kept := patch.Compatible(mutants); len(kept) != len(mutants) {
		t.Errorf("%s: only %d of %d mutants weave together", f.Path, len(kept), len(mutants))
	}
	// The order must not matter.
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(mutants), func(i, j int) { mutants[i], mutants[j] = mutants[j], mutants[i] })
	return finder.Weave(f, mutants, "_naysay = SWITCH")
}

// compareRuns checks that each mutant does the same woven as plain, and nothing unless it fires.
func compareRuns(t *testing.T, files []finder.File) {
	t.Helper()
	var cases []any
	for _, f := range files {
		var mutants []any
		edits := map[string]bool{string(f.Bytes): true}
		for _, s := range f.Sites {
			name := fmt.Sprintf("line %d, %s to %q", lineOf(f.Bytes, s.Start), s.Operator, s.Replacement)
			plain := slices.Concat(f.Bytes[:s.Start], []byte(s.Replacement), f.Bytes[s.End:])
			if edits[string(plain)] || s.Patches == nil {
				t.Errorf("%s: %s repeats an edit, or has no woven form", f.Path, name)
			}
			edits[string(plain)] = true
			mutants = append(mutants, map[string]any{"Name": name, "Plain": plain})
		}
		if len(mutants) == 0 {
			t.Fatalf("%s has no sites", f.Path)
		}
		cases = append(cases, map[string]any{"Name": filepath.Base(f.Path), "Original": f.Bytes, "Woven": weaveAll(t, f), "Mutants": mutants})
	}
	request, err := json.Marshal(map[string]any{"Cases": cases, "Expressions": finder.Expressions})
	if err != nil {
		t.Fatal(err)
	}
	output, err := exec.Command(python, "-I", "-S", "-B", "-Wignore", "testdata/compare_runs.py", write(t, "request.json", string(request))).CombinedOutput()
	if err != nil || len(output) > 0 {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestBehaviour(t *testing.T) {
	t.Parallel()
	paths := fixtures(t, "behaviour")
	if exec.Command(python, "-c", "from ast import Match").Run() != nil {
		paths = slices.DeleteFunc(paths, func(path string) bool { return filepath.Base(path) == "matching.py" })
	}
	compareRuns(t, find(t, paths...))
}

func TestEncodings(t *testing.T) {
	t.Parallel()
	const code = "\f\ndef f(é, b):\n\tif 'é' != é and (é\n\t\t< b): raise ValueError('ü')\n\tif b: note('ß'); é = 2\n\treturn é"
	latin := strings.NewReplacer("é", "\xe9", "ü", "\xfc", "ß", "\xdf")
	compareRuns(t, find(t,
		write(t, "crlf.py", strings.ReplaceAll(code, "\n", "\r\n")),
		write(t, "cr.py", strings.ReplaceAll(code, "\n", "\r")),
		write(t, "mixed.py", strings.Replace(code, "\n", "\r\n", 3)),
		write(t, "bom.py", "\ufeff"+code[2:]),
		write(t, "latin.py", "# -*- coding: latin-1 -*-\n"+latin.Replace(code))))
}

func TestRandomExpressions(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var expression func(depth int) string
	expression = func(depth int) string {
		if depth == 0 {
			return pick("a", "b", "a", "b", "2", "note(a)", "note(b)")
		}
		form := pick("_ and _", "_ or _", "(not _)", "_ < _", "(_ >= _)", "(_ == _)", "_ + _", "(_ * _)", "_ & _", "_ | _",
			"(_ if _ else _)", "(_  # why\n - _)", "(_)and(_)", "(_ <= _ < _)")
		parts := strings.Split(form, "_")
		for i := range parts[1:] {
			parts[i] += expression(random.IntN(depth))
		}
		return strings.Join(parts, "")
	}
	var paths []string
	for i := range 40 {
		code := fmt.Sprintf("def f(a, b):\n    if %s:\n        note(0)\n    return %s\n", expression(3), expression(3))
		paths = append(paths, write(t, fmt.Sprintf("random%d.py", i), code))
	}
	compareRuns(t, find(t, paths...))
}

func TestLinesStay(t *testing.T) {
	t.Parallel()
	for _, f := range find(t, fixtures(t, "sites")...) {
		woven := bytes.TrimSuffix(weaveAll(t, f), []byte("_naysay = SWITCH\n"))
		if lineOf(woven, len(woven)) != lineOf(f.Bytes, len(f.Bytes)) {
			t.Errorf("%s has other lines when woven:\n%s", f.Path, woven)
		}
	}
}

func TestDeepNestingStillCompiles(t *testing.T) {
	t.Parallel()
	f := find(t, write(t, "sum.py", "def f(a):\n    return a"+strings.Repeat(" + a", 250)+"\n"))[0]
	if err := os.WriteFile(f.Path, weaveAll(t, f), 0o600); err != nil {
		t.Fatal(err)
	}
	if output, err := exec.Command(python, "-c", "import sys; compile(open(sys.argv[1]).read(), '', 'exec')", f.Path).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
