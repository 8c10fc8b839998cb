package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestCreateNeverReplaces(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	if err := errors.Join(Create(file, []byte("first")), os.Symlink("nowhere", link)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]error{file: fs.ErrExist, link: fs.ErrExist, filepath.Join(dir, "no", "folder"): fs.ErrNotExist} {
		if err := Create(path, []byte("second")); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
	content, _ := os.ReadFile(file)
	if entries, _ := os.ReadDir(dir); string(content) != "first" || len(entries) != 2 {
		t.Errorf("the file holds %q, and the folder %v", content, entries)
	}
}
