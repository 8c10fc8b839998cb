package scratch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Writes records the changes that a process made to some folders, so that they can be made again. A
// runner that loads the tests once and then forks needs this: restoring the mirror also removes the
// files that loading wrote.
type Writes struct {
	entries []written
	size    int64
}

type written struct {
	path     string
	mode     fs.FileMode
	modified time.Time
	// content is a file's bytes or a link's target. names lists a folder's entries.
	content []byte
	names   []string
}

// Beyond these limits, repeating the writes is no faster than starting the process again.
const maxWrites, maxWrittenBytes = 1000, 8 << 20

// ErrUnrepeatable says that what was written cannot be written again.
var ErrUnrepeatable = errors.New("too much was written, or a special file was made")

// Record adds what has changed below a folder since some time.
func (w *Writes) Record(root string, since time.Time) error {
	changed := map[string]bool{}
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		// A mirror cannot give a link a time in the past, so a link counts as changed if its folder has.
		link := entry.Type() == fs.ModeSymlink
		if changed[path] = !link && info.ModTime().After(since); !changed[path] && !(link && changed[filepath.Dir(path)]) {
			return nil
		}
		if w.size += info.Size(); w.size > maxWrittenBytes || len(w.entries) == maxWrites {
			return ErrUnrepeatable
		}
		e, err := readWritten(path, info)
		w.entries = append(w.entries, e)
		return err
	})
}

func readWritten(path string, info fs.FileInfo) (written, error) {
	e := written{path: path, mode: info.Mode(), modified: info.ModTime()}
	switch e.mode.Type() {
	case 0:
		content, err := os.ReadFile(path)
		e.content = content
		return e, err
	case fs.ModeSymlink:
		target, err := os.Readlink(path)
		e.content = []byte(target)
		return e, err
	case fs.ModeDir:
		children, err := os.ReadDir(path)
		for _, child := range children {
			e.names = append(e.names, child.Name())
		}
		return e, err
	}
	return e, ErrUnrepeatable
}

// Repeat makes the recorded changes again, within a Dir. It fails if a folder then lacks an entry that
// it had. That happens for a file that was moved there, which kept its old time and so was not
// recorded.
func (w *Writes) Repeat(in Dir) error {
	for _, e := range w.entries {
		if err := e.write(in); err != nil {
			return err
		}
	}
	for _, e := range slices.Backward(w.entries) {
		for _, name := range e.names {
			if _, err := os.Lstat(filepath.Join(e.path, name)); err != nil {
				return err
			}
		}
		if err := in.Touch(e.path, e.mode, e.modified); err != nil {
			return err
		}
	}
	return nil
}

func (e written) write(in Dir) error {
	if now, err := os.Lstat(e.path); err == nil && !(now.IsDir() && e.mode.IsDir()) {
		if target, err := os.Readlink(e.path); err == nil && e.mode.Type() == fs.ModeSymlink && target == string(e.content) {
			return nil
		}
		if err := in.Remove(e.path); err != nil {
			return err
		}
	}
	switch e.mode.Type() {
	case 0:
		return in.WriteFile(e.path, e.content, 0o600)
	case fs.ModeSymlink:
		return in.Symlink(string(e.content), e.path)
	}
	if err := errors.Join(in.MkdirAll(e.path), in.Touch(e.path, 0o700, e.modified)); err != nil {
		return err
	}
	children, err := os.ReadDir(e.path)
	for _, child := range children {
		if _, kept := slices.BinarySearch(e.names, child.Name()); !kept {
			err = errors.Join(err, in.Remove(filepath.Join(e.path, child.Name())))
		}
	}
	return err
}
