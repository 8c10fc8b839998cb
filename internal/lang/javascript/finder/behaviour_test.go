package finder_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/lang/javascript/finder"
	"github.com/naysay/naysay/internal/lang/patch"
)

const header = "function _naysay() { return SWITCH; } _naysay();"

// weaveAll weaves every site that has a woven form, numbered by its index.
func weaveAll(t *testing.T, f finder.File, seed uint64) []byte {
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
	rand.New(rand.NewPCG(seed, 2)).Shuffle(len(mutants), func(i, j int) { mutants[i], mutants[j] = mutants[j], mutants[i] })
	return finder.Weave(f, mutants, header)
}

// compareRuns checks that each mutant does the same woven as plain, and nothing unless it fires.
func compareRuns(t *testing.T, files []finder.File, mostUnwoven int) {
	t.Helper()
	var cases []any
	var unwoven []string
	for _, f := range files {
		var mutants []any
		for n, s := range f.Sites {
			name := fmt.Sprintf("line %d, %s to %q", lineOf(f.Bytes, s.Start), s.Operator, s.Replacement)
			if s.Patches == nil {
				unwoven = append(unwoven, name)
				continue
			}
			mutants = append(mutants, map[string]any{"Number": n, "Name": name, "Function": s.Function, "Plain": plain(f, s)})
		}
		if len(mutants) == 0 {
			t.Fatalf("%s has no woven sites", f.Path)
		}
		cases = append(cases, map[string]any{"Name": filepath.Base(f.Path), "Original": f.Bytes, "Woven": weaveAll(t, f, 1), "Mutants": mutants})
	}
	if len(unwoven) > mostUnwoven {
		t.Errorf("more than %d sites have no woven form: %q", mostUnwoven, unwoven)
	}
	request, err := json.Marshal(map[string]any{"Cases": cases, "Expressions": finder.Expressions})
	if err != nil {
		t.Fatal(err)
	}
	output, err := exec.Command("node", "testdata/compare_runs.cjs", write(t, "request.json", string(request))).CombinedOutput()
	if err != nil || len(output) > 0 {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestBehaviour(t *testing.T) {
	t.Parallel()
	compareRuns(t, find(t, fixtures(t, "behaviour")...), 4)
}

func TestRandomExpressions(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var expression func(depth int) string
	expression = func(depth int) string {
		if depth == 0 {
			return pick("a", "b", "a", "b", "2", "note(a)", "note(b)", "a?.length")
		}
		form := pick("_ && _", "_ || _", "((_) ?? (_))", "!_", "_ < _", "_>=_", "_ === _", "_ != _", "_ + _", "_*_", "_ & _", "_ | _",
			"(_ ? _ : _)", "_ // why\n - _", "(_)&&(_)", "(_, _)", "_ >> _")
		parts := strings.Split(form, "_")
		for i := range parts[1:] {
			parts[i] += expression(random.IntN(depth))
		}
		return strings.Join(parts, "")
	}
	var paths []string
	for i := range 25 {
		code := fmt.Sprintf("exports.f = (a, b) => {\n  if (%s) note(0)\n  a && %s\n  return %s\n}", expression(3), expression(2), expression(3))
		paths = append(paths, write(t, fmt.Sprintf("random%d.js", i), code))
	}
	compareRuns(t, find(t, paths...), 0)
}

func TestOffsetsAreBytes(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(5, 6))
	noise := func() (text string) {
		for range random.IntN(6) {
			text += []string{"a", "é", "€", "🙅", "\U0001F480", "\ufffd", "\ufeff", "\xff", "\xe2\x82", "\xed\xb2\x80", "\xf0\x9f"}[random.IntN(11)]
		}
		return text
	}
	var paths []string
	var wants [][]string
	for range 50 {
		code := []string{"", "\ufeff"}[random.IntN(2)]
		var want []string
		for range 4 {
			want = append(want, "throw '"+noise()+"';")
			code += "/*" + noise() + "*/" + want[len(want)-1] + []string{"\n", "\r\n", "\r", "\u2028", ""}[random.IntN(5)]
		}
		paths, wants = append(paths, write(t, "a.js", code)), append(wants, want)
	}
	for i, f := range find(t, paths...) {
		var got []string
		for _, s := range f.Sites {
			got = append(got, string(f.Bytes[s.Start:s.End]))
			if !strings.Contains(s.Replacement, got[len(got)-1]) {
				t.Errorf("%q does not keep the bytes of %q", s.Replacement, got[len(got)-1])
			}
		}
		if !slices.Equal(got, wants[i]) {
			t.Errorf("in %q, found %q", f.Bytes, got)
		}
	}
}

// allParse checks the plain and woven forms of files, and that the woven ones keep their lines.
func allParse(t *testing.T, files []finder.File) {
	t.Helper()
	var texts []finder.Text
	var names []string
	for _, f := range files {
		for seed := range uint64(3) {
			woven := weaveAll(t, f, seed)
			if lineOf(woven, len(woven)) != lineOf(f.Bytes, len(f.Bytes)) {
				t.Errorf("%s has other lines when woven:\n%s", f.Path, woven)
			}
			texts, names = append(texts, finder.Text{Path: f.Path, Bytes: woven}), append(names, "woven")
		}
		for _, s := range f.Sites {
			texts, names = append(texts, finder.Text{Path: f.Path, Bytes: plain(f, s)}), append(names, s.Operator+" to "+s.Replacement)
		}
	}
	for i, c := range check(t, texts...) {
		if c.Complaint != "" {
			t.Errorf("%s, %s: %s", texts[i].Path, names[i], c.Complaint)
		}
	}
}

func TestEveryFormParses(t *testing.T) {
	t.Parallel()
	allParse(t, find(t, slices.Concat(fixtures(t, "sites"), fixtures(t, "behaviour"), fixtures(t, "typed"))...))
}

func TestDeepNestingStillParses(t *testing.T) {
	t.Parallel()
	f := find(t, write(t, "sum.js", "f = (a) => a"+strings.Repeat(" + a", 500)))[0]
	if c := check(t, finder.Text{Path: f.Path, Bytes: weaveAll(t, f, 1)})[0]; c.Complaint != "" || len(f.Sites) < 500 {
		t.Errorf("%d sites: %s", len(f.Sites), c.Complaint)
	}
}

func TestRefusalsKeepTheirTypes(t *testing.T) {
	t.Parallel()
	tree := map[string]string{
		"tsconfig.json": `{"compilerOptions": {"strict": true, "noEmit": true, "noUnusedLocals": true, "noUnusedParameters": true,
			"noImplicitReturns": true, "allowUnreachableCode": false, "module": "nodenext", "target": "es2022", "lib": ["es2022"], "types": []}}`,
		// tsc must be seen to object to the obvious edit.
		"control.ts": "export function f(a?: string) { if (!a) { if (false as boolean) throw a; } return a.length; }",
	}
	for _, f := range find(t, fixtures(t, "typed")...) {
		name := filepath.Base(f.Path)
		tree[name] = string(f.Bytes)
		tree["woven-"+name] = "// @ts-nocheck\n" + string(weaveAll(t, f, 1))
		for _, s := range f.Sites {
			if strings.HasPrefix(s.Operator, "refusal.") {
				tree[fmt.Sprintf("line%d-%s", lineOf(f.Bytes, s.Start), name)] = string(plain(f, s))
			}
		}
	}
	tsc := exec.Command("node", filepath.Join(testtree.NodeModules(t), "typescript", "bin", "tsc"), "--pretty", "false")
	tsc.Dir = testtree.Write(t, tree)
	output, _ := tsc.CombinedOutput()
	if lines := strings.Split(strings.TrimSpace(string(output)), "\n"); len(lines) != 1 || !strings.HasPrefix(lines[0], "control.ts") || len(tree) < 25 {
		t.Errorf("of %d files, tsc should object to control.ts alone:\n%s", len(tree), output)
	}
}
