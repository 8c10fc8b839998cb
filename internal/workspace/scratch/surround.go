package scratch

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
)

// maxNeighbours is the most links that are made in one folder.
const maxNeighbours = 2000

// Surround makes an empty folder below dir for a copy of the folder at path, and returns it. For
// /home/a/app that is dir/home/a/app, and dir, dir/home and dir/home/a are filled with lazy links to the
// entries of the real /, /home and /home/a. A relative path that leaves the copy, such as
// ../../etc/passwd in a test for path traversal, then finds what it would have found.
func (d Dir) Surround(path, dir string) (string, error) {
	place := placeIn(dir, path)
	if err := d.MkdirAll(place); err != nil {
		return "", err
	}
	return place, d.Copy(surroundings(path), dir).Restore()
}

// placeIn returns where the copy of path lies among its surroundings in dir.
func placeIn(dir, path string) string {
	return filepath.Join(dir, path[len(filepath.VolumeName(path)):])
}

// surroundings lists the folders above path, and their other entries as lazy links. It reserves path itself.
func surroundings(path string) *Snapshot {
	top := filepath.VolumeName(path) + string(filepath.Separator)
	s, rel := newSnapshot(top), "."
	for name := range strings.SplitSeq(path[len(top):], string(filepath.Separator)) {
		s.put(entry{path: rel, mode: fs.ModeDir | 0o755})
		neighbours, _ := os.ReadDir(filepath.Join(top, rel))
		next := filepath.Join(rel, name)
		for _, d := range neighbours[:min(len(neighbours), maxNeighbours)] {
			// On a file system that ignores letter case, a link "App" would take the place of the folder "app".
			if neighbour := filepath.Join(rel, d.Name()); !strings.EqualFold(d.Name(), name) && !(d.IsDir() && fspath.SameFile(top+neighbour, top+next)) {
				s.putLazy(neighbour)
			}
		}
		rel = next
	}
	s.reserve(rel)
	return s
}
