package cache

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Seen records the variables and paths that the tests read while they ran, each with a hash of its value.
// The zero value is empty. Only Observe should fill it in.
type Seen struct {
	Variables, Paths map[string][sha256.Size]byte
}

// Observe records the present state of the named variables and of the absolute paths: a file's content, a
// folder's listing, or the path's absence. It skips /proc, /sys, /dev, and anything that is neither a file
// nor a folder.
func Observe(names, paths, environ []string) Seen {
	s := Seen{map[string][sha256.Size]byte{}, map[string][sha256.Size]byte{}}
	values := variables(environ)
	for _, name := range names {
		s.Variables[name] = digestVariable(name, values)
	}
	for _, path := range paths {
		if _, ok := s.Paths[path]; ok {
			continue
		}
		if digest, ok := digestPath(path); ok {
			s.Paths[path] = digest
		}
	}
	return s
}

// unchanged reports whether every recorded variable and path still has the same hash.
func (s Seen) unchanged(environ []string) bool {
	values := variables(environ)
	for name, then := range s.Variables {
		if digestVariable(name, values) != then {
			return false
		}
	}
	for path, then := range s.Paths {
		if now, _ := digestPath(path); now != then {
			return false
		}
	}
	return true
}

func (s Seen) equal(other Seen) bool {
	return maps.Equal(s.Variables, other.Variables) && maps.Equal(s.Paths, other.Paths)
}

func digestVariable(name string, values map[string]string) [sha256.Size]byte {
	value, set := values[name]
	h := sha256.New()
	write(h, name, strconv.FormatBool(set), value)
	return [sha256.Size]byte(h.Sum(nil))
}

// maxSeenFile is the largest file whose content is hashed. A larger one is identified by its size and
// modification time, as in go's test cache: the test may only have called stat.
const maxSeenFile = 256 << 20

// digestPath hashes the state of a path. ok is false for a path that Observe skips.
func digestPath(path string) (digest [sha256.Size]byte, ok bool) {
	if real, _ := filepath.EvalSymlinks(path); isSystemPath(path) || isSystemPath(real) {
		return digest, false
	}
	h := sha256.New()
	target, _ := os.Readlink(path)
	write(h, target)
	info, err := os.Stat(path)
	switch {
	case err != nil:
	case info.IsDir():
		var children []os.DirEntry
		children, err = os.ReadDir(path)
		write(h, "folder")
		for _, child := range children {
			write(h, child.Name(), child.Type().String())
		}
	case !info.Mode().IsRegular():
		return digest, false
	case info.Size() > maxSeenFile:
		write(h, "large file", fmt.Sprint(info.Mode(), info.Size(), info.ModTime().UnixNano()))
	default:
		write(h, "file", fmt.Sprint(info.Mode()&0o100, info.Size()))
		err = copyFrom(h, path)
	}
	if err != nil {
		write(h, "error", err.Error()) // the tests got the same error, usually "not found"
	}
	return [sha256.Size]byte(h.Sum(nil)), true
}

func isSystemPath(path string) bool {
	path = filepath.Clean(path) + "/"
	return strings.HasPrefix(path, "/proc/") || strings.HasPrefix(path, "/sys/") || strings.HasPrefix(path, "/dev/") && !strings.HasPrefix(path, "/dev/shm/")
}

func copyFrom(to io.Writer, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(to, f)
	return err
}
