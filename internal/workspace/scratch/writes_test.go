package scratch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/naysay/naysay/internal/checks/testtree"
)

func oldFolder(t *testing.T, names ...string) (dir string, since time.Time) {
	dir, long := t.TempDir(), time.Now().Add(-time.Hour)
	for _, name := range names {
		path := filepath.Join(dir, name)
		if err := errors.Join(testtree.WriteFile(path, []byte("old")), os.Chtimes(path, long, long)); err != nil {
			t.Fatal(err)
		}
	}
	return dir, long.Add(time.Minute)
}

func TestWritesAreRepeated(t *testing.T) {
	dir, since := oldFolder(t, "kept", "edited", "deleted")
	in := func(name string) string { return filepath.Join(dir, name) }
	var w Writes
	err := errors.Join(testtree.WriteFile(in("new/file"), []byte("new")), os.WriteFile(in("edited"), []byte("edit"), 0o600), os.Remove(in("deleted")),
		os.Symlink("kept", in("link")), w.Record(dir, since))
	err = errors.Join(err, os.RemoveAll(in("new")), os.Remove(in("link")), testtree.WriteFile(in("edited"), []byte("old")), testtree.WriteFile(in("deleted"), nil), w.Repeat(Dir(filepath.Dir(dir))))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"new/file": "new", "edited": "edit", "link": "old", "kept": "old"} {
		if got, err := os.ReadFile(in(name)); string(got) != want {
			t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
		}
	}
	if _, err := os.Lstat(in("deleted")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the deleted file is back: %v", err)
	}
}

func TestAMovedFileIsNotRepeated(t *testing.T) {
	dir, since := oldFolder(t, "from")
	from, to := filepath.Join(dir, "from"), filepath.Join(dir, "to")
	var w Writes
	if err := errors.Join(os.Rename(from, to), w.Record(dir, since), os.Rename(to, from)); err != nil {
		t.Fatal(err)
	}
	if err := w.Repeat(Dir(filepath.Dir(dir))); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want the file to be missed", err)
	}
}

func TestLargeWritesAreRefused(t *testing.T) {
	dir, since := oldFolder(t)
	if err := testtree.WriteFile(filepath.Join(dir, "large"), make([]byte, maxWrittenBytes+1)); err != nil {
		t.Fatal(err)
	}
	if err := new(Writes).Record(dir, since); !errors.Is(err, ErrUnrepeatable) {
		t.Errorf("got %v", err)
	}
}

func TestWritesAreNotRepeatedThroughALinkOrOutside(t *testing.T) {
	dir := plant(t, map[string]string{"folder/a": "", "link": "->folder"})
	for _, c := range []struct {
		entry written
		want  error
	}{
		{written{path: dir + "/link/a"}, ErrBelowLink},
		{written{path: dir + "/link/b", mode: fs.ModeDir}, ErrBelowLink},
		{written{path: dir + "2/a", mode: fs.ModeSymlink, content: []byte("b")}, ErrOutside},
	} {
		if err := (&Writes{entries: []written{c.entry}}).Repeat(Dir(dir)); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", c.entry.path, err, c.want)
		}
	}
}

func TestAPipeCannotBeRecorded(t *testing.T) {
	dir := plant(t, nil)
	must(t, syscall.Mkfifo(dir+"/pipe", 0o600))
	if err := new(Writes).Record(dir, time.Time{}); !errors.Is(err, ErrUnrepeatable) {
		t.Errorf("got %v", err)
	}
}
