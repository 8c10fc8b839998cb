//go:build !linux && !darwin

package fspath

import "io/fs"

// Identity returns zeros: this system has no inodes.
func Identity(fs.FileInfo) (inode uint64, changed int64) { return 0, 0 }
