package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/proc"
)

// repository runs script in a new folder, out of reach of the user's
// configuration and of any repository around it.
func repository(t *testing.T, script string) (dir, output string) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") {
			t.Setenv(name, "")
			_ = os.Unsetenv(name)
		}
	}
	dir = t.TempDir()
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(dir))
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(t.TempDir(), "config"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	cmd := exec.Command("sh", "-ec", `
		commit() { git add -A; git -c user.name=n -c user.email=n@example.com commit -qm m; }
		start() { git init -q; mkdir sub; echo a >sub/a; echo ignored >.gitignore; commit; }
		`+script)
	cmd.Dir, cmd.Stderr = dir, t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return dir, strings.TrimSpace(string(out))
}

func TestState(t *testing.T) {
	testtree.Long(t)
	const head = "; git rev-parse HEAD" // a script prints the commit that is wanted
	for name, c := range map[string]struct {
		script, dir string
		dirty       bool
	}{
		"clean":            {"start" + head, ".", false},
		"below the top":    {"start" + head, "sub", false},
		"ignored file":     {"start; touch ignored" + head, ".", false},
		"edited":           {"start; echo b >sub/a" + head, ".", true},
		"staged":           {"start; touch b; git add b" + head, ".", true},
		"untracked":        {"start; git config status.showUntrackedFiles no; touch b" + head, ".", true},
		"broken index":     {"start; echo junk >.git/index" + head, ".", true},
		"edited submodule": {"mkdir m; (cd m; start); start; git config diff.ignoreSubmodules all; echo b >m/sub/a" + head, ".", true},
		"no repository":    {"", ".", true},
		"no commit":        {"git init -q", ".", true},
		"ignored folder":   {"start; mkdir ignored; touch ignored/a", "ignored", true},
	} {
		t.Run(name, func(t *testing.T) {
			dir, want := repository(t, c.script)
			commit, dirty := Checkout{filepath.Join(dir, c.dir), proc.NewFamily()}.State(t.Context())
			if commit != want || dirty != c.dirty {
				t.Errorf("got %q, %v; want %q, %v", commit, dirty, want, c.dirty)
			}
		})
	}
}

func TestStateLeavesTheIndexAlone(t *testing.T) {
	dir, _ := repository(t, "start; touch -t 200101010000 sub/a; cp .git/index .git/before")
	_, dirty := Checkout{dir, proc.NewFamily()}.State(t.Context())
	before, _ := os.ReadFile(filepath.Join(dir, ".git", "before"))
	after, err := os.ReadFile(filepath.Join(dir, ".git", "index"))
	if dirty || err != nil || string(before) != string(after) {
		t.Errorf("dirty: %v, index unchanged: %v, %v", dirty, string(before) == string(after), err)
	}
}
