package scratch

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// ErrNotMovable says that a tree is past MaxEntries or MaxBytes, or holds a special file or one that must stay.
var ErrNotMovable = errors.New("the tree is too large to copy, or holds a file that cannot move")

// MoveByCopy moves a file or a tree to another file system. It makes a copy beside to, has place rename that,
// and only then removes the original. If mustStay holds for any path in the tree, nothing moves.
func MoveByCopy(from, to string, mustStay func(path string) bool, place func(draft string) error) error {
	beside, copied := Dir(filepath.Dir(to)), filepath.Join(filepath.Dir(to), draft)
	defer beside.Remove(copied)
	var entries, bytes int64
	var folders []func() error
	err := filepath.Walk(from, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		if entries, bytes = entries+1, bytes+info.Size(); entries > MaxEntries || bytes > MaxBytes || mustStay(path) {
			return ErrNotMovable
		}
		counterpart := copied + path[len(from):]
		finish := func() error { return beside.Touch(counterpart, info.Mode(), info.ModTime()) }
		switch info.Mode().Type() {
		case fs.ModeDir:
			folders = append(folders, finish)
			return beside.MkdirAll(counterpart)
		case fs.ModeSymlink:
			target, _ := os.Readlink(path)
			return beside.Symlink(target, counterpart)
		case 0:
			return cmp.Or(beside.CopyFile(path, counterpart), finish())
		}
		return ErrNotMovable
	})
	for _, finish := range slices.Backward(folders) {
		err = cmp.Or(err, finish())
	}
	if err == nil {
		err = place(copied)
	}
	if err != nil {
		return err
	}
	return Dir(filepath.Dir(from)).Remove(from)
}
