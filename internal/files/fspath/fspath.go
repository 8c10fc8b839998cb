// Package fspath answers questions about paths that package filepath does not.
package fspath

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// RealPath returns the absolute path of something that exists, free of links
// and spelled as on the disk. Where the disk ignores letter case, a path as
// typed may otherwise differ from the one that git or a test runner reports.
func RealPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return "", err
	}
	return spelled(path), nil
}

func spelled(path string) string {
	parent, name := filepath.Dir(path), filepath.Base(path)
	if parent == path {
		return path
	}
	parent = spelled(parent)
	entries, _ := os.ReadDir(parent) // in a folder that cannot be listed, the name stays as typed
	if !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == name }) {
		typed, _ := os.Lstat(path)
		// Compare by identity too, since some file systems treat composed and decomposed accents as equal.
		if i := slices.IndexFunc(entries, func(e os.DirEntry) bool {
			info, _ := e.Info()
			return strings.EqualFold(e.Name(), name) || os.SameFile(info, typed)
		}); i >= 0 {
			name = entries[i].Name()
		}
	}
	return filepath.Join(parent, name)
}

// Within reports whether path is dir or lies below it. Both are clean.
func Within(dir, path string) bool {
	const separator = string(filepath.Separator)
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, separator)+separator)
}

// Exists reports whether a path leads to anything.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// SameFile reports whether two paths lead to one file.
func SameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

// FilesBelow lists the files below top. It skips .git, and the folders for which skip returns true.
func FilesBelow(top string, skip func(dir string) bool) (paths []string, err error) {
	err = filepath.WalkDir(top, func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case d.IsDir() && (d.Name() == ".git" || path != top && skip(path)):
			return filepath.SkipDir
		case d.Name() != ".git" && !d.IsDir():
			paths = append(paths, path)
		}
		return err
	})
	return paths, err
}

// From joins path to dir, unless path is absolute.
func From(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// Relative returns path as seen from dir, with forward slashes. Both are absolute.
func Relative(dir, path string) string {
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}
