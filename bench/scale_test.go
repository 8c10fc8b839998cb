//go:build linux || darwin

package main

import (
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

const twoMiB = `"timing": {"peak_memory": 2097152}`

func (f fixture) scale(fields string, files ...string) []string {
	var mutants []mutant
	for _, file := range files {
		mutants = append(mutants, mutant{File: file, Status: "caught"})
	}
	list := `go list -f '{{.ImportPath}}: {{.Imports}}' ./... >>"$log"`
	return []string{"scale", "-naysay", f.standIn("naysay", list+"\ntest -f naysay.toml && "+f.answer(fields, mutants...))}
}

func TestScaleSweepsCopiesThatImportOnlyThemselves(t *testing.T) {
	testtree.Long(t)
	f := newFixture(t)
	f.write("tiny/sub/sub.go", "package sub\n\nimport _ \"tiny\"\n")
	args := f.scale(twoMiB+`, "files": [{"path": "copy1/tiny.go"}]`, "copy1/tiny.go", "copy2/tiny.go")
	f.expect(append(args, "-copies", "2", "-max-memory", "1"), 1, "x2 16 5 2 2 ", "naysay took more than 1 MiB")
	if !strings.Contains(f.calls(), "tiny/copy2/sub: [tiny/copy2]") {
		t.Errorf("got\n%s", f.calls())
	}
}

func TestScaleRefusals(t *testing.T) {
	testtree.Long(t)
	f := newFixture(t)
	f.expect(f.scale("", "tiny.go"), 3, "no timing.peak_memory")
	f.expect(append(f.scale(twoMiB, "copy1/tiny.go"), "-copies", "2"), 3, "the 2 copies are not alike")
	f.expect([]string{"scale", "-copies", "1,0"}, 2, "not a list of positive numbers")
	f.write("tiny/vendor/modules.txt", "")
	f.expect([]string{"scale", "-copies", "2"}, 2, "no vendor folder")
	if _, _, err := scale(t.Context(), nil, subject{part: []string{"./a"}}, 2); err == nil || !strings.Contains(err.Error(), "swept whole") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyTheTestsOfAPartAreCopied(t *testing.T) {
	f := newFixture(t)
	files := map[string]bool{
		"a/x_test.go": true, "a/deep/x_test.go": false, "b/x_test.go": true, "b/deep/x_test.go": true,
		"bc/x_test.go": false, "bc/x.go": true, "tiny_test.go": false,
	}
	for file := range files {
		f.write("tiny/"+file, "")
	}
	l, err := openLab(t.Context(), &bench{work: t.TempDir(), temp: t.TempDir()}, subject{name: "part", dir: f.module, part: []string{"./a", "./b/..."}})
	if err != nil {
		t.Fatal(err)
	}
	defer l.close()
	for file, want := range files {
		if _, got := l.source[file]; got != want {
			t.Errorf("%s: copied is %t", file, got)
		}
	}
}
