package patch

import (
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// List returns the absolute paths of a project's own files: those that git does not ignore, and outside a checkout
// all. It leaves out installed packages and tools' caches.
func List(ctx context.Context, procs *proc.Family, top string) ([]string, error) {
	foreign := func(dir string) bool {
		return filepath.Base(dir) == "node_modules" || scratch.IsToolCache(fspath.Relative(top, dir)) || scratch.IsEnvironment(dir)
	}
	known, inCheckout := git.Checkout{Dir: top, Procs: procs}.Files(ctx)
	ignoredFolder := func(dir string) bool {
		at, _ := slices.BinarySearch(known, dir+string(filepath.Separator))
		return inCheckout && (at == len(known) || !fspath.Within(dir, known[at]))
	}
	paths, err := fspath.FilesBelow(top, func(dir string) bool { return ignoredFolder(dir) || foreign(dir) })
	return slices.DeleteFunc(paths, func(path string) bool {
		_, found := slices.BinarySearch(known, path)
		return inCheckout && !found
	}), errors.Join(err, context.Cause(ctx))
}

// An Inventory records a project's files, so that changes to them can be found later.
type Inventory struct {
	top    string
	isTest func(path string) bool
	files  map[string]file
}

type file struct {
	sum                 [sha256.Size]byte
	special, executable bool
	// content is kept only for a test or a fixture. For any other file it is empty, but not nil.
	content []byte
}

// Take records the files below top. isTest reports whether a path from there is a test or a fixture.
func Take(ctx context.Context, procs *proc.Family, top string, isTest func(path string) bool) (*Inventory, error) {
	paths, err := List(ctx, procs, top)
	inventory := &Inventory{top: top, isTest: isTest, files: map[string]file{}}
	for _, path := range paths {
		err = errors.Join(err, inventory.add(fspath.Relative(top, path)))
	}
	return inventory, err
}

// add records a file, if it exists.
func (i *Inventory) add(path string) error {
	whole := filepath.Join(i.top, path)
	info, err := os.Lstat(whole)
	if err != nil || info.IsDir() {
		return nil
	}
	f, content := file{special: !info.Mode().IsRegular(), executable: info.Mode()&0o100 != 0, content: []byte{}}, []byte(nil)
	if f.special {
		target, _ := os.Readlink(whole)
		content = []byte(target)
	} else if content, err = os.ReadFile(whole); err != nil && !errors.Is(err, fs.ErrPermission) {
		return err
	}
	if f.sum = sha256.Sum256(content); i.isTest(path) {
		f.content = append(f.content, content...)
	}
	i.files[path] = f
	return nil
}

// Changes returns what has changed since the inventory was taken, and the inventory as of now. It passes over new
// hidden files, such as the notes that an agent or an editor keeps.
func (i *Inventory) Changes(ctx context.Context, procs *proc.Family) (p Patch, now *Inventory, err error) {
	if now, err = Take(ctx, procs, i.top, i.isTest); err != nil {
		return nil, nil, err
	}
	for path := range i.files {
		// Git may have been told to ignore the file since.
		if _, listed := now.files[path]; !listed {
			err = errors.Join(err, now.add(path))
		}
	}
	all := maps.Clone(i.files)
	maps.Copy(all, now.files)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		before, existed := i.files[path]
		after, exists := now.files[path]
		hidden := strings.Contains("/"+path, "/.")
		if (before.sum != after.sum || before.special != after.special || existed != exists) && (existed || !hidden) {
			p = append(p, Change{Path: path, Old: before.content, New: after.content, Special: before.special || after.special, Executable: !existed && after.executable})
		}
	}
	return p, now, err
}
