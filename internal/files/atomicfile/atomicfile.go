// Package atomicfile writes files so that a reader sees the old content or
// the new, never a part.
package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path, following a link and keeping the file's
// permissions. A device or a pipe cannot be replaced, and is written to.
func Write(path string, data []byte) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return os.WriteFile(path, data, mode)
		}
		mode = info.Mode().Perm()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := replace(follow(path), data, mode); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

// follow returns the name at the end of a chain of links, which need not exist.
func follow(path string) string {
	for range 255 {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			// Not Join, which would drop a ".." that follows a link.
			dir, _ := filepath.Split(path)
			target = dir + target
		}
		path = target
	}
	return path
}

func replace(path string, data []byte, mode fs.FileMode) error {
	dir, _ := filepath.Split(path)
	temp, err := os.CreateTemp(cmp.Or(dir, "."), ".naysay-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(data)
	if err := errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}
