//go:build !linux && !darwin

package scratch

import "io/fs"

// identity is not needed where no trial runs.
func identity(fs.FileInfo) (inode uint64, changed int64) { return 0, 0 }
