package cache

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
	"time"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// This file has the values of files, folders and repositories. No value includes a time, since another checkout has
// other times.

const (
	// MaxBytes is the most that a round hashes. The value of any further file is unknown.
	MaxBytes = 2 << 30
	// A file past largestHashed is known by its size and time.
	largestHashed = 256 << 20
	// largestSearched is the largest file that is searched for the names of variables.
	largestSearched = 1 << 20
)

// hasChanged reports whether a file has changed since the sweep began.
func (w *world) hasChanged(path string) bool {
	if fspath.Within(w.Scratch, path) {
		return false // the sweep itself made this copy of the merge base
	}
	for _, stat := range []func(string) (fs.FileInfo, error){os.Lstat, os.Stat} {
		if info, err := stat(path); err == nil {
			_, changed := fspath.Identity(info)
			if changed%int64(time.Second) == 0 {
				changed += int64(2 * time.Second) // this file system rounds times down
			}
			if changed > w.Since.UnixNano() {
				return true
			}
		}
	}
	return false
}

func (w *world) ofFile(path string) string {
	target, _ := os.Readlink(path)
	if scratch.IsLazy(target) {
		target = ""
	}
	info, err := os.Stat(path)
	var value string
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		// A mirror may have had a file that was deleted meanwhile.
		if value = "nothing"; fspath.Within(w.Root, filepath.Clean(path)) && w.hasChanged(filepath.Dir(path)) {
			return ""
		}
	case err != nil:
		value = errors.Unwrap(err).Error()
	case !info.Mode().IsRegular():
		value = info.Mode().String()
	case info.Size() > largestHashed:
		value = fmt.Sprint(info.Mode(), info.Size(), info.ModTime().UnixNano())
	case w.hashed+info.Size() > MaxBytes:
		return ""
	default:
		w.hashed += info.Size()
		value = info.Mode().String() + w.content(path, info.Size())
	}
	// This comes last, so that it also sees a change during the reading.
	if err == nil && !info.IsDir() && w.hasChanged(path) {
		return ""
	}
	return lang.Digest(w.portable(target), value)
}

// content returns a hash of a file's bytes. It also notes which volatile variables a file of the project names.
func (w *world) content(path string, size int64) string {
	source, err := os.Open(path)
	if err != nil {
		return errors.Unwrap(err).Error() // the tests got the same error
	}
	defer source.Close()
	h := sha256.New()
	if size <= largestSearched && fspath.Within(w.Root, path) && !installedPath.MatchString(path[len(w.Root):]) {
		text, _ := io.ReadAll(io.TeeReader(source, h))
		w.mentions[path] = w.volatileNames(text)
	}
	_, _ = io.Copy(h, source) // a hash of a part matches no other
	return string(h.Sum(nil))
}

var (
	installedPath = regexp.MustCompile(`/(node_modules|site-packages)/`)
	testFileName  = regexp.MustCompile(`^test.*\.py$|_test\.py$|\.(test|spec)\.[cm]?[jt]sx?$`)
)

func (w *world) isTestFile(path string) bool {
	return w.code[path] && testFileName.MatchString(filepath.Base(path))
}

// ofListing leaves out what tools put in a folder.
func (w *world) ofListing(dir string, withoutTests bool) string {
	entries, _ := os.ReadDir(dir) // the tests could not list it either
	var names []string
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch base := entry.Name(); {
		case base == ".git", base == config.LockName, base == config.FileName, scratch.IsToolCache(base), path == w.Scratch:
		case base == "node_modules", entry.IsDir() && filepath.Dir(path) == w.Root && scratch.IsEnvironment(path):
		case withoutTests && w.isTestFile(path), fspath.Within(w.Root, path) && !installedPath.MatchString(path) && IsResult(path):
		default:
			names = append(names, base+entry.Type().String())
		}
	}
	if w.hasChanged(dir) {
		return ""
	}
	return lang.Digest(names)
}

func (w *world) ofRepository(path string) string {
	values := map[string]string{}
	for name, from := range scratch.RepositoryFiles(path) {
		if values[name] = w.ofFile(from); values[name] == "" {
			return ""
		}
	}
	return lang.Digest(values)
}
