//go:build linux || darwin

package scratch

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/naysay/naysay/internal/checks/testtree"
)

func must(t rapid.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// plant makes files, or links where the text starts with "->", all of the same age.
func plant(t *testing.T, files map[string]string) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Cleanup(func() { Dir(dir).Discard() })
	for name, text := range files {
		path := filepath.Join(dir, name)
		if target, ok := strings.CutPrefix(text, "->"); ok {
			must(t, os.MkdirAll(filepath.Dir(path), 0o755), os.Symlink(strings.ReplaceAll(target, "$DIR", dir), path))
		} else {
			must(t, testtree.WriteFile(path, []byte(text)), os.Chmod(path, 0o644), os.Chtimes(path, time.Time{}, time.Unix(1e9, 0)))
		}
	}
	return dir
}

// describe gives the mode and the content of everything at root.
func describe(t rapid.TB, root string) map[string]string {
	t.Helper()
	all := map[string]string{}
	must(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		text, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			data, _ := os.ReadFile(path)
			text = string(data)
		}
		all[strings.TrimPrefix(path, root)] = fmt.Sprint(info.Mode(), " ", text)
		return nil
	}))
	return all
}

func mirror(t *testing.T, root string, replace map[string]string, omit ...string) *Mirror {
	t.Helper()
	snapshot, err := Snap(root, Choices{Replace: replace, Omit: omit})
	must(t, err)
	in := plant(t, nil)
	m, err := Dir(in).Mirror(snapshot, in+"/mirror")
	must(t, err)
	must(t, m.Restore())
	return m
}

func TestMirrorEqualsItsSnapshotAfterAnyDamage(t *testing.T) {
	root := plant(t, map[string]string{"a": "1", "b": "2", "d/a": "3", "d/d/a": "4", "e/a": "5", "e/run": "6", "link": "->a"})
	must(t, os.Chmod(root+"/e/run", 0o555), os.Chmod(root+"/e", 0o555), os.Mkdir(root+"/empty", 0o700))
	outside := plant(t, map[string]string{"a": "kept", "d/a": "kept"})
	want, wantOutside := describe(t, root), describe(t, outside)
	m := mirror(t, root, nil)
	parent, err := os.OpenRoot(filepath.Dir(m.Root)) // so that no damage can follow a link out of the mirror
	must(t, err)
	defer parent.Close()
	// An attempt at damage may fail, which does no harm to the test.
	damages := map[string]func(p, q string) error{
		"write":    func(p, _ string) error { return parent.WriteFile(p, []byte("x"), 0o644) },
		"remove":   func(p, _ string) error { return parent.RemoveAll(p) },
		"rename":   parent.Rename,
		"lock":     func(p, _ string) error { return parent.Chmod(p, 0) },
		"protect":  func(p, _ string) error { return parent.Chmod(p, 0o500) },
		"folder":   func(p, _ string) error { return errors.Join(parent.RemoveAll(p), parent.MkdirAll(p+"/x", 0o755)) },
		"relink":   func(p, _ string) error { return errors.Join(parent.RemoveAll(p), parent.Symlink("b", p)) },
		"link out": func(p, _ string) error { return errors.Join(parent.RemoveAll(p), parent.Symlink(outside, p)) },
		"hardlink": func(p, q string) error { return errors.Join(parent.Remove(q), parent.Link(p, q)) },
	}
	path := rapid.Map(rapid.SampledFrom(strings.Fields("a b link d . d/a d/d d/d/a e e/a e/run empty new d/new empty/new")),
		func(name string) string { return filepath.Join(filepath.Base(root), name) })
	damage := rapid.SampledFrom(slices.Sorted(maps.Keys(damages)))
	rapid.Check(t, func(t *rapid.T) {
		for range 4 {
			for range rapid.IntRange(0, 5).Draw(t, "damages") {
				_ = damages[damage.Draw(t, "damage")](path.Draw(t, "p"), path.Draw(t, "q"))
			}
			must(t, m.Restore())
			if got := describe(t, m.Root); !maps.Equal(got, want) {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
	})
	if !maps.Equal(describe(t, root), want) || !maps.Equal(describe(t, outside), wantOutside) {
		t.Error("Restore changed something outside the mirror")
	}
}

func TestRestoreSeesPastSizeAndTime(t *testing.T) {
	root := plant(t, map[string]string{"a": "1", "b": "2"})
	m := mirror(t, root, nil)
	a, b := m.Root+"/a", m.Root+"/b"
	must(t, os.Rename(a, b), m.Restore())
	if got := describe(t, m.Root); !maps.Equal(got, describe(t, root)) {
		t.Errorf("after a rename: %q", got)
	}
	// Write the file and set its time back, as cp -p does. Repeat until the file system's clock has ticked.
	for i, before := 0, stampOf(a); i < 3000 && stampOf(a) == before; i++ {
		time.Sleep(time.Millisecond)
		must(t, os.WriteFile(a, []byte("x"), 0), os.Chtimes(a, time.Time{}, time.Unix(1e9, 0)))
	}
	must(t, m.Restore())
	if got := describe(t, m.Root); !maps.Equal(got, describe(t, root)) {
		t.Errorf("after a write that kept the time: %q", got)
	}
}

func TestRestoreCopiesOnlyWhatChanged(t *testing.T) {
	root := plant(t, map[string]string{"intact": "old", "damaged": "old", "gone": "old"})
	m := mirror(t, root, nil)
	must(t, testtree.WriteFile(root+"/intact", []byte("new")), os.Remove(root+"/gone"), os.Remove(m.Root+"/gone"), os.Remove(m.Root+"/damaged"), m.Restore())
	if got := describe(t, m.Root); len(got) != 3 || got["/intact"] != "-rw-r--r-- old" || got["/damaged"] != "-rw-r--r-- old" {
		t.Errorf("got %q", got)
	}
}

func TestSnapOmitsAndReplaces(t *testing.T) {
	dir := plant(t, map[string]string{"r/.git/HEAD": "", "r/m/.git": "", "r/m/run": "old", "r/tmp/a": "", "woven": "new"})
	root, woven := dir+"/r", dir+"/woven"
	must(t, syscall.Mkfifo(root+"/pipe", 0o600), os.Chmod(root+"/m/run", 0o755))
	m := mirror(t, root, map[string]string{root + "/m/run": woven, root + "/x/y/z": woven, dir + "/rr": woven}, root+"/tmp")
	got := describe(t, m.Root)
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(got)), func(name string) bool { return strings.Contains(name, "/.git/objects") })
	if !slices.Equal(names, []string{"", "/.git", "/.git/HEAD", "/m", "/m/.git", "/m/run", "/x", "/x/y", "/x/y/z"}) ||
		!strings.Contains(got["/.git/objects/info/alternates"], root+"/.git/objects") ||
		got["/m/run"] != "-rwxr-xr-x new" || got["/x/y/z"] != "-rw-r--r-- new" || filepath.Base(m.Root) != "r" {
		t.Errorf("%s holds %q", m.Root, got)
	}
}

func TestNoLinkLeadsBackToTheSubject(t *testing.T) {
	dir := plant(t, map[string]string{
		"alias": "->up/r", "up/outside": "", "up/r/a": "",
		"up/r/d/relative": "->../a", "up/r/d/absolute": "->$DIR/up/r/a", "up/r/d/aliased": "->$DIR/alias/a", "up/r/d/around": "->../../../up/r/a",
		"up/r/d/dangling": "->$DIR/up/r/new", "up/r/out": "->../outside", "up/r/far": "->$DIR/up/outside",
	})
	for _, root := range []string{dir + "/up/r", dir + "/alias"} {
		m := mirror(t, root, nil)
		must(t, testtree.WriteFile(m.Root+"/new", nil))
		inside, outside := m.Root+"/a", dir+"/up/outside"
		for link, want := range map[string]string{
			"a": inside, "d/relative": inside, "d/absolute": inside, "d/aliased": inside, "d/around": inside, "out": outside, "far": outside,
			"d/dangling": m.Root + "/new",
		} {
			if got, err := filepath.EvalSymlinks(filepath.Join(m.Root, link)); got != want {
				t.Errorf("%s: %s leads to %q, %v; want %s", root, link, got, err, want)
			}
		}
	}
}

func TestSnapRefusals(t *testing.T) {
	dir := plant(t, map[string]string{"r/link": "->../outside", "outside/d/a": ""})
	// Permissions do not stop root from reading a tree; too long a path does.
	top, err := os.OpenRoot(dir)
	must(t, err)
	must(t, top.MkdirAll("deep"+strings.Repeat("/"+strings.Repeat("d", 200), 25), 0o755), top.Close())
	for root, want := range map[string]error{
		"missing": fs.ErrNotExist, "r": ErrBelowLink, "deep": syscall.ENAMETOOLONG,
	} {
		if _, err := Snap(filepath.Join(dir, root), Choices{Replace: map[string]string{dir + "/r/link/d/a": dir + "/outside/d/a"}}); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", root, err, want)
		}
	}
}

func TestNewDir(t *testing.T) {
	dir := plant(t, map[string]string{"real/a": "", "link": "->real"})
	t.Chdir(dir)
	t.Setenv("TMPDIR", "link")
	if got, err := NewDir(); err != nil || filepath.Dir(string(got)) != dir+"/real" || describe(t, string(got))[""] != "drwx------ " {
		t.Errorf("got %s, %v", got, err)
	}
	t.Setenv("TMPDIR", "missing")
	if _, err := NewDir(); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "missing") {
		t.Errorf("got %v", err)
	}
}
