package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A tree is a subject's source held in memory, where no test can spoil it.
// Its keys are relative paths with forward slashes.
type tree map[string]entry

type entry struct {
	mode fs.FileMode
	data []byte // a file's content, or a link's target
}

// Go's test cache knows the files that a test opened by their size and time,
// so every copy carries the same time.
var copyTime = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)

// readTree reads dir, without git's data and without the folders omit.
func readTree(dir string, omit ...string) (tree, error) {
	t := tree{}
	err := filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if slices.Contains(omit, path) || d.Name() == ".git" {
			if d.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		e := entry{mode: info.Mode() | 0o200} // The module cache is read-only.
		switch e.mode.Type() {
		case fs.ModeDir:
		case fs.ModeSymlink:
			var target string
			target, err = os.Readlink(path)
			e.data = []byte(target)
		case 0:
			e.data, err = os.ReadFile(path)
		default:
			return nil
		}
		if err != nil {
			return err
		}
		name, err := filepath.Rel(dir, path)
		t[filepath.ToSlash(name)] = e
		return err
	})
	return t, err
}

// names lists each folder before what it holds.
func (t tree) names() []string { return slices.Sorted(maps.Keys(t)) }

func (t tree) digest() string {
	h := sha256.New()
	for _, name := range t.names() {
		h.Write(fmt.Appendf(nil, "%q %v %x\n", name, t[name].mode, sha256.Sum256(t[name].data)))
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

// write replaces whatever is at dir with the tree.
func (t tree) write(dir string) error {
	if err := emptyDir(dir); err != nil {
		return err
	}
	var dated []string
	for _, name := range t.names() {
		e, path := t[name], filepath.Join(dir, name)
		var err error
		switch e.mode.Type() {
		case fs.ModeSymlink:
			err = os.Symlink(string(e.data), path)
		case fs.ModeDir:
			err = os.MkdirAll(path, 0o755)
			dated = append(dated, path)
		default:
			err = os.WriteFile(path, e.data, e.mode.Perm())
			dated = append(dated, path)
		}
		if err != nil {
			return err
		}
	}
	// Only now, since adding a file changes its folder's time.
	for _, path := range dated {
		if err := os.Chtimes(path, copyTime, copyTime); err != nil {
			return err
		}
	}
	return nil
}

func emptyDir(dir string) error {
	if err := removeTree(dir); err != nil {
		return err
	}
	return os.MkdirAll(dir, 0o755)
}

// removeTree also removes the read-only folders that a stopped test may leave.
func removeTree(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
