package scratch

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// A Mirror is a private copy of a snapshot. Whatever a mutant writes or
// deletes there reaches neither the user's tree nor the next trial.
type Mirror struct {
	// Root has the same base name as the tree's own root.
	Root string
	// Home is a folder outside Root that belongs with this mirror alone. Restore leaves it be.
	Home     string
	snapshot *Snapshot
	stamps   []stamp
}

// A stamp is what an entry looked like when it was last known to be intact.
// Copies carry old times, so that any write shows, however coarse the clock.
type stamp struct {
	size     int64
	mode     fs.FileMode
	modified int64
	// These show a file that was renamed over another of its size and age, or
	// was given its old time back.
	inode   uint64
	changed int64
	// target is a link's, whose time cannot be set back.
	target string
}

func stampOf(path string) stamp {
	info, err := os.Lstat(path)
	if err != nil {
		return stamp{}
	}
	s := stamp{size: info.Size(), mode: info.Mode(), modified: info.ModTime().UnixNano()}
	s.inode, s.changed = identity(info)
	if s.mode&fs.ModeSymlink != 0 {
		s.target, _ = os.Readlink(path)
	}
	return s
}

// Mirror returns a mirror below dir. It is empty until the first Restore.
func (s *Snapshot) Mirror(dir string) *Mirror {
	home := dir + "h"
	_ = os.MkdirAll(home, 0o700) // its first use will say why not
	return &Mirror{Root: Surround(s.root, dir), Home: home, snapshot: s, stamps: make([]stamp, len(s.entries))}
}

// Restore makes the mirror equal its snapshot again. When nothing changed,
// that costs one lstat per entry.
func (m *Mirror) Restore() error {
	var repaired []int
	for i, e := range m.snapshot.entries {
		path := filepath.Join(m.Root, e.path)
		now := stampOf(path)
		if now == m.stamps[i] && now != (stamp{}) {
			continue
		}
		// Repairing an entry touches its folder too.
		parent := m.snapshot.index[filepath.Dir(e.path)]
		if e.path != "." {
			_ = os.Chmod(filepath.Dir(path), 0o755)
		}
		if err := m.repair(e, path, now); err != nil {
			return err
		}
		repaired = append(repaired, i, parent)
	}
	sealed := map[int]bool{}
	for _, i := range repaired {
		if !sealed[i] {
			sealed[i] = true
			m.seal(i)
		}
	}
	return nil
}

func (m *Mirror) repair(e entry, path string, now stamp) error {
	if e.mode.IsDir() && now.mode.IsDir() {
		return m.removeStrangers(e, path)
	}
	if now != (stamp{}) {
		if err := Remove(path); err != nil {
			return err
		}
	}
	switch {
	case e.mode.IsDir():
		return os.MkdirAll(path, 0o755)
	case e.tailored != nil && e.mode.IsRegular():
		return os.WriteFile(path, e.tailored(m.Home), 0o600)
	case e.tailored != nil:
		return os.Symlink(string(e.tailored(m.Home)), path)
	case e.mode.IsRegular():
		return copyFile(e.from, path)
	}
	return os.Symlink(e.from, path)
}

func (m *Mirror) removeStrangers(dir entry, path string) error {
	_ = os.Chmod(path, 0o755)
	children, err := os.ReadDir(path)
	for _, child := range children {
		if _, ok := m.snapshot.index[filepath.Join(dir.path, child.Name())]; !ok {
			err = errors.Join(err, Remove(filepath.Join(path, child.Name())))
		}
	}
	return err
}

// seal gives an entry its mode and time, and stamps it.
func (m *Mirror) seal(i int) {
	e := m.snapshot.entries[i]
	path := filepath.Join(m.Root, e.path)
	if e.mode&fs.ModeSymlink == 0 {
		modified := e.modified
		if settled := time.Now().Add(-2 * time.Second); modified.After(settled) {
			modified = settled
		}
		_ = os.Chmod(path, e.mode.Perm())
		_ = os.Chtimes(path, modified, modified)
	}
	m.stamps[i] = stampOf(path)
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // gone from the subject since the snapshot, so gone here too
	}
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
