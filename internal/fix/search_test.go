package fix_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/fix"
)

var update = flag.Bool("update", false, "write what the search gives into the files in testdata")

// Each archive in testdata is a project. Its last file has what the search must report, and the patch.
func TestTheSearch(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("there is no project in testdata")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files, want := map[string]string{}, &archive.Files[len(archive.Files)-1]
			for _, f := range archive.Files[:len(archive.Files)-1] {
				files[f.Name] = string(f.Data)
			}
			dir := testtree.Write(t, files)
			r := run(t.Context(), t, dir, fix.Options{})
			if !r.Valid || r.Written || show(contents(t, dir)) != show(files) {
				t.Fatal(show(r))
			}
			var got strings.Builder
			for _, g := range slices.Concat(r.Closed, r.Open) {
				fmt.Fprintf(&got, "%s:%d %s\n", g.File, g.Line, strings.TrimSpace(map[bool]string{true: "closed"}[g.Reason == ""]+string(g.Reason)))
				if g.Input != nil {
					fmt.Fprintf(&got, "  %s\n", g.Input.Evidence)
				}
				if w := g.WeakTest; w != nil {
					fmt.Fprintf(&got, "  %s:%d should assert %s\n", w.File, w.Line, w.Assert)
				}
			}
			if got.WriteString(r.Patch); *update {
				want.Data = []byte(got.String())
				err = os.WriteFile(path, txtar.Format(archive), 0o644)
			}
			if got.String() != string(want.Data) || err != nil {
				t.Errorf("%v; got:\n%s", err, got.String())
			}
		})
	}
}

func TestAnIDNarrowsTheWorkAndLineEndsAreKept(t *testing.T) {
	t.Parallel()
	files := threeFiles()
	files["test_bank.py"] = "\ufeff" + strings.ReplaceAll(files["test_bank.py"], "\n", "\r\n")
	dir := testtree.Write(t, files)
	all := run(t.Context(), t, dir, fix.Options{})
	if len(all.Closed) != 1 || len(all.Open) != 4 {
		t.Fatal(show(all))
	}
	one := run(t.Context(), t, dir, fix.Options{Write: true}, all.Closed[0].ID[:8])
	now := contents(t, dir)["test_bank.py"]
	if len(one.Closed) != 1 || len(one.Open) != 0 || !one.Written || strings.Count(now, "\n") != strings.Count(now, "\r\n") || strings.Count(now, "def test") != 3 {
		t.Error(show(one), now)
	}
}
