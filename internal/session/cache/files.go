package cache

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/naysay/naysay/internal/files/fspath"
)

// Inputs that exceed either limit are not cached.
const (
	MaxEntries = 200_000
	MaxBytes   = 1 << 30
)

// ErrTooLarge is returned for inputs past MaxEntries or MaxBytes.
var ErrTooLarge = errors.New("the subject is too large to cache")

const bufferSize = 64 << 10

// A file holds what one path contributes to a key.
type file struct {
	path, kind string
	// target is where the path points, if it is a link.
	target string
	// regular is set if the path leads to a regular file. The fields below are set only then.
	regular    bool
	size       int64
	executable bool
	// inode and changed differ after any change to the file.
	inode     uint64
	changed   int64
	content   [sha256.Size]byte
	ownResult bool
}

// gather returns the metadata of each input path, sorted and without repeats. It reads no content.
func gather(in Inputs, maxEntries int, maxBytes int64) ([]file, error) {
	files := map[string]file{}
	var size int64
	add := func(path string) error {
		if !filepath.IsAbs(path) {
			return fmt.Errorf("the input %q is not an absolute path", path)
		}
		if _, ok := files[path]; ok {
			return nil
		}
		f, err := describe(path)
		files[path] = f
		if len(files) > maxEntries {
			return fmt.Errorf("%w: it has over %d files", ErrTooLarge, maxEntries)
		}
		if size += f.size; size > maxBytes {
			return fmt.Errorf("%w: it has over %d MiB", ErrTooLarge, maxBytes>>20)
		}
		return err
	}
	for _, path := range in.Files {
		if err := add(path); err != nil {
			return nil, err
		}
	}
	for _, root := range in.Trees {
		if err := errors.Join(add(root), walk(root, add)); err != nil {
			return nil, err
		}
	}
	sorted := make([]file, 0, len(files))
	for _, path := range slices.Sorted(maps.Keys(files)) {
		sorted = append(sorted, files[path])
	}
	return sorted, nil
}

// walk visits everything below dir except .git. It follows a link only if that is dir itself.
func walk(dir string, visit func(path string) error) error {
	children, err := os.ReadDir(dir)
	if err != nil && !absent(err) {
		return err
	}
	for _, child := range children {
		if child.Name() == ".git" {
			continue
		}
		path := filepath.Join(dir, child.Name())
		if err := visit(path); err != nil {
			return err
		}
		if child.IsDir() {
			if err := walk(path, visit); err != nil {
				return err
			}
		}
	}
	return nil
}

func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func describe(path string) (file, error) {
	f := file{path: path, kind: "missing"}
	info, err := os.Lstat(path)
	if absent(err) {
		return f, nil
	}
	if err != nil {
		return f, err
	}
	f.kind = info.Mode().Type().String()
	if info.Mode().Type() == fs.ModeSymlink {
		if f.target, err = os.Readlink(path); err != nil {
			return f, err
		}
		if end, err := os.Stat(path); err == nil {
			info = end
		}
		f.kind += " to " + info.Mode().Type().String()
	}
	if info.Mode().IsRegular() {
		f.regular, f.size, f.executable = true, info.Size(), info.Mode()&0o100 != 0
		f.inode, f.changed = fspath.Identity(info)
	}
	return f, nil
}

// read hashes a regular file's content, and scans it for the names of environment variables.
func (f *file) read(buffer []byte, words *scanner) error {
	if !f.regular {
		return nil
	}
	source, err := os.Open(f.path)
	if err != nil {
		return err //naysay:ignore the loop would not run, and the check after it returns the same error
	}
	defer source.Close()
	h := sha256.New()
	for first := true; err == nil; first = false {
		var n int
		n, err = io.ReadFull(source, buffer)
		// Leave out naysay's own results. Otherwise saving one in the project would change the next
		// sweep's key.
		if first && f.target == "" && startsResult(f.path, buffer[:n]) {
			f.ownResult = true
			return nil
		}
		h.Write(buffer[:n])
		words.scan(buffer[:n])
	}
	if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return err
	}
	words.end()
	h.Sum(f.content[:0])
	return nil
}

// justChanged reports whether a file changed so recently that another change could get the same time. Some
// file systems keep only whole seconds.
func (f file) justChanged() bool {
	age := time.Since(time.Unix(0, f.changed))
	return age < 50*time.Millisecond || age < 3*time.Second && f.changed%int64(time.Second) == 0
}
