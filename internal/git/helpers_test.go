package git

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/proc"
)

// prelude adds to the shell functions of repository. "base" commits a file f
// of ten lines, and tags the commit.
const prelude = `
	export GIT_AUTHOR_NAME=n GIT_AUTHOR_EMAIL=n@example.com GIT_COMMITTER_NAME=n GIT_COMMITTER_EMAIL=n@example.com
	git config --global init.defaultBranch main
	git config --global protocol.file.allow always
	git config --global advice.addEmbeddedRepo false
	lines() { for i in 1 2 3 4 5 6 7 8 9 10; do echo "line $i of $1"; done; }
	base() { lines f >f; start; git tag base; }
	edit() { sed "$2" "$1" >.edit; cat .edit >"$1"; rm .edit; }
`

// checkout runs script, and returns the folder dir of what it made, free of links.
func checkout(t *testing.T, script, dir string) Checkout {
	t.Helper()
	root, _ := repository(t, prelude+script)
	root, err := filepath.EvalSymlinks(root)
	must(t, err)
	return Checkout{filepath.Join(root, dir), proc.NewFamily()}
}

func must(t interface{ Fatal(...any) }, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func diff(t *testing.T, c Checkout, ref string) *Diff {
	t.Helper()
	d, err := c.Diff(t.Context(), ref, t.TempDir())
	must(t, err)
	return d
}

// summary writes each change as "old>new", and then its hunks.
func summary(d *Diff) string {
	var changes []string
	for _, c := range d.Changes {
		text := strings.TrimPrefix(c.Old, d.Top+"/") + ">" + strings.TrimPrefix(c.New, d.Top+"/")
		for _, h := range c.Hunks {
			text += fmt.Sprintf(" -%d,%d+%d,%d", h.OldStart, h.OldLines, h.NewStart, h.NewLines)
		}
		changes = append(changes, text)
	}
	return strings.Join(changes, "; ")
}

// fingerprint differs after any write below root. Times are left out for a split
// or sparse index, since git renews those of its parts whenever it reads one.
func fingerprint(t *testing.T, root string) string {
	timed := !strings.Contains(t.Name(), "split") && !strings.Contains(t.Name(), "sparse")
	var text strings.Builder
	must(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		must(t, err)
		info, err := os.Lstat(path)
		must(t, err)
		_, _ = fmt.Fprintln(&text, path, info.Size())
		if timed || info.Name() == "index" {
			_, _ = fmt.Fprintln(&text, info.ModTime())
		}
		return nil
	}))
	return text.String()
}
