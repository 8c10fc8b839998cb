//go:build !linux && !darwin

package scratch

import "io/fs"

// identity is a stub: no trial runs on this system.
func identity(fs.FileInfo) (inode uint64, changed int64) { return 0, 0 }
