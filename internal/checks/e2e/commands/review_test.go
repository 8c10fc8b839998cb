package commands

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/e2e"
	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/cli"
)

func TestTheReviewDemoIsPinned(t *testing.T) {
	testtree.Long(t)
	dir := e2e.CopyOf(t, "../../../../examples/review")
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	blocks := strings.Split(read("README.md"), "```")
	var stdout, stderr bytes.Buffer
	var codes []int
	for line := range strings.Lines(strings.TrimPrefix(blocks[1], "sh\n")) {
		stdout.Reset()
		codes = append(codes, cli.Main(append([]string{"-C", dir}, strings.Fields(line)[1:]...), &stdout, &stderr))
	}
	if !slices.Equal(codes, []int{1, 0, 0, 0}) || "text\n"+stdout.String() != blocks[3] {
		t.Errorf("exit codes %v, and the list:\n%s%s", codes, &stdout, &stderr)
	}
	if got := read(".naysay/review.jsonl"); got != read("expected.jsonl") {
		t.Errorf("the ledger is\n%s", got)
	}
}
