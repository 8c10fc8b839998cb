package scratch

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A lazy link stands for a copy that has not been made. It points at the original, so reading through it
// works. Before anything is written through it, the sandbox calls [Dir.Expand] to make the copy.
//
// Its target starts with lazyMark, which changes nothing about where it leads. That tells it from a link
// of the user's, with no record to keep.
const lazyMark = "/."

func lazyTarget(original string) string { return lazyMark + original }

// IsLazy reports whether a link with this target is a lazy one.
func IsLazy(target string) bool { return strings.HasPrefix(target, lazyMark+"/") }

// draft is the name that a copy has until it is complete.
const draft = ".naysay-copy"

// ErrNotCopyable says that a lazy link leads to something other than a file or a folder.
var ErrNotCopyable = errors.New("only a file or a folder can be copied")

// Expand replaces the lazy link at path with a copy of the file that it points at, or with a folder that
// holds a lazy link to each entry of the one that it points at. Where the system allows, the path is
// at no moment missing.
func (d Dir) Expand(path string) error {
	return d.at(path, false, func(folder *os.Root, name string) error {
		target, err := folder.Readlink(name)
		if err != nil {
			return err
		}
		defer remove(folder, draft) // after the exchange, that is the link
		if err := copyOneLevel(filepath.Clean(target), folder, draft); err != nil {
			return err
		}
		return exchange(folder, draft, name)
	})
}

func copyOneLevel(original string, folder *os.Root, name string) error {
	info, err := os.Stat(original)
	switch {
	case err != nil:
		return err
	case info.Mode().IsRegular():
		return cmp.Or(copyFile(original, folder, name, 0o600), touch(folder, name, info.Mode(), info.ModTime()))
	case !info.IsDir():
		return &fs.PathError{Op: "copy", Path: original, Err: ErrNotCopyable}
	}
	entries, err := os.ReadDir(original)
	if err != nil {
		return err
	}
	below, err := descend(folder, name, true)
	if err != nil {
		return err
	}
	defer below.Close()
	for _, entry := range entries {
		if err := below.Symlink(lazyTarget(filepath.Join(original, entry.Name())), entry.Name()); err != nil {
			return err
		}
	}
	// The folder must stay writable, or the links in it could not be expanded in turn.
	return touch(folder, name, info.Mode()|0o700, info.ModTime())
}

// replace puts the entry a in place of the link b, in two steps.
func replace(folder *os.Root, a, b string) error {
	return cmp.Or(folder.Remove(b), folder.Rename(a, b))
}

// LinkLazily makes a lazy link at path, where nothing may be yet.
func (d Dir) LinkLazily(original, path string) error { return d.Symlink(lazyTarget(original), path) }
