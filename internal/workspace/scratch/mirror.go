package scratch

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/naysay/naysay/internal/files/fspath"
)

// A Mirror is a private copy of a snapshot. Whatever a mutant writes or
// deletes there reaches neither the user's tree nor the next trial.
type Mirror struct {
	// Root has the same base name as the tree's own root.
	Root string
	// Home is a folder outside Root that belongs to this mirror alone. Restore does not touch it.
	Home     string
	in       Dir
	snapshot *Snapshot
	stamps   []stamp
	// around, if set, is the mirror of the folders around Root.
	around *Mirror
}

// A stamp is an entry's metadata from when it was last known to be intact. If it differs now, the
// entry has changed. Copies are given a time in the past, so that any write changes it, however coarse
// the file system's clock.
type stamp struct {
	size     int64
	mode     fs.FileMode
	modified int64
	// inode and changed reveal a file that was replaced by one of the same size and time, or was
	// written to and given its old time back.
	inode   uint64
	changed int64
	// target is a link's target. It is compared because a link's time cannot be set to the past.
	target string
}

func stampOf(path string) stamp {
	info, err := os.Lstat(path)
	if err != nil {
		return stamp{}
	}
	s := stamp{size: info.Size(), mode: info.Mode(), modified: info.ModTime().UnixNano()}
	s.inode, s.changed = fspath.Identity(info)
	if s.mode&fs.ModeSymlink != 0 {
		s.target, _ = os.Readlink(path)
	}
	return s
}

// stampAt returns the stamp of what is at an entry's path. It does not lstat a link: the sandbox of an outer naysay
// would then expand it, and a mirror has a link to each folder around the project.
func (e entry) stampAt(path string) stamp {
	if e.isLink() {
		switch target, err := os.Readlink(path); {
		case err == nil:
			return stamp{mode: fs.ModeSymlink, target: target}
		case errors.Is(err, fs.ErrNotExist):
			return stamp{}
		}
	}
	return stampOf(path)
}

func (e entry) isLink() bool { return e.mode.Type() == fs.ModeSymlink }

// Mirror makes a mirror of a project among its surroundings at dir, which is a new path in d. It is empty
// until the first Restore.
func (d Dir) Mirror(of *Snapshot, dir string) (*Mirror, error) {
	m := d.Copy(of, placeIn(dir, of.root))
	m.Home, m.around = dir+"h", d.Copy(of.around, dir)
	return m, cmp.Or(d.MkdirAll(m.Root), d.MkdirAll(m.Home))
}

// Copy returns a mirror whose Root is dir, and that has no Home. The first Restore makes it.
func (d Dir) Copy(of *Snapshot, dir string) *Mirror {
	return &Mirror{Root: dir, in: d, snapshot: of, stamps: make([]stamp, len(of.entries))}
}

// Of returns the folder that the mirror is a copy of.
func (m *Mirror) Of() string { return m.snapshot.root }

// Origin returns the path that one in the mirror or in its surroundings stands for. It keeps any "..".
func (m *Mirror) Origin(path string) (string, bool) {
	switch {
	case fspath.Within(m.Root, path):
		return m.Of() + path[len(m.Root):], true
	case m.around != nil && fspath.Within(m.around.Root, path):
		return cmp.Or(path[len(m.around.Root):], m.around.Of()), true
	}
	return "", false
}

// Restore makes the mirror equal its snapshot again. When nothing changed,
// that costs one lstat for each file and folder.
func (m *Mirror) Restore() error {
	if m.around != nil {
		if err := m.around.Restore(); err != nil {
			return err
		}
	}
	folders := &cursor{in: m.in}
	defer folders.close()
	var repaired []int
	intact, writable := map[string]bool{}, map[int]bool{}
	for i, e := range m.snapshot.entries {
		// A link cannot change unless its folder does.
		if m.snapshot.reserved[e.path] || e.isLink() && intact[filepath.Dir(e.path)] {
			continue
		}
		path := filepath.Join(m.Root, e.path)
		now := e.stampAt(path)
		if now == m.stamps[i] && now != (stamp{}) {
			if e.mode.IsDir() {
				intact[e.path] = true
			}
			continue
		}
		folder, err := folders.open(filepath.Dir(path))
		if err != nil {
			return err
		}
		// A repair changes the parent folder's time too, so that is finished again as well.
		parent := m.snapshot.index[filepath.Dir(e.path)]
		if e.path != "." && !writable[parent] {
			writable[parent] = true
			_ = folder.Chmod(".", 0o755)
		}
		if err := m.repair(e, folder, filepath.Base(path), now); err != nil {
			return fmt.Errorf("restoring %s: %w", path, err)
		}
		repaired = append(repaired, i, parent)
	}
	finished := map[int]bool{}
	for _, i := range repaired {
		if !finished[i] {
			finished[i] = true
			m.finish(i, folders)
		}
	}
	return nil
}

// A cursor keeps the last folder open, since the next entry is usually in it too.
type cursor struct {
	in     Dir
	path   string
	folder *os.Root
}

func (c *cursor) open(path string) (_ *os.Root, err error) {
	if c.folder == nil || c.path != path {
		c.close()
		c.path = path
		c.folder, err = c.in.open(path, true)
	}
	return c.folder, err
}

func (c *cursor) close() {
	if c.folder != nil {
		c.folder.Close()
	}
}

// repair makes one entry equal to the snapshot's again. now is its current stamp.
func (m *Mirror) repair(e entry, folder *os.Root, name string, now stamp) error {
	if e.mode.IsDir() && now.mode.IsDir() {
		return m.removeExtra(e, folder, name)
	}
	if now != (stamp{}) {
		if err := remove(folder, name); err != nil {
			return err
		}
	}
	switch {
	case e.mode.IsDir():
		return folder.Mkdir(name, 0o755)
	case e.generate != nil && e.mode.IsRegular():
		return create(folder, name, bytes.NewReader(e.generate(m.Home)), 0o600)
	case e.generate != nil:
		return folder.Symlink(string(e.generate(m.Home)), name)
	case !e.mode.IsRegular():
		return folder.Symlink(e.from, name)
	}
	switch err := copyFile(e.from, folder, name, 0o600); {
	case errors.Is(err, fs.ErrNotExist):
		return nil // the file has been deleted since the snapshot, so the mirror does without it too
	case errors.Is(err, fs.ErrPermission):
		return folder.Symlink(lazyTarget(e.from), name) // the tests could not read it either
	default:
		return err
	}
}

// removeExtra removes from a folder whatever the snapshot does not have there.
func (m *Mirror) removeExtra(e entry, above *os.Root, name string) error {
	_ = above.Chmod(name, 0o755)
	folder, err := descend(above, name, false)
	if err != nil {
		return err
	}
	defer folder.Close()
	listing, err := folder.Open(".")
	if err != nil {
		return err
	}
	defer listing.Close()
	children, err := listing.Readdirnames(0) // ReadDir would lstat each
	for _, child := range children {
		path := filepath.Join(e.path, child)
		if _, ok := m.snapshot.index[path]; !ok && !m.snapshot.reserved[path] {
			err = errors.Join(err, remove(folder, child))
		}
	}
	return err
}

// finish gives a repaired entry its mode and a time in the past, and records its new stamp.
func (m *Mirror) finish(i int, folders *cursor) {
	e := m.snapshot.entries[i]
	path, modified := filepath.Join(m.Root, e.path), e.modified
	if latest := time.Now().Add(-2 * time.Second); modified.After(latest) || modified.IsZero() {
		modified = latest
	}
	if folder, err := folders.open(filepath.Dir(path)); err == nil && !e.isLink() {
		_ = touch(folder, filepath.Base(path), e.mode, modified)
	}
	m.stamps[i] = e.stampAt(path)
}
