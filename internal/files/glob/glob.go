// Package glob finds the files that a user's pattern names.
package glob

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"
)

// Find returns the files and folders that pattern matches, sorted, relative to root and with forward
// slashes. As in a shell, a wildcard does not match a leading dot. "**" matches any depth of folders, but
// does not enter links, node_modules or virtual environments. If a file has the pattern as its literal
// name, only that file matches, so "pages/[id].sh" needs no escapes.
func Find(root, pattern string) ([]string, error) {
	return find(root, pattern, func(name string) string { return name })
}

// OtherCase returns a match that pattern would have if letter case did not
// count, or "". It explains why Find found nothing.
func OtherCase(root, pattern string) string {
	if matches, _ := find(root, pattern, strings.ToLower); len(matches) > 0 {
		return matches[0]
	}
	return ""
}

// Valid reports whether pattern's brackets and braces are closed.
func Valid(pattern string) bool { return doublestar.ValidatePattern(pattern) }

func find(root, pattern string, fold func(string) string) ([]string, error) {
	if !Valid(pattern) {
		return nil, fmt.Errorf("%q: %w", pattern, doublestar.ErrBadPattern)
	}
	s := search{root: root, fold: fold}
	if err := s.walk(".", segments(special.Replace(pattern))); err != nil || len(s.found) > 0 {
		return s.found, err
	}
	for _, choice := range alternatives(pattern) {
		if err := s.walk(".", segments(choice)); err != nil {
			return nil, err
		}
	}
	slices.Sort(s.found)
	return slices.Compact(s.found), nil
}

var special = strings.NewReplacer(`*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`)

func segments(pattern string) []string {
	if pattern = path.Clean(pattern); pattern == "." {
		return nil
	}
	return strings.Split(pattern, "/")
}

// A search matches each part of a pattern against folder listings, even a part without wildcards, so that
// it is case-sensitive on every file system.
type search struct {
	root  string
	fold  func(string) string
	found []string
}

func (s *search) walk(at string, rest []string) error {
	if len(rest) == 0 {
		s.found = append(s.found, at)
		return nil
	}
	entries, err := os.ReadDir(filepath.Join(s.root, at))
	if errors.Is(err, syscall.ENOTDIR) || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if rest[0] == "**" {
		return s.descend(at, entries, rest)
	}
	for _, entry := range entries {
		if s.matches(rest[0], entry.Name()) {
			if err := s.walk(path.Join(at, entry.Name()), rest[1:]); err != nil {
				return err
			}
		}
	}
	return nil
}

// descend matches a pattern that starts with "**".
func (s *search) descend(at string, entries []fs.DirEntry, rest []string) error {
	here := rest[1:]
	if len(here) == 0 {
		here = []string{"*"}
	}
	if err := s.walk(at, here); err != nil {
		return err
	}
	for _, entry := range entries {
		if below := path.Join(at, entry.Name()); entry.IsDir() && !skippedFolder(filepath.Join(s.root, below)) {
			if err := s.walk(below, rest); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *search) matches(segment, name string) bool {
	if name[0] == '.' && !strings.HasPrefix(segment, ".") {
		return false
	}
	ok, _ := doublestar.Match(s.fold(segment), s.fold(name))
	return ok
}

// skippedFolder reports whether "**" skips a folder: a hidden one, node_modules or a virtual environment.
func skippedFolder(folder string) bool {
	if name := filepath.Base(folder); name[0] == '.' || name == "node_modules" {
		return true
	}
	_, err := os.Lstat(filepath.Join(folder, "pyvenv.cfg"))
	return err == nil
}
