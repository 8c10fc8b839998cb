// Package scratch holds a sweep's temporary files: its own folder, and the
// mirrors of the subject in which trials run.
package scratch

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// NewDir makes a private temporary folder. Its path is short, because tests
// put sockets below it, and free of links, because tools compare paths.
func NewDir() (string, error) {
	dir, err := "", fs.ErrExist
	for errors.Is(err, fs.ErrExist) {
		dir = filepath.Join(os.TempDir(), "ns"+rand.Text()[:4])
		err = os.Mkdir(dir, 0o700)
	}
	if err != nil {
		return "", err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// Remove removes path and all below it, even folders that a test made read-only.
func Remove(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}

// WriteFile writes a file and the folders above it.
func WriteFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}
