//go:build linux || darwin

package cache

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

// withNoFiles calls do while no file can be opened, which stops even root.
func withNoFiles(t *testing.T, do func() error) error {
	var limit syscall.Rlimit
	if err := errors.Join(syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit), syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max})); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit) }()
	return do()
}

func errorOf[T any](_ T, err error) error { return err }

func TestWhatCannotBeRead(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, "mkdir -p tree/a/b; ln -s loop loop; touch file")
	stop := errors.New("stop")
	stopsBelow := func(path string) error { return map[string]error{"b": stop}[filepath.Base(path)] }
	file := Inputs{Files: []string{dir + "/file"}}
	key(t, file)
	for name, c := range map[string]struct{ got, want error }{
		"a file":                {withNoFiles(t, func() error { return errorOf(Key(file)) }), syscall.EMFILE},
		"a tree":                {errorOf(Key(Inputs{Trees: []string{dir + "/loop"}})), syscall.ELOOP},
		"deep in a tree":        {walk(dir+"/tree", stopsBelow), stop},
		"an absent program":     {errorOf(identify(dir + "/absent")), fs.ErrNotExist},
		"a folder as a program": {errorOf(identify(dir)), syscall.EISDIR},
		"a seen file is gone":   {copyFrom(io.Discard, dir+"/absent"), fs.ErrNotExist},
		"a seen file's content": {copyFrom(io.Discard, dir), syscall.EISDIR},
		"the store":             {Store{Dir: dir + "/loop"}.prune(""), syscall.ELOOP},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}

func TestPutSaysWhichStepFailed(t *testing.T) {
	s := Store{Dir: t.TempDir()}
	put := func() error { return s.Put("k", entry(strings.Repeat("x", 2<<20))) }
	if err := withNoFiles(t, put); !errors.Is(err, syscall.EMFILE) {
		t.Errorf("opening: got %v", err)
	}
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	err := put()
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	if left, _ := os.ReadDir(s.Dir); !errors.Is(err, syscall.EFBIG) || len(left) > 0 {
		t.Errorf("writing: got %v, and left %v", err, left)
	}
	must(t, os.MkdirAll(s.path("k")+"/full", 0o700))
	if err := put(); err == nil || !strings.Contains(err.Error(), "rename ") {
		t.Errorf("renaming: got %v", err)
	}
	must(t, os.Symlink("absent", s.Dir+"/link"))
	if err := (Store{Dir: s.Dir + "/link"}).Put("k", entry("")); err == nil || !strings.Contains(err.Error(), "mkdir ") {
		t.Errorf("making the folder: got %v", err)
	}
}

func TestAnEntryThatCannotBeRemoved(t *testing.T) {
	s := Store{Dir: t.TempDir()}
	shell(t, s.Dir, "mkdir -p full/a")
	info, err := os.Stat(s.Dir + "/full")
	must(t, err)
	if err := s.remove(info); !errors.Is(err, syscall.ENOTEMPTY) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyAReadableFileIsAResult(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, `echo '{"format": "naysay.sweep/1"}' >result; ln -s result link; echo {} >other`)
	for name, want := range map[string]bool{"result": true, "link": false, "other": false, "absent": false} {
		if got := IsResult(filepath.Join(dir, name)); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
	_ = withNoFiles(t, func() error {
		if IsResult(dir + "/result") {
			t.Error("a file that cannot be opened is a result")
		}
		return nil
	})
}
