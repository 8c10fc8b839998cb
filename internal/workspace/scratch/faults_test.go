//go:build linux || darwin

package scratch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// withFiles calls do while only so many more files can be opened, which stops even root.
func withFiles(t *testing.T, spare int, do func() error) error {
	var limit syscall.Rlimit
	next, err := syscall.Open(os.DevNull, syscall.O_RDONLY, 0)
	must(t, err, syscall.Close(next), syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: uint64(next + spare), Max: limit.Max}))
	defer func() { _ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit) }()
	return do()
}

// longest makes a folder with the longest path that the system takes, and in it a file, whose path is too long.
func longest(t *testing.T) string {
	dir := plant(t, nil)
	for n := 200; n > 0; {
		if next := filepath.Join(dir, strings.Repeat("d", n)); os.Mkdir(next, 0o755) == nil {
			dir = next
		} else {
			n /= 2
		}
	}
	root, err := os.OpenRoot(dir)
	must(t, err)
	must(t, root.WriteFile("file", nil, 0o644), root.Close())
	return dir
}

func errorOf[T any](_ T, err error) error { return err }

func wantErrors(t *testing.T, cases map[string]struct{ got, want error }) {
	t.Helper()
	for name, c := range cases {
		if !errors.Is(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}

func TestWhatCannotBeRecorded(t *testing.T) {
	dir := plant(t, map[string]string{"file": "", "folder/a": "", "link": "->file"})
	must(t, syscall.Mkfifo(dir+"/pipe", 0o600))
	record := func(root string) error { return new(Writes).Record(root, time.Time{}) }
	gone := func(name string) error {
		info, err := os.Lstat(dir + name)
		must(t, err)
		return errorOf(readWritten(dir+"/gone", info))
	}
	wantErrors(t, map[string]struct{ got, want error }{
		"no root":         {record(dir + "/absent"), fs.ErrNotExist},
		"too long a path": {record(longest(t)), syscall.ENAMETOOLONG},
		"a pipe":          {record(dir), ErrUnrepeatable},
		"a file went":     {gone("/file"), fs.ErrNotExist},
		"a link went":     {gone("/link"), fs.ErrNotExist},
		"a folder went":   {gone("/folder"), fs.ErrNotExist},
	})
}

func TestWhatCannotBeRepeated(t *testing.T) {
	dir := plant(t, map[string]string{"file": "", "folder/a": "", "link": "->folder"})
	repeat := func(entries ...written) error { return (&Writes{entries: entries}).Repeat(Dir(dir)) }
	wantErrors(t, map[string]struct{ got, want error }{
		"a file below a link":         {repeat(written{path: dir + "/link/a"}), ErrBelowLink},
		"a folder below a link":       {repeat(written{path: dir + "/link/b", mode: fs.ModeDir}), ErrBelowLink},
		"a link elsewhere":            {repeat(written{path: dir + "2/a", mode: fs.ModeSymlink, content: []byte("b")}), ErrOutside},
		"gone before its time is set": {repeat(written{path: dir + "/folder/a"}, written{path: dir + "/folder", mode: fs.ModeDir | 0o700}), fs.ErrNotExist},
	})
}

func TestWhatCannotBeMirrored(t *testing.T) {
	dir := plant(t, map[string]string{"r/folder/a": "", "r/link": "->folder"})
	m := mirror(t, dir+"/r", nil)
	wantErrors(t, map[string]struct{ got, want error }{
		"a tree with no listing": {withFiles(t, 0, func() error { return errorOf(Snap(dir, nil)) }), syscall.EMFILE},
		"too long a path":        {errorOf(Snap(longest(t), nil)), syscall.ENAMETOOLONG},
		"generate below a link":  {m.snapshot.Generate(dir+"/r/link/a", Generated{}), ErrBelowLink},
	})
}

func TestAMissingFolderIsNamed(t *testing.T) {
	missing := plant(t, nil) + "/missing"
	t.Setenv("TMPDIR", missing)
	for want, err := range map[string]error{"mkdir " + missing: errorOf(NewDir()), "lstat " + missing: errorOf(Snap(missing, nil))} {
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestNewDirWhosePathCannotBeResolved(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(longest(t), link))
	t.Setenv("TMPDIR", link)
	if got, err := NewDir(); !errors.Is(err, syscall.ENAMETOOLONG) {
		t.Errorf("got %q, %v", got, err)
	}
}
