//go:build linux || darwin

package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/naysay/naysay/internal/files/textfile"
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

func TestAFileThatCannotBeOpened(t *testing.T) {
	path := filepath.Join(checkout(t, map[string]string{FileName: ""}), FileName)
	wantMistake(t, withNoFiles(t, func() error { _, err := textfile.Read(path, "name", 1); return err }), "name: cannot be read: too many open files", "")
}

func TestAFolderThatIsGone(t *testing.T) {
	gone := t.TempDir()
	t.Chdir(gone)
	if err := os.Remove(gone); err != nil {
		t.Fatal(err)
	}
	if c, err := Load("."); err == nil || !strings.Contains(err.Error(), "getwd") {
		t.Errorf("Load: got %+v, %v", c, err)
	}
	if err := AddMutants(gone, "", nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("AddMutants: got %v", err)
	}
}

func TestDecodeJSONNamesThePlace(t *testing.T) {
	var into struct{ A int }
	if mistake := DecodeJSON("f", []byte("{\n\"A\": true}"), &into); mistake == nil || !strings.HasPrefix(mistake.Message, "f:2:") {
		t.Errorf("got %v", mistake)
	}
}
