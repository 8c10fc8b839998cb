package scratch

import (
	"os"
	"path/filepath"
	"strings"
)

// maxNeighbours is the most links that are made in one folder.
const maxNeighbours = 2000

// Surround makes an empty folder below dir for a copy of the folder at path, and returns it. For
// /home/a/app that is dir/home/a/app, and dir, dir/home and dir/home/a are filled with links to the
// entries of the real /, /home and /home/a. A relative path that leaves the copy, such as
// ../../etc/passwd in a test for path traversal, then finds what it would have found.
func (d Dir) Surround(path, dir string) (string, error) {
	real := filepath.VolumeName(path) + string(filepath.Separator)
	place := filepath.Join(dir, path[len(real):])
	// Make the folders before the links. On a file system that ignores letter case, a link "App" would
	// otherwise take the place of the folder "app".
	if err := d.MkdirAll(place); err != nil {
		return "", err
	}
	for name := range strings.SplitSeq(path[len(real):], string(filepath.Separator)) {
		folder, err := d.open(dir, false)
		if err != nil {
			return "", err
		}
		neighbours, _ := os.ReadDir(real)
		for _, entry := range neighbours[:min(len(neighbours), maxNeighbours)] {
			_ = folder.Symlink(filepath.Join(real, entry.Name()), entry.Name())
		}
		folder.Close()
		real, dir = filepath.Join(real, name), filepath.Join(dir, name)
	}
	return place, nil
}
