package python

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/workspace"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// shadowed is a project whose environment has a command of Python's, and another.
func shadowed(t *testing.T) *part {
	bin := testtree.Write(t, map[string]string{"pytest": "#!/venv/bin/python\n", "other": ""})
	python := &interpreter{Version: "3.11.2", Executable: "/venv/bin/python", Base: "/base/python", Scripts: bin, Prefix: t.TempDir(), Virtual: true}
	s := &subject{Options: lang.Options{Scratch: scratch.Dir(os.TempDir()), NewFolder: t.TempDir, WorkTree: func(path string) string { return path }}, python: python, temp: t.TempDir()}
	return &part{subject: s, stage: &lang.Stage{Root: t.TempDir()}}
}

func take(t *testing.T, path string) string {
	if err := os.MkdirAll(path, 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

// With a command missing, PATH would lead to the user's own, which runs unwoven code.
func TestAShadowThatLacksACommandIsAnError(t *testing.T) {
	p, home := shadowed(t), t.TempDir()
	taken := take(t, filepath.Join(p.shadowIn(home), "bin", "python3"))
	if err := p.makeShadow(workspace.Workspace{Home: home}); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v, want a failure at %s", err, taken)
	}
}
