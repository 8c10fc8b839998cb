package finder_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/lang/hosted/findertest"
	"github.com/naysay/naysay/internal/lang/javascript/finder"
)

func compareRuns(t *testing.T, files []hosted.File, mostUnwoven int) {
	t.Helper()
	if unwoven := js.CompareRuns(t, files, finder.Expressions, "node", "testdata/compare_runs.cjs"); len(unwoven) > mostUnwoven {
		t.Errorf("more than %d sites have no woven form: %q", mostUnwoven, unwoven)
	}
}

func TestBehaviour(t *testing.T) {
	t.Parallel()
	compareRuns(t, js.Find(t, findertest.Fixtures(t, "behaviour")...), 4)
}

func TestRandomExpressions(t *testing.T) {
	t.Parallel()
	expression := findertest.Expressions([]string{"a", "b", "a", "b", "2", "note(a)", "note(b)", "a?.length"},
		"_ && _", "_ || _", "((_) ?? (_))", "!_", "_ < _", "_>=_", "_ === _", "_ != _", "_ + _", "_*_", "_ & _", "_ | _", "(_ ? _ : _)", "_ // why\n - _", "(_)&&(_)", "(_, _)", "_ >> _")
	var codes []string
	for range 25 {
		codes = append(codes, fmt.Sprintf("exports.f = (a, b) => {\n  if (%s) note(0)\n  a && %s\n  return %s\n}", expression(3), expression(2), expression(3)))
	}
	compareRuns(t, js.FindIn(t, codes...), 0)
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
		paths, wants = append(paths, findertest.Write(t, "a.js", code)), append(wants, want)
	}
	for i, f := range js.Find(t, paths...) {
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
func allParse(t *testing.T, files []hosted.File) {
	t.Helper()
	var texts []finder.Text
	var names []string
	for _, f := range files {
		for seed := range uint64(3) {
			woven := js.WeaveAll(t, f, seed)
			if findertest.LineOf(woven, len(woven)) != findertest.LineOf(f.Bytes, len(f.Bytes)) {
				t.Errorf("%s has other lines when woven:\n%s", f.Path, woven)
			}
			texts, names = append(texts, finder.Text{Path: f.Path, Bytes: woven}), append(names, "woven")
		}
		for _, s := range f.Sites {
			texts, names = append(texts, finder.Text{Path: f.Path, Bytes: findertest.Plain(f, s)}), append(names, s.Operator+" to "+s.Replacement)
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
	allParse(t, js.Find(t, slices.Concat(findertest.Fixtures(t, "sites"), findertest.Fixtures(t, "behaviour"), findertest.Fixtures(t, "typed"))...))
}

func TestDeepNestingStillParses(t *testing.T) {
	t.Parallel()
	f := js.Find(t, findertest.Write(t, "sum.js", "f = (a) => a"+strings.Repeat(" + a", 500)))[0]
	if c := check(t, finder.Text{Path: f.Path, Bytes: js.WeaveAll(t, f, 1)})[0]; c.Complaint != "" || len(f.Sites) < 500 {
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
	for _, f := range js.Find(t, findertest.Fixtures(t, "typed")...) {
		name := filepath.Base(f.Path)
		tree[name] = string(f.Bytes)
		tree["woven-"+name] = "// @ts-nocheck\n" + string(js.WeaveAll(t, f, 1))
		for _, s := range f.Sites {
			if strings.HasPrefix(s.Operator, "refusal.") {
				tree[fmt.Sprintf("line%d-%s", findertest.LineOf(f.Bytes, s.Start), name)] = string(findertest.Plain(f, s))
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
