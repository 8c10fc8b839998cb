//go:build linux

package launcher

import (
	"fmt"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/naysay/naysay/internal/sandbox/policy"
)

// The versions of Landlock that first let a file move between folders (Linux 5.19), and that first knew of
// truncating (Linux 6.2).
const landlockMoves, landlockTruncates = 2, 3

// landlockVersion returns the kernel's version of Landlock, or newest if that is lower and not 0.
func landlockVersion(newest int) (int, error) {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0, fmt.Errorf("the kernel does not offer it (%w)", errno)
	}
	if newest > 0 {
		return min(int(version), newest), nil
	}
	return int(version), nil
}

// restrictWrites lets the calling thread, and what it starts, change files only where the supervisor might agree.
func restrictWrites(p policy.Policy, version int) error {
	files := uint64(unix.LANDLOCK_ACCESS_FS_WRITE_FILE)
	folders := uint64(unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE | unix.LANDLOCK_ACCESS_FS_MAKE_CHAR |
		unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_SOCK |
		unix.LANDLOCK_ACCESS_FS_MAKE_FIFO | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK | unix.LANDLOCK_ACCESS_FS_MAKE_SYM)
	if version >= landlockMoves {
		folders |= unix.LANDLOCK_ACCESS_FS_REFER
	}
	if version >= landlockTruncates {
		files |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	handled := files | folders // the first field of struct landlock_ruleset_attr, and all that its first version has
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&handled)), unsafe.Sizeof(handled), 0)
	if errno != 0 {
		return errno
	}
	defer unix.Close(int(ruleset))
	for _, path := range slices.Concat(p.Own, p.Write, p.Temporary) {
		if err := addRule(ruleset, path, files, folders); err != nil {
			return err
		}
	}
	for _, path := range []string{"/dev", "/proc"} {
		if err := addRule(ruleset, path, files, 0); err != nil {
			return err
		}
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// addRule grants the rights files at and below path and, if that is a folder, the rights folders too.
func addRule(ruleset uintptr, path string, files, folders uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	defer unix.Close(fd)
	rule := unix.LandlockPathBeneathAttr{Allowed_access: files, Parent_fd: int32(fd)}
	if stat := (unix.Stat_t{}); unix.Fstat(fd, &stat) == nil && stat.Mode&unix.S_IFMT == unix.S_IFDIR {
		rule.Allowed_access |= folders
	}
	if _, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0); errno != 0 {
		return fmt.Errorf("%s: %w", path, errno)
	}
	return nil
}
