// Package scratch holds naysay's temporary files: its own folder, and in it the mirrors (private
// copies) of the project in which trials run.
//
// Those folders are full of links to the user's own files, and tests may add more. So everything that
// naysay writes or removes there goes through a [Dir], which follows no link and cannot leave its
// folder.
package scratch

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/naysay/naysay/internal/files/fspath"
)

// A Dir is the absolute path of a folder that belongs to naysay. Its methods take absolute paths below
// it, and create parent folders as needed. They refuse a path that lies elsewhere or below a link. If
// the path is itself a link, they act on the link and never on its target.
type Dir string

// The errors with which a Dir refuses a path.
var (
	ErrOutside   = errors.New("it is outside naysay's own folder")
	ErrBelowLink = errors.New("it lies below a link")
)

// NewDir makes a private temporary folder. Its path is short, because tests
// put sockets below it, and free of links, because tools compare paths.
func NewDir() (Dir, error) {
	dir, err := "", fs.ErrExist
	for errors.Is(err, fs.ErrExist) {
		dir = filepath.Join(os.TempDir(), "ns"+rand.Text()[:4])
		err = os.Mkdir(dir, 0o700)
	}
	if err != nil {
		return "", err
	}
	dir, err = fspath.RealPath(dir)
	return Dir(dir), err
}

// Discard removes the folder itself. It ignores errors, since nothing could be done about them.
func (d Dir) Discard() { _ = Dir(filepath.Dir(string(d))).Remove(string(d)) }

// Shared returns the folder for the files that every trial may write, such as caches of compiled code.
// Elsewhere in d, a trial may write only to its worker's own folder.
func (d Dir) Shared() string { return filepath.Join(string(d), "s") }

// MkdirAll makes a folder, unless it is there.
func (d Dir) MkdirAll(path string) error {
	folder, err := d.open(path, true)
	if err != nil {
		return err
	}
	return folder.Close()
}

// Remove removes path and all below it, even folders that a test made read-only.
func (d Dir) Remove(path string) error {
	if err := d.at(path, false, remove); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// WriteFile puts a new file in place of whatever is at path.
func (d Dir) WriteFile(path string, data []byte, mode fs.FileMode) error {
	return d.at(path, true, func(folder *os.Root, name string) error {
		return cmp.Or(remove(folder, name), create(folder, name, strings.NewReader(string(data)), mode))
	})
}

// CopyFile replaces whatever is at path with a copy of a regular file. The copy keeps its modification
// time, and is writable by its owner.
func (d Dir) CopyFile(from, path string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	return d.at(path, true, func(folder *os.Root, name string) error {
		return cmp.Or(remove(folder, name), copyFile(from, folder, name, info.Mode().Perm()|0o600), folder.Chtimes(name, info.ModTime(), info.ModTime()))
	})
}

// Symlink makes a link at path, where nothing may be yet.
func (d Dir) Symlink(target, path string) error {
	return d.at(path, true, func(folder *os.Root, name string) error { return folder.Symlink(target, name) })
}

// Touch sets the mode and the time of a file or a folder. It leaves a link alone.
func (d Dir) Touch(path string, mode fs.FileMode, modified time.Time) error {
	return d.at(path, false, func(folder *os.Root, name string) error { return touch(folder, name, mode, modified) })
}

// at opens the folder that holds path, and calls do with it and the last name of path.
func (d Dir) at(path string, makeFolders bool, do func(folder *os.Root, name string) error) error {
	path = filepath.Clean(path)
	folder, err := d.open(filepath.Dir(path), makeFolders)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := do(folder, filepath.Base(path)); err != nil {
		return fmt.Errorf("in %s: %w", filepath.Dir(path), err)
	}
	return nil
}

// open opens a folder below d, one path element at a time. An os.Root alone would follow a link that
// stays inside it, so each element is first checked not to be one.
func (d Dir) open(path string, makeFolders bool) (*os.Root, error) {
	rel, err := filepath.Rel(string(d), path)
	if err != nil || !filepath.IsLocal(rel) {
		return nil, &fs.PathError{Op: "write to", Path: path, Err: ErrOutside}
	}
	folder, err := os.OpenRoot(string(d))
	for name := range strings.SplitSeq(rel, string(filepath.Separator)) {
		if err != nil || name == "." {
			break
		}
		above := folder
		folder, err = descend(above, name, makeFolders)
		above.Close()
	}
	if err != nil {
		return nil, &fs.PathError{Op: "write to", Path: path, Err: err}
	}
	return folder, nil
}

func descend(folder *os.Root, name string, makeFolder bool) (*os.Root, error) {
	info, err := folder.Lstat(name)
	switch {
	case err == nil && info.Mode().Type() == fs.ModeSymlink:
		return nil, ErrBelowLink
	case err != nil && makeFolder:
		if err := folder.Mkdir(name, 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
	}
	return folder.OpenRoot(name)
}

// The functions below act on one name in an open folder.

// remove removes a file or a tree. If that fails, it makes the folders writable and tries again.
func remove(folder *os.Root, name string) error {
	if folder.RemoveAll(name) == nil {
		return nil
	}
	if info, err := folder.Lstat(name); err == nil && info.IsDir() {
		_ = fs.WalkDir(folder.FS(), name, func(below string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.IsDir() {
				_ = folder.Chmod(below, 0o700)
			}
			return nil
		})
	}
	return folder.RemoveAll(name)
}

// create makes a file, and fails if it exists: an existing one could be a hard link to a file of the user's.
func create(folder *os.Root, name string, content io.Reader, mode fs.FileMode) error {
	file, err := folder.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

func copyFile(from string, folder *os.Root, name string, mode fs.FileMode) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return create(folder, name, source, mode)
}

func touch(folder *os.Root, name string, mode fs.FileMode, modified time.Time) error {
	if info, err := folder.Lstat(name); err != nil || info.Mode().Type() == fs.ModeSymlink {
		return err
	}
	return errors.Join(folder.Chmod(name, mode.Perm()), folder.Chtimes(name, modified, modified))
}
