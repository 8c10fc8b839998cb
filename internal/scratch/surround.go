package scratch

import (
	"os"
	"path/filepath"
	"strings"
)

// mostNeighbours bounds the links made for one folder.
const mostNeighbours = 2000

// Surround returns the place below dir for a copy of the folder at path, and
// gives it the same surroundings: each folder above holds links to what the
// real one holds. A relative path that leaves the copy then finds what it
// would have found, as a test of a traversal guard needs.
func Surround(path, dir string) string {
	real := filepath.VolumeName(path) + string(filepath.Separator)
	for name := range strings.SplitSeq(path[len(real):], string(filepath.Separator)) {
		_ = os.MkdirAll(dir, 0o755) // making the copy will report it
		neighbours, _ := os.ReadDir(real)
		for _, entry := range neighbours[:min(len(neighbours), mostNeighbours)] {
			if entry.Name() != name {
				_ = os.Symlink(filepath.Join(real, entry.Name()), filepath.Join(dir, entry.Name()))
			}
		}
		real, dir = filepath.Join(real, name), filepath.Join(dir, name)
	}
	return dir
}
