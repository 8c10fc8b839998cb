package lang

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A Scope is what the user chose to mutate.
type Scope struct {
	// Patterns come from the command line.
	Patterns []*Pattern
	// Include has the config's patterns for files of opt-in languages, such as shell and SQL.
	Include []*Pattern
	// Only is the language given to --lang, or empty.
	Only string
	// Ignored reports whether version control ignores a file.
	Ignored func(path string) bool

	walks sync.Map // of func() []string, by path
}

// Wants reports whether a language is to be mutated.
func (s *Scope) Wants(language string) bool { return s.Only == "" || s.Only == language }

// A Pattern selects a file, a folder with all below it, or the matches of a glob. A language may also read
// its Text by rules of its own, as Go does for import paths.
type Pattern struct {
	Text string
	// Path is absolute, and has no "/..." at its end.
	Path string
	// Default is set if the user gave no pattern.
	Default bool
	// Required is set if naysay added the pattern, so that a change cannot move source out of the sweep. It
	// selects a file even if that is marked as generated.
	Required bool
	// glob is the pattern below Path, if it has wildcards.
	glob string
}

// ParsePattern reads a pattern that is relative to dir.
func ParsePattern(dir, text string) *Pattern {
	path := strings.TrimSuffix(filepath.ToSlash(text), "/...")
	if path == "..." {
		path = "."
	}
	p := &Pattern{Text: text}
	if _, err := os.Lstat(Absolute(dir, path)); err != nil && strings.ContainsAny(path, "*?[{") {
		path, p.glob = doublestar.SplitPattern(path)
	}
	p.Path = Absolute(dir, path)
	if real, err := fspath.RealPath(p.Path); err == nil {
		p.Path = real
	}
	return p
}

// Absolute resolves a path that may be relative to dir.
func Absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Names reports whether the pattern matches a file's own name, as opposed to a folder that holds it.
func (p *Pattern) Names(path string) bool {
	if p.glob == "" || !fspath.Within(p.Path, path) {
		return p.Path == path
	}
	matches, _ := doublestar.Match(p.glob, fspath.Relative(p.Path, path))
	return matches
}

// Covers reports whether the pattern selects a file, which need not exist.
func (p *Pattern) Covers(path string) bool { return p.covers(path, isSkipped) }

func (p *Pattern) covers(path string, isSkipped func(dir string) bool) bool {
	for dir := filepath.Dir(path); !p.Names(path) && fspath.Within(p.Path, dir); dir = filepath.Dir(dir) {
		if p.Names(dir) {
			return true
		}
		if isSkipped(dir) || dir == filepath.Dir(dir) {
			return false
		}
	}
	return p.Names(path)
}

// Under is like Covers, but also looks into folders that have a naysay.toml of their own.
func (p *Pattern) Under(path string) bool { return p.covers(path, holdsNoSource) }

// Root returns the pattern as the lock records it: a file, or a tree (folder/...).
func (p *Pattern) Root() string {
	if info, err := os.Stat(p.Path); err == nil && info.IsDir() {
		return filepath.Join(p.Path, "...")
	}
	return p.Path
}

// Files returns the regular files that a pattern selects, sorted.
func (s *Scope) Files(p *Pattern) []string {
	if p.glob == "" {
		return s.Walk(p.Path)
	}
	var files []string
	matches, _ := config.Glob(p.Path, p.glob) // a bad glob matches nothing, which is reported
	for _, match := range matches {
		files = append(files, s.Walk(filepath.Join(p.Path, match))...)
	}
	return slices.Compact(slices.Sorted(slices.Values(files)))
}

// Walk returns the regular files at or below path. It skips vendored, hidden and test-data folders, and
// nested projects. The result is cached, and must not be changed.
func (s *Scope) Walk(path string) []string {
	once, _ := s.walks.LoadOrStore(path, sync.OnceValue(func() (files []string) {
		_ = filepath.WalkDir(path, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
			case entry.IsDir() && name != path && isSkipped(name):
				return fs.SkipDir
			case entry.Type().IsRegular():
				files = append(files, name)
			}
			return nil
		})
		return files
	}))
	return once.(func() []string)()
}

// isSkipped reports whether a folder holds no source, or holds a project of its own.
func isSkipped(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, config.FileName))
	return err == nil || holdsNoSource(dir)
}

// holdsNoSource reports whether a folder holds test data or other people's code.
func holdsNoSource(dir string) bool {
	name := filepath.Base(dir)
	return name[0] == '.' || slices.Contains([]string{"testdata", "vendor", "node_modules", "site-packages", "__pycache__"}, name) || scratch.IsEnvironment(dir)
}
