package finder_test

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/python/finder"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
)

// NAYSAY_TEST_PYTHON runs these tests with another interpreter.
var python = cmp.Or(os.Getenv("NAYSAY_TEST_PYTHON"), "python3")

func search(t *testing.T, r finder.Request) (*finder.Found, error) {
	t.Helper()
	r.Python, r.Temp, r.Procs = python, t.TempDir(), proc.NewFamily()
	defer r.Procs.Close()
	return finder.Find(t.Context(), r)
}

func find(t *testing.T, paths ...string) []finder.File {
	t.Helper()
	found, err := search(t, finder.Request{Files: paths})
	if err != nil {
		t.Fatal(err)
	}
	return found.Sources
}

func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func fixtures(t *testing.T, folder string) []string {
	t.Helper()
	dir, err := filepath.Abs(filepath.Join("testdata", folder))
	if err != nil {
		t.Fatal(err)
	}
	paths, err := filepath.Glob(filepath.Join(dir, "*.py"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no fixtures in %s: %v", dir, err)
	}
	return paths
}

var lineEnd = regexp.MustCompile(`\r\n?|\n`)

func lineOf(text []byte, offset int) int { return len(lineEnd.FindAll(text[:offset], -1)) + 1 }

// Each fixture is named after a family, and marks that family's sites.
func TestSites(t *testing.T) {
	t.Parallel()
	seen := map[string]bool{}
	for _, f := range find(t, fixtures(t, "sites")...) {
		family := strings.TrimSuffix(filepath.Base(f.Path), "py")
		got := map[int][]string{}
		for _, s := range f.Sites {
			if line := lineOf(f.Bytes, s.Start); strings.HasPrefix(s.Operator, family) {
				got[line], seen[s.Operator] = append(got[line], s.Operator), true
			}
			if !slices.ContainsFunc(finder.Operators, func(o mutant.Operator) bool { return o.Name == s.Operator }) {
				t.Errorf("%s is not among the Operators", s.Operator)
			}
		}
		for _, r := range f.Readings {
			line := lineOf(f.Bytes, r.Start)
			got[line] = append(got[line], "reading")
		}
		for i, line := range strings.Split(string(f.Bytes), "\n") {
			_, marks, _ := strings.Cut(line, "# want ")
			want := strings.Fields(marks)
			slices.Sort(want)
			slices.Sort(got[i+1])
			if !slices.Equal(got[i+1], want) {
				t.Errorf("%s:%d: found %v, want %v", f.Path, i+1, got[i+1], want)
			}
		}
	}
	for _, o := range finder.Operators {
		if !seen[o.Name] {
			t.Errorf("no fixture has a site of %s", o.Name)
		}
	}
}

func TestPlainEdits(t *testing.T) {
	t.Parallel()
	cases := []struct{ operator, code, want string }{
		{"refusal.deny", "if a: return True\n    return False, 'no'", "return True, 'no'"},
		{"refusal.assert", "assert a or b, 'no'", "assert (a or b) or True, 'no'"},
		{"auth.compare", "return a.role == 'guest'", "a.role == 'guest' and False"},
		{"auth.compare", "return a.owner != b", "a.owner != b and False"},
		{"auth.flag", "if a.is_admin: b()", "a.is_admin or True"},
		{"clock.expiry", "return now < a.deadline", "now < a.deadline or True"},
		{"clock.expiry", "return now - a > b", "now - a > b and False"},
		{"clock.expiry", "return a.exp - now <= 0", "a.exp - now <= 0 and False"},
		{"clock.future", "return a.iat > now + b", "a.iat > now + b and False"},
		{"clock.future", "age = now - a\n    return age < 0", "age < 0 and False"},
		{"cardinality.duplicate", "return len(a) == len(set(a))", "len(a) == len(set(a)) or True"},
	}
	var paths []string
	for _, c := range cases {
		paths = append(paths, write(t, "a.py", "def check(a, b):\n    "+c.code+"\n"))
	}
	for i, f := range find(t, paths...) {
		c := cases[i]
		if !slices.ContainsFunc(f.Sites, func(s lang.Site) bool { return s.Operator == c.operator && s.Replacement == c.want }) {
			t.Errorf("%s does not turn %q into %q", c.operator, c.code, c.want)
		}
	}
}

func TestDescription(t *testing.T) {
	t.Parallel()
	const code = "class A:\n  def f(s, é):\n    if (é <  # low\n        0):\n      raise E('#naysay:ignore')  # NaySay:ignore why\n"
	f := find(t, write(t, "a.py", code))[0]
	s := f.Sites[slices.IndexFunc(f.Sites, func(s lang.Site) bool { return s.Operator == "refusal.raise" })]
	if s.Function != "A.f" || s.Guard != "é < 0" || s.GuardStart != strings.Index(code, "é <") ||
		s.GuardEnd != strings.Index(code, "0)")+1 || s.Check != strings.Index(code, "if") {
		t.Errorf("got %+v", s)
	}
	if want := []lang.Comment{{Start: strings.Index(code, "# Nay"), Text: "why"}}; !slices.Equal(f.Comments, want) {
		t.Errorf("comments are %v, want %v", f.Comments, want)
	}
}

func TestFingerprintSurvivesReformatting(t *testing.T) {
	t.Parallel()
	files := find(t,
		write(t, "a.py", "def f(a):\n  if a<0 and a: raise E('it\\'s bad', f'{a}')\n"),
		write(t, "a.py", "\n\ndef f(a):\n    if (\n        a < 0  # why\n        and a\n    ):\n        raise E(\n\"it's \"\n\"bad\",\nf\"{a}\",\n)\n"))
	var fingerprints [2][]string
	for i, f := range files {
		for _, s := range f.Sites {
			fingerprints[i] = append(fingerprints[i], s.Operator+" "+s.Fingerprint)
		}
		slices.Sort(fingerprints[i])
	}
	if !slices.Equal(fingerprints[0], slices.Compact(fingerprints[1])) {
		t.Errorf("fingerprints changed, or are not distinct:\n%q\n%q", fingerprints[0], fingerprints[1])
	}
}

func TestHelpersOfOtherFiles(t *testing.T) {
	t.Parallel()
	found, err := search(t, finder.Request{
		Files:   []string{write(t, "a.py", "import lib\nfrom util import die\ndie('a')\nlib.nope('b')\nlib.fine()\n")},
		Context: []string{write(t, "util.py", "def die(why):\n    raise SystemExit(why)\n"), write(t, "broken.py", "(")},
		Helpers: []string{"lib.nope", "Missing.name"},
	})
	if err != nil {
		t.Fatal(err)
	}
	if len(found.Sources) != 1 || len(found.Sources[0].Sites) != 2 || !slices.Equal(found.SeenHelpers, []string{"lib.nope"}) {
		t.Errorf("got %+v", found)
	}
}

func TestGeneratedFilesAreLeftOut(t *testing.T) {
	t.Parallel()
	kept := write(t, "kept.py", "'''Checks tokens generated by the server.'''\nx = 'DO NOT EDIT'\n")
	files := find(t, write(t, "a.py", "# Generated by Django\n"), write(t, "b.py", "#!/bin/python\n# @generated\n("), kept)
	if len(files) != 1 || files[0].Path != kept {
		t.Errorf("got %+v", files)
	}
}

func TestSyntaxError(t *testing.T) {
	t.Parallel()
	for code, line := range map[string]int{"x = 1\ndef f(:\n": 2, "x = '\xff'\n": 1} {
		path := write(t, "a.py", code)
		_, err := search(t, finder.Request{Files: []string{path}})
		if syntax, ok := errors.AsType[*lang.SyntaxError](err); !ok || syntax.Path != path || syntax.Line != line {
			t.Errorf("%q: got %#v, want an error on line %d", code, err, line)
		}
	}
}

func TestHeader(t *testing.T) {
	t.Parallel()
	cases := [][2]string{
		{"", "\nH\n"},
		{"import a\n", "H; import a\n"},
		{"\ufeffimport a", "\ufeffH; import a"},
		{"'doc'  # why\nimport a\n", "'doc'; H  # why\nimport a\n"},
		{"'doc'\nfrom __future__ import annotations\n", "'doc'\nfrom __future__ import annotations; H\n"},
		{"#!/bin/python\n# coding: latin-1\n# more\nif a: b\n", "#!/bin/python\n# coding: latin-1\nH # more\nif a: b\n"},
		{"# first\n# coding: latin-1\nimport a\n", "# first\n# coding: latin-1\nH; import a\n"},
		{"def f(): pass\r\n\r\nf()\r\n", "def f(): pass\r\nH \r\nf()\r\n"},
		{"def f(): pass", "def f(): pass\nH\n"},
		{"@a\ndef f(): pass\n", "H\n@a\ndef f(): pass\n"},
		{"raise E\n", "H\nraise E\n"},
	}
	var paths []string
	for _, c := range cases {
		paths = append(paths, write(t, "a.py", c[0]))
	}
	for i, f := range find(t, paths...) {
		if got := finder.Weave(f, nil, "H"); !bytes.Equal(got, []byte(cases[i][1])) {
			t.Errorf("%q becomes %q, want %q", cases[i][0], got, cases[i][1])
		}
	}
}
