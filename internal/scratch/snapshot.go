package scratch

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A subject past either limit is not mirrored.
const (
	MaxEntries = 20_000
	MaxBytes   = 256 << 20
)

// ErrTooLarge is returned for a tree past MaxEntries or MaxBytes.
var ErrTooLarge = errors.New("the tree is too large to mirror")

// A Snapshot lists a tree's entries, each folder before what it holds.
type Snapshot struct {
	root    string
	entries []entry
	index   map[string]int
}

type entry struct {
	path string // relative to the root
	// from is the file to copy, or a link's target.
	from     string
	mode     fs.FileMode
	modified time.Time
}

// Snap lists the tree at root, less version control's data and the folders
// in omit. The files in replace, keyed by their absolute path in the tree,
// are taken from elsewhere, and need not exist in it.
func Snap(root string, replace map[string]string, omit ...string) (*Snapshot, error) {
	s := &Snapshot{root: root, index: map[string]int{}}
	var size int64
	err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if d.Name() == ".git" || slices.Contains(omit, path) {
			if d.IsDir() {
				return filepath.SkipDir
			}
			return nil
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		if size += info.Size(); size > MaxBytes || len(s.entries) >= MaxEntries {
			return ErrTooLarge
		}
		from := path
		if d.Type() == fs.ModeSymlink {
			from = s.linkTarget(path)
		} else if !d.IsDir() && !d.Type().IsRegular() {
			return nil
		}
		s.put(path, from, info.Mode(), info.ModTime())
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, path := range slices.Sorted(maps.Keys(replace)) {
		if Within(root, path) {
			s.put(path, replace[path], 0o644, s.entries[0].modified)
		}
	}
	return s, nil
}

// put adds or replaces an entry, and adds the folders above it.
func (s *Snapshot) put(path, from string, mode fs.FileMode, modified time.Time) {
	rel, _ := filepath.Rel(s.root, path)
	e := entry{rel, from, mode, modified}
	if i, ok := s.index[rel]; ok {
		s.entries[i] = e
		return
	}
	if _, ok := s.index[filepath.Dir(rel)]; !ok && rel != "." {
		s.put(filepath.Dir(path), "", fs.ModeDir|0o755, modified)
	}
	s.index[rel] = len(s.entries)
	s.entries = append(s.entries, e)
}

// linkTarget keeps a link that leaves the tree pointing at the same place.
func (s *Snapshot) linkTarget(path string) string {
	target, _ := os.Readlink(path)
	if resolved := filepath.Join(filepath.Dir(path), target); !filepath.IsAbs(target) && !Within(s.root, resolved) {
		return resolved
	}
	return target
}

// Within reports whether path is dir or lies below it. Both are clean.
func Within(dir, path string) bool {
	const separator = string(filepath.Separator)
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, separator)+separator)
}
