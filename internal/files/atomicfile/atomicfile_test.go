//go:build linux || darwin

package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestWrite(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("private", nil, 0o600), os.WriteFile("target", nil, 0o700), os.MkdirAll("a/b", 0o755),
		os.Symlink("target", "link"), os.Symlink("a/b", "short"), os.Symlink("../future", "a/b/dangling"))
	for path, want := range map[string]struct {
		file string
		mode fs.FileMode
	}{
		"new":            {"new", 0o644},
		"private":        {"private", 0o600},
		"link":           {"target", 0o700},
		"short/dangling": {"a/future", 0o644},
	} {
		must(t, Write(path, []byte(path)))
		got, err := os.ReadFile(want.file)
		info, statErr := os.Lstat(want.file)
		must(t, err, statErr)
		if string(got) != path || info.Mode() != want.mode {
			t.Errorf("%s holds %q with mode %v, want %q with %v", want.file, got, info.Mode(), path, want.mode)
		}
	}
	if left, _ := filepath.Glob(".naysay*"); left != nil {
		t.Errorf("left %v", left)
	}
}

func TestAReaderKeepsTheOldContent(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, Write(path, []byte("old")))
	reader, err := os.Open(path)
	must(t, err, Write(path, []byte("new")))
	defer reader.Close()
	if got, err := io.ReadAll(reader); string(got) != "old" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAPipeIsWrittenTo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	reader, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err, Write(path, []byte("data")))
	defer reader.Close()
	got := make([]byte, 4)
	if _, err := reader.Read(got); string(got) != "data" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRefusalsNameTheUsersFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("folder", 0o755), os.WriteFile("file", nil, 0o644), os.Symlink("loop", "loop"))
	for path, want := range map[string]error{
		"folder":      syscall.EISDIR,
		"missing/out": syscall.ENOENT,
		"file/out":    syscall.ENOTDIR,
		"loop":        syscall.ELOOP,
	} {
		if err := Write(path, nil); !errors.Is(err, want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
}

func TestAFailedWriteKeepsTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	var limit syscall.Rlimit
	must(t, Write(path, []byte("old")), syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	err := Write(path, make([]byte, 2<<20))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	got, _ := os.ReadFile(path)
	if entries, _ := os.ReadDir(dir); !errors.Is(err, syscall.EFBIG) || string(got) != "old" || len(entries) != 1 {
		t.Errorf("got %v, and left %d bytes and %v", err, len(got), entries)
	}
}

func TestAFolderThatTookTheFilesPlaceIsKept(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Mkdir(dir+"/folder", 0o755))
	_, ok := errors.AsType[*os.LinkError](replace(dir+"/folder", nil, 0o644))
	if entries, _ := os.ReadDir(dir); !ok || len(entries) != 1 || !entries[0].IsDir() {
		t.Errorf("a failed rename was reported: %v; left %v", ok, entries)
	}
}
