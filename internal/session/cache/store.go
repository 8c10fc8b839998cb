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

// DefaultLimit is the size of a Store that names none.
const DefaultLimit = 256 << 20

// A Store is a folder with a file for each key. Any number of sweeps may share
// it without locks: a file appears whole, and a lost race costs only time.
type Store struct {
	Dir string
	// Limit bounds the bytes of all entries. Zero means DefaultLimit.
	Limit int64
}

var errNoDir = errors.New("the cache has no folder")

func (s Store) limit() int64 { return cmp.Or(s.Limit, DefaultLimit) }

// path hashes the key again, so that no key can name a file that is not ours.
func (s Store) path(key string) string {
	return filepath.Join(s.Dir, fmt.Sprintf("%x.verdicts", sha256.Sum256([]byte(key))))
}

// Get returns the entry for key, unless it is absent, damaged, of another
// format, or anything that it has Seen now differs.
func (s Store) Get(key string, environ []string) (*Entry, bool) {
	e, ok := s.load(key)
	if !ok || !e.Seen.holds(environ) {
		return nil, false
	}
	// Pruning goes by this time. A cache that is read-only still serves.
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

// Put stores e, unless e is incomplete and a complete entry has Seen the same.
// It then removes the entries longest unused, down to the limit.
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
		s.Drop(key) // what it holds is out of date
		return fmt.Errorf("the verdicts take %d bytes, and the cache holds only %d", len(data), s.limit())
	}
	if err := replace(s.path(key), data); err != nil {
		return fmt.Errorf("writing to the cache: %w", err)
	}
	return s.prune(filepath.Base(s.path(key)))
}

// replace differs from atomicfile.Write: the file is private, since a test's
// output may hold secrets; a link is not followed; and nothing waits for the
// disk, since the checksum shows what a crash has torn.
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
	// A folder in the entry's place would be in the way for good.
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		_ = os.Remove(path)
	}
	return os.Rename(temp.Name(), path)
}

// Drop removes the entry for key, if there is one.
func (s Store) Drop(key string) { _ = os.Remove(s.path(key)) }
