//go:build linux || darwin

package population

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/naysay/naysay/internal/mutant"
)

func TestAPipeIsNotRead(t *testing.T) {
	p := subject(t.TempDir())
	if err := syscall.Mkfifo(filepath.Join(p.Root, "pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, _, err := p.Declare(tables([3]string{"pipe", "x", ""}))
	wantInvalid(t, err, mutant.DeclaredMismatch, "naysay.toml:1:1: pipe: that is not a regular file")
}

func TestAFileThatCannotBeOpenedIsNoEmptyOne(t *testing.T) {
	p := subject(t.TempDir())
	var limit syscall.Rlimit
	err := errors.Join(os.WriteFile(filepath.Join(p.Root, "a"), []byte("x"), 0o600), syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	if err != nil {
		t.Fatal(err)
	}
	// Permissions would not stop root.
	_ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max})
	_, _, err = p.Declare(tables([3]string{"a", "x", ""}))
	_ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)
	wantInvalid(t, err, mutant.DeclaredMismatch, "naysay.toml:1:1: a: too many open files")
}
