package glob

import (
	"errors"
	"strings"
	"syscall"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/naysay/naysay/internal/checks/testtree"
)

func TestFind(t *testing.T) {
	root := testtree.Write(t, map[string]string{
		"a.sh": "", ".b.sh": "", "ci/c.sh": "", "ci/[id].sh": "", "link": "-> ci",
		".git/d.sh": "", "node_modules/e.sh": "", "env/pyvenv.cfg": "", "env/f.sh": "",
	})
	for pattern, want := range map[string]string{
		"**/*.sh": "a.sh ci/[id].sh ci/c.sh", "ci/**": "ci/[id].sh ci/c.sh", ".*.sh": ".b.sh", "./ci/": "ci",
		"ci/[id].sh": "ci/[id].sh", "{ci/c,.b,{a,a}}.sh": ".b.sh a.sh ci/c.sh", "link/c*": "link/c.sh",
		"env/*.sh": "env/f.sh", "A.sh": "", "a.sh/*": "",
	} {
		if got, err := Find(root, pattern); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, %v; want %s", pattern, got, err, want)
		}
	}
	if got := OtherCase(root, "CI/C*"); got != "ci/c.sh" {
		t.Errorf("in another case: got %q", got)
	}
	if _, err := Find(root, "{a"); !errors.Is(err, doublestar.ErrBadPattern) {
		t.Errorf("an open brace: got %v", err)
	}
}

func TestAFolderThatCannotBeListedIsNoEmptyOne(t *testing.T) {
	root := testtree.Write(t, map[string]string{"a/loop": "-> loop", "b/[id]": "-> [id]"})
	for _, pattern := range []string{"a/loop/x", "*/*/x", "**/loop/x", "b/[id]/x"} {
		if got, err := Find(root, pattern); !errors.Is(err, syscall.ELOOP) || got != nil {
			t.Errorf("%s: got %q, %v", pattern, got, err)
		}
	}
}
