package scratch

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

func TestEachMirrorGeneratesItsOwnFilesAndLinksInstalledPackages(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"gate.sh", "env/pyvenv.cfg", "node_modules/a/index.js", "__pycache__/a.pyc", "testdata/node_modules/a"} {
		if err := testtree.WriteFile(filepath.Join(root, name), []byte("original")); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Chmod(filepath.Join(root, "gate.sh"), 0o755); err != nil {
		t.Fatal(err)
	}
	snapshot, err := Snap(root, Choices{})
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, e := range snapshot.entries {
		if !e.mode.IsDir() {
			names = append(names, e.path)
		}
	}
	if want := []string{"env", "gate.sh", "node_modules", "testdata/node_modules/a"}; !slices.Equal(names, want) {
		t.Errorf("holds %v, want %v", names, want)
	}
	itself := func(home string) []byte { return []byte(home) }
	err = errors.Join(snapshot.Generate(filepath.Join(root, "gate.sh"), Generated{Make: itself}), snapshot.Generate(filepath.Join(root, "env"), Generated{Make: itself, Link: true}))
	if err != nil {
		t.Fatal(err)
	}
	if err := snapshot.Generate(filepath.Join(root, "node_modules/a/index.js"), Generated{Make: itself}); !errors.Is(err, ErrBelowLink) {
		t.Errorf("generating through a link: %v", err)
	}
	for range 2 {
		in := t.TempDir()
		mirror, err := Dir(in).Mirror(snapshot, filepath.Join(in, "m"))
		must(t, err)
		if err := mirror.Restore(); err != nil {
			t.Fatal(err)
		}
		content, _ := os.ReadFile(filepath.Join(mirror.Root, "gate.sh"))
		info, _ := os.Stat(filepath.Join(mirror.Root, "gate.sh"))
		target, _ := os.Readlink(filepath.Join(mirror.Root, "env"))
		if string(content) != mirror.Home || target != mirror.Home || info.Mode() != 0o755 {
			t.Errorf("in %s: %q with the mode %v, and a link to %q", mirror.Home, content, info.Mode(), target)
		}
	}
}
