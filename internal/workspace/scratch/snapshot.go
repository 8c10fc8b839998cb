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

	"github.com/naysay/naysay/internal/files/fspath"
)

// A Snapshot lists a tree's entries, each folder before what it holds.
type Snapshot struct {
	// real is root with its links resolved.
	root, real string
	entries    []entry
	index      map[string]int
	// reserved has the paths that a mirror must leave alone, because another one fills them.
	reserved map[string]bool
	// around lists what lies around the tree.
	around *Snapshot
}

func newSnapshot(root string) *Snapshot {
	return &Snapshot{root: root, real: root, index: map[string]int{}, reserved: map[string]bool{}}
}

type entry struct {
	path string // relative to the root
	// from is the file to copy, or a link's target.
	from     string
	mode     fs.FileMode
	modified time.Time
	// generate, if set, returns a file's content or a link's target, and from is then unused.
	generate func(home string) []byte
}

// A Generated entry differs from mirror to mirror, because it contains the path of the mirror's Home.
type Generated struct {
	Make func(home string) []byte
	// Link says that Make gives a link's target, and not a file's content.
	Link bool
}

// Choices say how a snapshot differs from its tree. All paths are absolute.
type Choices struct {
	// Replace maps a path in the tree, which need not exist, to the file that mirrors get there instead.
	Replace map[string]string
	// Omit has the paths to leave out. Needed has those to copy, however large the tree is.
	Omit, Needed []string
}

// Snap lists the tree at root. It leaves out tools' caches, and lists a folder of installed packages as a
// link to the real one. What cannot be read, and the largest parts of a large tree, are lazy links.
func Snap(root string, choices Choices) (*Snapshot, error) {
	real, err := filepath.EvalSymlinks(root)
	if err != nil {
		return nil, err
	}
	s := newSnapshot(root)
	s.real, s.around = real, surroundings(root)
	leftOut := func(rel string, d fs.DirEntry) bool {
		path := filepath.Join(real, rel)
		return d.Name() == ".git" || d.IsDir() && (holdsPackages(path, rel) || IsToolCache(rel)) ||
			slices.Contains(choices.Omit, path) || slices.Contains(choices.Omit, filepath.Join(root, rel))
	}
	needed := withFoldersAbove(root, slices.Concat(choices.Needed, slices.Collect(maps.Keys(choices.Replace))))
	linked := (&chooser{root: real, needed: needed, leftOut: leftOut}).choose()
	err = filepath.WalkDir(real, func(path string, d fs.DirEntry, err error) error {
		rel, _ := filepath.Rel(real, path)
		switch {
		case err != nil && (rel == "." || !errors.Is(err, fs.ErrPermission)):
			return err
		case err != nil:
			s.entries[s.index[rel]] = s.lazy(rel)
		case rel == "." || !linked[rel] && !leftOut(rel, d):
			return s.add(rel, d)
		case linked[rel]:
			s.putLazy(rel)
		case d.Name() == ".git":
			s.addRepository(rel, path)
		case d.IsDir() && holdsPackages(path, rel):
			s.put(entry{path: rel, from: path, mode: fs.ModeSymlink})
		}
		if d.IsDir() {
			return filepath.SkipDir
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.addOuterRepository()
	for _, path := range slices.Sorted(maps.Keys(choices.Replace)) {
		if fspath.Within(root, path) {
			rel, _ := filepath.Rel(root, path)
			if err := s.replace(entry{path: rel, from: choices.Replace[path], mode: 0o644, modified: s.entries[0].modified}); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

// withFoldersAbove returns the set of some paths and of the folders above them, relative to root.
func withFoldersAbove(root string, paths []string) map[string]bool {
	set := map[string]bool{".": true}
	for _, path := range paths {
		for rel, _ := filepath.Rel(root, path); filepath.IsLocal(rel) && !set[rel]; rel = filepath.Dir(rel) {
			set[rel] = true
		}
	}
	return set
}

// add lists one entry of the tree as it is, unless it is a special file.
func (s *Snapshot) add(rel string, d fs.DirEntry) error {
	info, err := d.Info()
	if err != nil {
		return err
	}
	from := filepath.Join(s.real, rel)
	if d.Type() == fs.ModeSymlink {
		from = s.linkTarget(rel)
	} else if !d.IsDir() && !d.Type().IsRegular() {
		return nil
	}
	s.put(entry{path: rel, from: from, mode: info.Mode(), modified: info.ModTime()})
	return nil
}

func (s *Snapshot) lazy(rel string) entry {
	return entry{path: rel, from: lazyTarget(filepath.Join(s.real, rel)), mode: fs.ModeSymlink}
}

func (s *Snapshot) putLazy(rel string) { s.put(s.lazy(rel)) }

func (s *Snapshot) reserve(rel string) { s.reserved[rel] = true }

// holdsPackages reports whether a folder holds installed packages, which are too many to copy.
func holdsPackages(path, rel string) bool {
	name := filepath.Base(rel)
	return !amongTestData(rel) && (name == "node_modules" || name == ".tox" || name == ".nox" || IsEnvironment(path))
}

// IsEnvironment reports whether a folder is a Python virtual environment or a conda environment.
func IsEnvironment(dir string) bool {
	return slices.ContainsFunc([]string{"pyvenv.cfg", "conda-meta"}, func(marker string) bool {
		_, err := os.Lstat(filepath.Join(dir, marker))
		return err == nil
	})
}

// IsToolCache reports whether a folder is the cache of a well-known tool, which mirrors can do without.
func IsToolCache(rel string) bool {
	return !amongTestData(rel) && slices.Contains([]string{"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".next", ".turbo", ".nx", ".parcel-cache", ".stryker-tmp"}, filepath.Base(rel))
}

func amongTestData(rel string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(rel), "/"), func(name string) bool { return name == "testdata" || name == "fixtures" })
}

// Generate makes each mirror generate its own version of the entry at an absolute path.
func (s *Snapshot) Generate(path string, t Generated) error {
	if !fspath.Within(s.root, path) {
		return nil
	}
	rel, _ := filepath.Rel(s.root, path)
	e := entry{path: rel, mode: 0o644, modified: s.entries[0].modified, generate: t.Make}
	if i, ok := s.index[rel]; ok {
		e.modified = s.entries[i].modified
	}
	if t.Link {
		e.mode = fs.ModeSymlink
	}
	return s.replace(e)
}

// replace adds an entry or replaces the one at its path. It refuses a path below a link, which would
// lead out of the mirror.
func (s *Snapshot) replace(e entry) error {
	for dir := filepath.Dir(e.path); dir != "."; dir = filepath.Dir(dir) {
		if i, ok := s.index[dir]; ok && s.entries[i].mode&fs.ModeSymlink != 0 {
			return &fs.PathError{Op: "replace", Path: filepath.Join(s.root, e.path), Err: ErrBelowLink}
		}
	}
	i, ok := s.index[e.path]
	if !ok {
		s.put(e)
		return nil
	}
	if old := s.entries[i].mode; old.IsRegular() && e.mode.IsRegular() {
		e.mode = old
	}
	s.entries[i] = e
	return nil
}

// put adds an entry, and the folders above it.
func (s *Snapshot) put(e entry) {
	if _, ok := s.index[filepath.Dir(e.path)]; !ok && e.path != "." {
		s.put(entry{path: filepath.Dir(e.path), mode: fs.ModeDir | 0o755, modified: e.modified})
	}
	s.index[e.path] = len(s.entries)
	s.entries = append(s.entries, e)
}

// linkTarget returns the target that a link has in a mirror. A link to something outside the tree
// keeps pointing there. One that leads into the tree, even by an absolute path, points into the
// mirror.
func (s *Snapshot) linkTarget(rel string) string {
	path := filepath.Join(s.real, rel)
	target, _ := os.Readlink(path)
	if !filepath.IsAbs(target) {
		if filepath.IsLocal(filepath.Join(filepath.Dir(rel), target)) {
			return target
		}
		target = filepath.Join(filepath.Dir(path), target)
	}
	end, err := filepath.EvalSymlinks(path)
	if err != nil {
		end = filepath.Clean(target)
	}
	if fspath.Within(s.real, end) {
		target, _ = filepath.Rel(filepath.Dir(path), end)
	}
	return target
}
