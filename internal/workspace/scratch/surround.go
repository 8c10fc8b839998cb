package scratch

import (
	"os"
	"path/filepath"
	"strings"
)

// mostNeighbours bounds the links made for one folder.
const mostNeighbours = 2000

// Surround makes an empty folder below dir for a copy of the folder at path, and
// gives it the same surroundings: each folder above holds links to what the
// real one holds. A relative path that leaves the copy then finds what it
// would have found, as a test of a traversal guard needs.
func (d Dir) Surround(path, dir string) (string, error) {
	real := filepath.VolumeName(path) + string(filepath.Separator)
	place := filepath.Join(dir, path[len(real):])
	// The folders come before the links. On a disk that ignores letter case, a
	// neighbour's name can stand for one of them, and its link is then not made.
	if err := d.MkdirAll(place); err != nil {
		return "", err
	}
	for name := range strings.SplitSeq(path[len(real):], string(filepath.Separator)) {
		folder, err := d.open(dir, false)
		if err != nil {
			return "", err
		}
		neighbours, _ := os.ReadDir(real)
		for _, entry := range neighbours[:min(len(neighbours), mostNeighbours)] {
			_ = folder.Symlink(filepath.Join(real, entry.Name()), entry.Name())
		}
		folder.Close()
		real, dir = filepath.Join(real, name), filepath.Join(dir, name)
	}
	return place, nil
}
