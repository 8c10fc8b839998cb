package app

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/naysay/naysay/internal/scratch"
)

// named returns a path that the user named, as from the request's folder.
func (r *Request) named(path string) string { return from(r.Dir, path) }

// from returns a path as from a folder, unless it is absolute.
func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// Resolve returns the absolute path that the user named, with the links above it resolved.
func (r *Request) Resolve(path string) string {
	if !filepath.IsAbs(path) {
		path, _ = filepath.Abs(filepath.Join(r.Dir, path))
	}
	if real, err := scratch.RealPath(path); err == nil {
		return real
	}
	if path = filepath.Clean(path); filepath.Dir(path) == path {
		return path
	}
	return filepath.Join(r.Resolve(filepath.Dir(path)), filepath.Base(path))
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

func filesBelow(top string, passOver func(dir string) bool) (paths []string, err error) {
	err = filepath.WalkDir(top, func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case d.IsDir() && (d.Name() == ".git" || path != top && passOver(path)):
			return filepath.SkipDir
		case d.Name() != ".git" && !d.IsDir():
			paths = append(paths, path)
		}
		return err
	})
	return paths, err
}

// cacheDir returns naysay's folder in the user's cache, or "" if there is none.
func cacheDir() string {
	dir := os.Getenv("NAYSAY_CACHE")
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return ""
		}
		dir = filepath.Join(base, "naysay")
	}
	dir, _ = filepath.Abs(dir)
	return dir
}
