package cache

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// DefaultLimit is the size limit of a Store whose Limit is zero.
const DefaultLimit = 256 << 20

// A Store is a folder with one file for each key. Sweeps may share it without locks: each file is replaced
// atomically, and losing a race only costs a cache miss.
type Store struct {
	Dir string
	// Limit bounds the bytes of all entries. Zero means DefaultLimit.
	Limit int64
}

var errNoDir = errors.New("the cache has no folder")

func (s Store) limit() int64 { return cmp.Or(s.Limit, DefaultLimit) }

// path returns the file for key. The key is hashed, so that no key can name a path outside the store.
func (s Store) path(key string) string {
	return filepath.Join(s.Dir, fmt.Sprintf("%x.verdicts", sha256.Sum256([]byte(key))))
}

// Get returns the entry for key. It reports a miss if the entry is absent, damaged or in another format,
// or if anything that its tests read has changed since.
func (s Store) Get(key string, environ []string) (*Entry, bool) {
	e, ok := s.load(key)
	if !ok || !e.Seen.unchanged(environ) {
		return nil, false
	}
	// Mark the entry as recently used, for prune. Failure is ignored, so that a read-only cache works.
	now := time.Now()
	_ = os.Chtimes(s.path(key), now, now)
	return e, true
}

func (s Store) load(key string) (*Entry, bool) {
	// Reading a pipe would hang.
	if info, err := os.Lstat(s.path(key)); err != nil || !info.Mode().IsRegular() || info.Size() > s.limit() {
		return nil, false
	}
	data, err := os.ReadFile(s.path(key))
	if err != nil {
		return nil, false
	}
	return decode(key, data)
}

// Put stores e, and then prunes the store. An incomplete entry does not replace a complete one whose tests
// read the same things.
func (s Store) Put(key string, e *Entry) error {
	if s.Dir == "" {
		return errNoDir
	}
	if !e.Complete {
		if old, ok := s.load(key); ok && old.Complete && old.Seen.equal(e.Seen) {
			return nil
		}
	}
	data, err := encode(key, e)
	if err != nil {
		return err
	}
	if int64(len(data)) > s.limit() {
		s.Drop(key) // the old entry is out of date
		return fmt.Errorf("the verdicts take %d bytes, and the cache holds only %d", len(data), s.limit())
	}
	if err := replace(s.path(key), data); err != nil {
		return fmt.Errorf("writing to the cache: %w", err)
	}
	return s.prune(filepath.Base(s.path(key)))
}

// replace writes a file atomically. Unlike atomicfile.Write, it makes the file private, since test output
// may hold secrets; it does not follow a link; and it skips fsync, since the checksum detects a file that
// a crash left incomplete.
func replace(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(data)
	if err := errors.Join(err, temp.Close()); err != nil {
		return err
	}
	// A folder at the entry's path would make every rename fail.
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		_ = os.Remove(path)
	}
	return os.Rename(temp.Name(), path)
}

// Drop removes the entry for key, if there is one.
func (s Store) Drop(key string) { _ = os.Remove(s.path(key)) }
