package scratch

import (
	"os"

	"golang.org/x/sys/unix"
)

// exchange swaps two entries of a folder in one step.
func exchange(folder *os.Root, a, b string) error {
	dir, err := folder.Open(".")
	if err != nil {
		return err
	}
	defer dir.Close()
	if err := unix.Renameat2(int(dir.Fd()), a, int(dir.Fd()), b, unix.RENAME_EXCHANGE); err != unix.EINVAL {
		return err
	}
	return replace(folder, a, b) // the file system cannot swap, as NFS cannot
}
