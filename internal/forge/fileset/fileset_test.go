package fileset

import (
	"archive/tar"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

func TestWhatCannotBeAnInput(t *testing.T) {
	dir := testtree.Write(t, map[string]string{
		"linked/a": "-> ../text.tar", "text.tar": strings.Repeat("text", 200), "a.tar.xz": "", "bad.tgz": "\x1f\x8b and then some text", "one": "", "large": "",
	})
	setUp := exec.Command("sh", "-c", "mkdir empty && mkfifo pipe && tar -cf link.tar linked && tar -cf twice.tar one && tar -rf twice.tar one")
	setUp.Dir = dir
	if err := errors.Join(setUp.Run(), os.Truncate(filepath.Join(dir, "large"), MaxBytes+1)); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"none": "no such file", "linked": "a is a link", "text.tar": "not a tar archive", "a.tar.xz": "repack it", "bad.tgz": "gzip: invalid header",
		"empty": "holds no file", "pipe": "neither a file nor a folder", "link.tar": "linked/a is a link", "twice.tar": "holds one twice", "large": "more than 32 MiB",
	} {
		if _, err := Load(filepath.Join(dir, name)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", name, err, want)
		}
	}
}

func TestAPlaceHoldsItsFilesAndNothingElse(t *testing.T) {
	s, err := Load(testtree.Write(t, map[string]string{"a": "1", "d/b": "2"}))
	if err != nil {
		t.Fatal(err)
	}
	place := &Place{In: scratch.Dir(os.TempDir()), Path: filepath.Join(t.TempDir(), "in")}
	holds := func(s *FileSet, want string) {
		t.Helper()
		got := ""
		err := errors.Join(place.Put(s), filepath.WalkDir(place.Path, func(path string, d fs.DirEntry, err error) error {
			content, _ := os.ReadFile(path)
			got += d.Type().String()[:1] + d.Name() + string(content) + " "
			return err
		}))
		if got != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	holds(s, "din -a1 dd -b2 ")
	changed := s.Clone()
	changed.Entry("d/b").Kind = Link
	changed.Remove("a")
	changed.Add("a/x", []byte("3"))
	holds(changed, "din da -x3 dd Lb2 ")
	holds(s, "din -a1 dd -b2 ")
	// Modify the files, as a verifier might.
	if err := errors.Join(os.WriteFile(filepath.Join(place.Path, "a"), []byte("9"), 0o600), os.WriteFile(filepath.Join(place.Path, "d", "stray"), nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	holds(s, "din -a1 dd -b2 ")
	if changed.Key(s) == s.Key(s) || s.Clone().Key(s) != s.Key(s) {
		t.Error("a key does not tell copies apart")
	}
}

func TestAnEscapingMemberLandsBesideItsArchive(t *testing.T) {
	s, place := &FileSet{Form: Archive}, &Place{In: scratch.Dir(os.TempDir()), Path: filepath.Join(t.TempDir(), "a.tar")}
	s.Add(Escaping+"x", nil)
	s.Add(Rooted+"x", nil)
	err := place.Put(s)
	file, failure := os.Open(place.Path)
	if err != nil || failure != nil {
		t.Fatal(err, failure)
	}
	defer file.Close()
	members := tar.NewReader(file)
	for range 2 {
		if h, err := members.Next(); err != nil || filepath.IsLocal(h.Name) || filepath.Join(map[bool]string{false: "/any/folder"}[filepath.IsAbs(h.Name)], h.Name) != filepath.Join(filepath.Dir(place.Path), "x") {
			t.Errorf("%+v, %v", h, err)
		}
	}
}

func TestAPlaceThatCannotBeWrittenIsAnError(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, s := range []*FileSet{
		{Form: File, Entries: []Entry{{Name: "a"}}}, {Form: Folder}, {Form: Folder, Entries: []Entry{{Name: "a", Kind: Link}}}, {Form: Archive, Entries: []Entry{{Name: "a"}}},
	} {
		if err := (&Place{In: scratch.Dir(os.TempDir()), Path: filepath.Join(file, "below")}).Put(s); err == nil || !strings.Contains(err.Error(), "not a directory") {
			t.Errorf("%+v: %v", s, err)
		}
	}
	unpackable := &FileSet{Form: Archive, Entries: []Entry{{Name: "a\x00b"}}}
	if err := (&Place{In: scratch.Dir(os.TempDir()), Path: filepath.Join(t.TempDir(), "a.tar")}).Put(unpackable); err == nil || !strings.Contains(err.Error(), "cannot encode header") {
		t.Error(err)
	}
}
