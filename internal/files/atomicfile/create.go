package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Create makes a file that must be new. If the name is taken, even by a broken
// link or at the last moment, the error is fs.ErrExist.
func Create(path string, data []byte) error {
	dir, err := os.MkdirTemp(filepath.Dir(path), ".naysay-*")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	draft := filepath.Join(dir, "draft")
	if err := Write(draft, data); err != nil {
		return err
	}
	// A hard link fails if the name exists, whereas a rename would replace it.
	if err = os.Link(draft, path); err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// Some file systems have no hard links. There, reserve the name with an empty file, then rename over
	// it.
	claim, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	return errors.Join(claim.Close(), os.Rename(draft, path))
}
