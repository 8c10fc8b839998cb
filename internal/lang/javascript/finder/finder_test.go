package finder_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/javascript/finder"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
)

func family(t *testing.T) *proc.Family {
	procs := proc.NewFamily()
	t.Cleanup(procs.Close)
	return procs
}

func request(t *testing.T, paths ...string) finder.Request {
	t.Helper()
	parser := filepath.Join(testtree.NodeModules(t), "@babel", "parser")
	return finder.Request{Node: "node", Parser: parser, Temp: t.TempDir(), Procs: family(t), Files: paths}
}

func find(t *testing.T, paths ...string) []finder.File {
	t.Helper()
	found, err := finder.Find(t.Context(), request(t, paths...))
	if err != nil {
		t.Fatal(err)
	}
	return found.Sources
}

func check(t *testing.T, texts ...finder.Text) []finder.Checked {
	t.Helper()
	checked, err := finder.Check(t.Context(), request(t), texts)
	if err != nil || len(checked) != len(texts) {
		t.Fatalf("checked %d of %d texts: %v", len(checked), len(texts), err)
	}
	return checked
}

func write(t *testing.T, name, text string) string {
	t.Helper()
	return filepath.Join(testtree.Write(t, map[string]string{name: text}), name)
}

func fixtures(t *testing.T, folder string) []string {
	t.Helper()
	pattern, err := filepath.Abs(filepath.Join("testdata", folder, "*"))
	if err != nil {
		t.Fatal(err)
	}
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no fixtures match %s: %v", pattern, err)
	}
	return paths
}

func lineOf(text []byte, offset int) int { return bytes.Count(text[:offset], []byte("\n")) + 1 }

func plain(f finder.File, s lang.Site) []byte {
	return slices.Concat(f.Bytes[:s.Start], []byte(s.Replacement), f.Bytes[s.End:])
}

// Each fixture is named after a family, and marks that family's sites.
func TestSites(t *testing.T) {
	t.Parallel()
	seen := map[string]bool{}
	for _, f := range find(t, fixtures(t, "sites")...) {
		family, _, _ := strings.Cut(filepath.Base(f.Path), ".")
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
			_, marks, _ := strings.Cut(line, "// want ")
			want := strings.Fields(marks)
			slices.Sort(want)
			slices.Sort(got[i+1])
			if !slices.Equal(got[i+1], want) {
				t.Errorf("%s:%d: found %v, want %v", filepath.Base(f.Path), i+1, got[i+1], want)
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
		{"refusal.deny", "if (a) return true; return false", "return true"},
		{"refusal.return", "if (a) return a; return { ok: false }", "return { ok: true }"},
		{"refusal.assert", "assert(a ?? b, 'no')", "assert((a ?? b) || true, 'no')"},
		{"refusal.http", "if (a) { res.status(401); res.end(); return; } b()", "if (false) { res.status(401); res.end(); return; }"},
		{"refusal.collect", "if (a) { errors.push(b); return; }", "if (false) { errors.push(b); }"},
		{"auth.compare", "return a.role === 'guest'", "a.role === 'guest' && false"},
		{"auth.compare", "return a.owner !== b", "a.owner !== b && false"},
		{"auth.flag", "if (a.isAdmin) b()", "a.isAdmin || true"},
		{"clock.expiry", "return now < a.deadline", "now < a.deadline || true"},
		{"clock.expiry", "return a.exp - now <= 0", "a.exp - now <= 0 && false"},
		{"clock.expiry", "return a.exp < Date.now() / 1000", "a.exp < Date.now() / 1000 && false"},
		{"clock.future", "return a.iat > now + b", "a.iat > now + b && false"},
		{"clock.future", "const age = now - a; return age < 0", "age < 0 && false"},
		{"cardinality.duplicate", "return a.length === new Set(a).size", "a.length === new Set(a).size || true"},
	}
	var paths []string
	for _, c := range cases {
		paths = append(paths, write(t, "a.js", "function check(a, b) { "+c.code+" }"))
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
	const code = "class A {\n  f(é) {\n    if (é < // low\n      0) {\n      throw E('// naysay:ignore') // NaySay:ignore why\n} } } /* naysay:ignore too */"
	f := find(t, write(t, "a.js", code))[0]
	s := f.Sites[slices.IndexFunc(f.Sites, func(s lang.Site) bool { return s.Operator == "refusal.throw" })]
	if s.Function != "A.f" || s.Guard != "é < 0" || s.GuardStart != strings.Index(code, "é <") ||
		s.GuardEnd != strings.Index(code, "0)")+1 || s.Check != strings.Index(code, "if") {
		t.Errorf("got %+v", s)
	}
	want := []lang.Comment{{Start: strings.Index(code, "// Nay"), Text: "why"}, {Start: strings.Index(code, "/*"), Text: "too"}}
	if !slices.Equal(f.Comments, want) {
		t.Errorf("comments are %v, want %v", f.Comments, want)
	}
}

const (
	cramped = "const f = a => { if(a<0.50&&(a.b)) throw new E('it\\'s bad', {'k':a}, new Date)\n}"
	roomy   = "\n\nconst f = (a) => {\n  if (\n    (a < 0.5) && // why\n    a.b\n  )\n    throw new E(\n\"it's bad\",\n{ k: a },\nnew Date(),\n);\n};\n"
)

func TestFingerprintSurvivesReformatting(t *testing.T) {
	t.Parallel()
	var fingerprints [2][]string
	for i, f := range find(t, write(t, "a.js", cramped), write(t, "a.js", roomy)) {
		for _, s := range f.Sites {
			fingerprints[i] = append(fingerprints[i], s.Function+" "+s.Operator+" "+s.Fingerprint)
		}
		slices.Sort(fingerprints[i])
	}
	if len(fingerprints[0]) == 0 || !slices.Equal(fingerprints[0], slices.Compact(fingerprints[1])) {
		t.Errorf("fingerprints changed, or are not distinct:\n%q\n%q", fingerprints[0], fingerprints[1])
	}
}

func TestCheck(t *testing.T) {
	t.Parallel()
	text := func(path, code string) finder.Text { return finder.Text{Path: path, Bytes: []byte(code)} }
	got := check(t, text("a.js", cramped), text("a.js", roomy), text("a.js", strings.Replace(roomy, "<", "<=", 1)),
		text("a.ts", "<T>a"), text("a.tsx", "<T>a"), text("a.js", "export @a class B {}"), text("a", ""))
	if got[0] != got[1] || got[1] == got[2] {
		t.Errorf("only the operator should change the fingerprint: %v", got[:3])
	}
	for i, c := range got {
		if (c.Complaint != "") != (i == 4) || (c.Complaint == "") == (c.Fingerprint == "") {
			t.Errorf("text %d: got %+v", i, c)
		}
	}
}

func TestHelpersOfOtherFiles(t *testing.T) {
	t.Parallel()
	r := request(t, write(t, "a.js", "const lib = require('lib')\nconst { die: stop } = require('./util')\nstop('a')\nlib.nope('b')\nlib.fine()\n"))
	r.Context = []string{write(t, "util.js", "exports.die = (why) => { throw why }"), write(t, "broken.js", "(")}
	r.Helpers = []string{"lib.nope", "Missing.name"}
	found, err := finder.Find(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	if len(found.Sources) != 1 || len(found.Sources[0].Sites) != 2 || !slices.Equal(found.SeenHelpers, []string{"lib.nope"}) {
		t.Errorf("got %+v", found)
	}
}

func TestGeneratedFilesAreLeftOut(t *testing.T) {
	t.Parallel()
	kept := write(t, "kept.js", "/** Checks tokens generated by the server. */\nx = 'DO NOT EDIT'\n")
	files := find(t, write(t, "a.js", "'use strict';\n/*\n * Generated by PEG.js\n */"), write(t, "b", "#!/bin/node\n// @generated\n("), kept)
	if len(files) != 1 || files[0].Path != kept {
		t.Errorf("got %+v", files)
	}
}

func TestCodeSentToABrowserIsNotWoven(t *testing.T) {
	t.Parallel()
	sites := find(t, write(t, "a.js", "page.evaluate(() => { throw 1 })"))[0].Sites
	if len(sites) != 1 || sites[0].Patches != nil {
		t.Errorf("got %+v", sites)
	}
}

func TestSyntaxError(t *testing.T) {
	t.Parallel()
	for code, want := range map[string]lang.SyntaxError{
		"x = 1\n'é' + )\n":               {Line: 2, Col: 8, Message: "Unexpected token"},
		"x = \xff\n":                     {Line: 1, Col: 5, Message: "not UTF-8"},
		"\xff\xfex\x00":                  {Line: 1, Col: 1, Message: "UTF-16"},
		strings.Repeat("[", 50_000):      {Line: 1, Col: 1, Message: "nests too deeply"},
		"function f(a: number) {\n) }\n": {Line: 2, Col: 1, Message: "Unexpected token"},
	} {
		path := write(t, "a.js", code)
		_, err := finder.Find(t.Context(), request(t, path))
		got, ok := errors.AsType[*lang.SyntaxError](err)
		if !ok || got.Path != path || got.Line != want.Line || got.Col != want.Col || !strings.Contains(got.Message, want.Message) {
			t.Errorf("%.20q: got %#v, want %+v", code, err, want)
		}
	}
}

func TestNodeOptionsAreIgnored(t *testing.T) {
	r := request(t, write(t, "a.js", "throw 1"))
	t.Setenv("NODE_OPTIONS", "--require ./missing.cjs")
	if found, err := finder.Find(t.Context(), r); err != nil || len(found.Sources[0].Sites) != 1 {
		t.Errorf("got %+v, %v", found, err)
	}
}

func TestNodeFails(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]string{"echo hello": "reading the answer of", "echo broken >&2; exit 1": "broken"} {
		r := request(t)
		r.Node = executable(t, t.TempDir(), "node", script)
		if _, err := finder.Find(t.Context(), r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", script, err, want)
		}
	}
}

func executable(t *testing.T, dir, name, script string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	// A process forked while the file is open for writing would make it too busy to run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestHeader(t *testing.T) {
	t.Parallel()
	cases := [][2]string{
		{"", "L;"},
		{"a\n", "L;a\n"},
		{"\ufeffa // end", "\ufeffL;a // end"},
		{"#!/bin/node", "#!/bin/node\nL;"},
		{"#!/bin/node\n/** @jsx h */\nimport a from 'a'\n", "#!/bin/node\n/** @jsx h */\nL;import a from 'a'\n"},
		{"'use strict'; 'use client'\r\na\r\n", "'use strict'; 'use client'\r\n;L;a\r\n"},
		{"@a export class B {}\n", "L;@a export class B {}\n"},
	}
	var paths []string
	for _, c := range cases {
		paths = append(paths, write(t, "a.js", c[0]))
	}
	for i, f := range find(t, paths...) {
		if got := string(finder.Weave(f, nil, "L;")); got != cases[i][1] {
			t.Errorf("%q becomes %q, want %q", cases[i][0], got, cases[i][1])
		}
	}
}
