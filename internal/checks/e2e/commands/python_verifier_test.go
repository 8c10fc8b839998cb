package commands

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/e2e"
	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/cli"
)

// TestPythonVerifier checks the transcripts in examples/python-verifier's README against what naysay
// prints.
func TestPythonVerifier(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	const example = "../../../../examples/python-verifier"
	page, err := os.ReadFile(example + "/README.md")
	if err != nil {
		t.Fatal(err)
	}
	dir := e2e.CopyOf(t, example)
	var codes []int
	for _, block := range regexp.MustCompile("(?s)```console\n\\$ naysay (.*?)\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		command, shown := block[1], block[2]
		var stdout, stderr bytes.Buffer
		codes = append(codes, cli.Main(append([]string{"-C", dir}, strings.Fields(command)...), &stdout, &stderr))
		// A line with only "…" stands for any lines.
		pattern := `\A` + strings.ReplaceAll(regexp.QuoteMeta(shown), "…\n", `(.*\n)*`)
		if !regexp.MustCompile(pattern).Match(stdout.Bytes()) {
			t.Errorf("naysay %s prints\n%s%s\nthe README shows\n%s", command, &stdout, &stderr, shown)
		}
	}
	if want := []int{1, 0}; !slices.Equal(codes, want) {
		t.Errorf("the README's commands exit with %v, want %v", codes, want)
	}
}
