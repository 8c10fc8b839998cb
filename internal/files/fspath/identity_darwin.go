package fspath

import (
	"io/fs"
	"syscall"
)

// Identity returns a file's inode number and the time at which its inode last changed.
func Identity(info fs.FileInfo) (inode uint64, changed int64) {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Ino, stat.Ctimespec.Nano()
}
