package specimen

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

var errDisk = errors.New("the disk has failed")

// A failing folder cannot do one sort of thing.
type failing struct {
	fstest.MapFS
	at string
}

func (f failing) Open(name string) (fs.File, error) {
	if f.at == "open" {
		return nil, errDisk
	}
	file, err := f.MapFS.Open(name)
	return unreadable{file}, err
}

func (f failing) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := f.MapFS.ReadDir(name)
	switch f.at {
	case "list":
		return nil, errDisk
	case "info":
		entries[0] = unknown{entries[0]}
	}
	return entries, err
}

type unreadable struct{ fs.File }

func (unreadable) Read([]byte) (int, error) { return 0, errDisk }

type unknown struct{ fs.DirEntry }

func (unknown) Info() (fs.FileInfo, error) { return nil, errDisk }

func TestAnInputThatCannotBeReadIsAnError(t *testing.T) {
	for _, at := range []string{"list", "info", "open", "read"} {
		l := &loader{Specimen: &Specimen{}, room: MaxBytes}
		if err := l.folder(failing{fstest.MapFS{"a": {}}, at}); err != errDisk {
			t.Errorf("%s: got %v", at, err)
		}
	}
	if err := new(loader).archive(filepath.Join(t.TempDir(), "gone.tar")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an archive that is gone: got %v", err)
	}
}

func TestEachStepOfLayingOutCanFail(t *testing.T) {
	long := strings.Repeat("n", 300)
	for _, c := range []struct {
		there, path string
		kind        Kind
		want        string
	}{
		{".outside", "in", Link, ".outside: not a directory"},
		{"a", long, Link, "symlinkat .outside/"},
		{"a", "new/" + long, Regular, "file name too long"},
	} {
		place := &Place{In: scratch.Dir(os.TempDir()), Path: testtree.Write(t, map[string]string{c.there: ""}) + "/" + c.path}
		if err := place.Lay(&Specimen{Form: File, Entries: []Entry{{Name: "a", Kind: c.kind}}}); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}
