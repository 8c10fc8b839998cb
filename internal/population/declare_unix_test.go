//go:build linux || darwin

package population

import (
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
