package scratch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Writes are what a process did to some folders, kept so that it can be done again.
type Writes struct {
	entries []written
	size    int64
}

type written struct {
	path     string
	mode     fs.FileMode
	modified time.Time
	// content is a file's bytes or a link's target, and names are all that a folder holds.
	content []byte
	names   []string
}

// Past these, starting the process again is no slower.
const mostWrites, mostWritten = 1000, 8 << 20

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
		// A link's own time says nothing, as a mirror cannot set it back.
		link := entry.Type() == fs.ModeSymlink
		if changed[path] = !link && info.ModTime().After(since); !changed[path] && !(link && changed[filepath.Dir(path)]) {
			return nil
		}
		if w.size += info.Size(); w.size > mostWritten || len(w.entries) == mostWrites {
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

// Repeat makes the changes again, within a Dir. It fails if a folder then lacks something that it had, such as
// a file that was moved there and so kept its old time.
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
