package scratch

import (
	"io/fs"
	"os"
	"syscall"
)

// identity returns a file's inode number and the time at which its inode last changed.
func identity(info fs.FileInfo) (inode uint64, changed int64) {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Ino, stat.Ctimespec.Nano()
}

func exchange(folder *os.Root, a, b string) error { return replace(folder, a, b) }
