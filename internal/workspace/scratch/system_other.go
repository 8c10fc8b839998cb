//go:build !linux && !darwin

package scratch

import (
	"io/fs"
	"os"
)

// identity is a stub: no trial runs on this system.
func identity(fs.FileInfo) (inode uint64, changed int64) { return 0, 0 }

func exchange(folder *os.Root, a, b string) error { return replace(folder, a, b) }
