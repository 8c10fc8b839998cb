package patch

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"pgregory.net/rapid"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/mutant"
)

const (
	goTest = "package p\n\nimport \"testing\"\n\nfunc TestA(t *testing.T) {\n\trows := map[string]int{\n\t\t\"a\": 1,\n\t}\n\tif f() == nil {\n\t\tt.Fatal()\n\t}\n}\n"
	pyTest = "from m import a\n\nclass TestA:\n    def test_a(self):\n        assert a()\n"
	jsTest = "const { a } = require('./m');\ntest('a', () => {\n  expect(a()).toBe(1);\n});\n"
)

func TestWeakening(t *testing.T) {
	for _, c := range []struct{ path, old, from, to, want string }{
		{"a_test.go", goTest, "import \"testing\"", "import (\n\t\"errors\"\n\t\"testing\"\n)", ""},
		{"a_test.go", goTest, "\"a\": 1,", "\"a\":    1,\n\t\t\"long\": 2,", ""},
		{"a_test.go", goTest, "func TestA", "func helper() int {\n\tif x {\n\t\treturn 1\n\t}\n\treturn 2\n}\n\nfunc TestA", ""},
		{"a_test.go", goTest, "\tif f()", "\tif g() == nil {\n\t\tt.Error(\"/*\")\n\t\treturn\n\t}\n\tif f()", ""},
		{"a_test.go", goTest, "\n", "\r\n", ""},
		{"a_test.go", goTest, "t.Fatal()", "t.Log()", "a_test.go:10 is removed or changed: t.Fatal()"},
		{"a_test.go", goTest, "t.Fatal()", "// t.Fatal()", ":10 is removed"},
		{"a_test.go", goTest, "\tif f()", "\treturn\n\tif f()", ":9 would keep the lines after it from running: return"},
		{"a_test.go", goTest, "\tif f()", "\tif true {\n\t\treturn\n\t}\n\tif f()", ":10 would keep"},
		{"a_test.go", goTest, "\tif f()", "\tdefer func() { recover() }()\n\tif f()", ":9 would keep"},
		{"a_test.go", goTest, "\t\tt.Fatal()", "\t\t/*\n\t\tt.Fatal()\n\t\t*/", ":10 would keep"},
		{"a_test.go", goTest, "\t\tt.Fatal()", "\t\tif false {\n\t\tt.Fatal()\n\t\t}", ":10 would keep"},
		{"test_a.py", pyTest, "import a", "import (\n    a,\n    b,\n)", ""},
		{"test_a.py", pyTest, "    def", "    def test_b(self):\n        \"\"\"It's\n        fine.\"\"\"\n        return\n\n    def", ""},
		{"test_a.py", pyTest, "a()\n", "a()\n\nclass TestB:\n    def test_a(self): ...\n", ""},
		{"test_a.py", pyTest, "a()\n", "a()\n\n    def test_a(self): ...\n", "defines TestA.test_a again"},
		{"test_a.py", pyTest, "        assert a()", "        try:\n            assert a()\n        except Exception: pass", ":5 is removed"},
		{"test_a.py", pyTest, "        assert a()", "        '''\n        assert a()\n        '''", ":5 would keep"},
		{"test_a.py", pyTest, "a()\n", "a()\n\n    test_a = None\n", "defines TestA.test_a again"},
		{"test_a.py", pyTest, "    def", "    @pytest.mark.xfail\n    def", "gives TestA.test_a another decorator"},
		{"test_a.py", pyTest, "class", "pytestmark = pytest.mark.xfail\nclass", "now expects its tests to fail"},
		{"test_a.py", pyTest, "        assert", "        pass\ndef unused():\n        assert", "no longer has this line within TestA.test_a: assert a()"},
		{"test_a.py", "@patch('x')\ndef test_a(x):\n    assert x\n", "@", "@patch('x')\ndef test_b(x):\n    assert x\n@", ""},
		{"a_test.go", goTest, "\"a\": 1,", "`/api/*`: 2,\n\t\t\"a\": 1,", ""},
		{"a_test.go", goTest, "\tif f()", "\tswitch {\n\tdefault:\n\t\treturn\n\t}\n\tif f()", ":11 would keep"},
		{"a.test.js", jsTest, "{ a }", "{ a, b }", ""},
		{"a.test.js", jsTest, "  expect", "  if (1) return;\n  expect", ":3 would keep"},
	} {
		got := Patch{{Path: c.path, Old: []byte(c.old), New: []byte(strings.ReplaceAll(c.old, c.from, c.to))}}.Weakening()
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%q: got %q, want %q", c.to, got, c.want)
		}
	}
}

func TestForeign(t *testing.T) {
	for want, c := range map[string]Change{
		"":                         {Path: "test", Old: []byte("\xe9"), New: []byte("\xe9\nmore")},
		"is neither a test":        {Path: "code"},
		"is not a regular file":    {Path: "test", Special: true},
		"is larger than 1 MiB":     {Path: "test", New: slices.Repeat([]byte("a"), maxSize+1)},
		"is not UTF-8 text: have ": {Path: "test", New: []byte("a\x00")},
	} {
		if got := (Patch{c}).Foreign(func(path string) bool { return path == "test" }); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzWeakening(f *testing.F) {
	f.Add(goTest, pyTest)
	f.Fuzz(func(t *testing.T, old, added string) {
		if got := (Patch{{Path: "a_test.go", Old: []byte(old), New: []byte(old + "\n" + added)}}).Weakening(); strings.Contains(got, "removed") {
			t.Errorf("appending was taken for a change: %s", got)
		}
	})
}

func TestEditsGiveTheNewText(t *testing.T) {
	text := rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "}\n", "\n", "c\n", "d\n"}), 0, 30)
	rapid.Check(t, func(t *rapid.T) {
		old, now := text.Draw(t, "old"), text.Draw(t, "now")
		if got, err := udiff.Apply(strings.Join(old, ""), edits(old, now, 0)); got != strings.Join(now, "") || err != nil {
			t.Fatal(got, err)
		}
	})
}

func TestGitAppliesThePatch(t *testing.T) {
	long := strings.Replace(goTest, "func TestA", strings.Repeat("func f() {\n\t}\n}\n\n", 200)+"func TestA", 1)
	p := Patch{{Path: "a \"b\"/é\t.txt", New: []byte("no line end")}, {Path: "a_test.go", Old: []byte(goTest), New: []byte(long)}, {Path: "empty", New: []byte{}}}
	dir, text := testtree.Write(t, map[string]string{"a_test.go": goTest}), p.Unified(func(path string) string { return path })
	apply := exec.Command("git", "apply")
	apply.Dir, apply.Stdin, apply.Env = dir, strings.NewReader(text), append(os.Environ(), "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
	if out, err := apply.CombinedOutput(); err != nil || strings.Count(text, "\n-") != 2 {
		t.Fatalf("%v: %s\n%s", err, out, text)
	}
	for _, c := range p {
		if got, err := os.ReadFile(filepath.Join(dir, c.Path)); string(got) != string(c.New) || err != nil {
			t.Errorf("%s: %q, %v", c.Path, got, err)
		}
	}
}

func TestAPatchIsWrittenWholeOrNotAtAll(t *testing.T) {
	first := Change{Path: "a", Old: []byte("old"), New: []byte("new")}
	for reason, second := range map[mutant.Reason][]Change{
		mutant.SourceChanged: {{Path: "b", Old: []byte("other"), New: []byte("new")}, {Path: "b", New: []byte("new")}},
		mutant.ToolFailed:    {{Path: "gone/c", New: []byte("new")}},
	} {
		for _, c := range second {
			dir := testtree.Write(t, map[string]string{"a": "old", "b": "edited", "gone": "-> nowhere"})
			err := Patch{first, {Path: "added", New: []byte("new")}, c}.Write(dir)
			content, _ := os.ReadFile(filepath.Join(dir, "a"))
			if entries, _ := os.ReadDir(dir); !mutant.HasReason(err, reason) || string(content) != "old" || len(entries) != 3 {
				t.Errorf("%s: %v, with %q and %v", c.Path, err, content, entries)
			}
		}
	}
}
