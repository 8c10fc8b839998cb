package git

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

func TestFiles(t *testing.T) {
	testtree.Long(t)
	const plain = ".gitignore f sub/a"
	for name, c := range map[string]struct{ script, dir, want string }{
		"the whole tree":   {"base", "sub", plain},
		"deleted":          {"base; rm f", ".", plain},
		"untracked":        {"base; mkdir x; touch x/y ignored", ".", plain + " x/y"},
		"ignored, tracked": {"base; echo f >>.gitignore", ".", plain},
		"in conflict":      {"base; git checkout -qb b; echo b >f; commit; git checkout -q main; echo m >f; commit; git merge -q b && exit 1; :", ".", plain},
		"submodule":        {"mkdir x; (cd x; start); base; git init -q x/y; touch x/ignored x/new x/y/z", ".", plain + " x/.gitignore x/new x/sub/a x/y/z"},
		"real submodule":   {"mkdir s r; (cd s; start); cd r; base; git submodule -q add ../s x", "r", "r/.gitignore r/.gitmodules r/f r/sub/a r/x/.gitignore r/x/sub/a"},
		"not checked out":  {"mkdir x y; (cd x; start); (cd y; start); base; rm -rf x y; mkdir x; touch x/z", ".", plain + " x/z"},
		"no commit":        {"git init -q; touch a", ".", "a"},
		"no repository":    {"touch a", ".", ""},
		"ignored folder":   {"base; mkdir ignored; touch ignored/a", "ignored", ""},
		"broken index":     {"base; echo junk >.git/index", ".", ""},
		"broken inner":     {"base; git init -q x; echo junk >x/.git/index", ".", ""},
		"no folder":        {"base", "absent", ""},
	} {
		t.Run(name, func(t *testing.T) {
			co := checkout(t, c.script, ".")
			root := co.Dir + "/"
			co.Dir = filepath.Join(root, c.dir)
			paths, ok := co.Files(t.Context())
			if got := strings.ReplaceAll(strings.Join(paths, " "), root, ""); got != c.want || ok != (c.want != "") {
				t.Errorf("got %q, %v; want %q", got, ok, c.want)
			}
		})
	}
}

func TestFilesOfASubmoduleFromWithinAHook(t *testing.T) {
	c := checkout(t, "mkdir x; (cd x; start; touch ignored; git add -f ignored); base", ".")
	t.Setenv("GIT_INDEX_FILE", filepath.Join(c.Dir, ".git", "index"))
	paths, _ := c.Files(t.Context())
	got := strings.ReplaceAll(strings.Join(paths, " "), c.Dir+"/", "")
	if want := ".gitignore f sub/a x/.gitignore x/ignored x/sub/a"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
