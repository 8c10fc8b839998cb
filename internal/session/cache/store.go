package cache

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

// A file consists of this header line, a checksum, and a gob. Gob is used because JSON would corrupt test names and
// paths that are not UTF-8.
const header = "naysay cache 2\n"

// checksum covers the key as well as the body, so that a file stored under the wrong key counts as damaged.
func checksum(key string, body []byte) []byte {
	h := sha256.New()
	fmt.Fprintf(h, "%q", key)
	h.Write(body)
	return h.Sum(nil)
}

// Get decodes the entry for key. It reports a miss if the entry is absent, damaged or in another format.
func (s Store) Get(key string, into any) bool {
	// Reading a pipe would hang.
	if info, err := os.Lstat(s.path(key)); err != nil || !info.Mode().IsRegular() || info.Size() > s.limit() {
		return false
	}
	data, _ := os.ReadFile(s.path(key))
	// Mark the entry as recently used, for prune. Failure is ignored, so that a read-only cache works.
	now := time.Now()
	_ = os.Chtimes(s.path(key), now, now)
	return decode(key, data, into)
}

func decode(key string, data []byte, into any) bool {
	rest, ok := bytes.CutPrefix(data, []byte(header))
	if !ok || len(rest) < sha256.Size {
		return false
	}
	sum, body := rest[:sha256.Size], rest[sha256.Size:]
	return bytes.Equal(sum, checksum(key, body)) && gob.NewDecoder(bytes.NewReader(body)).Decode(into) == nil
}

// Put stores an entry, and then prunes the store.
func (s Store) Put(key string, entry any) error {
	if s.Dir == "" {
		return errNoDir
	}
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(entry); err != nil {
		return err
	}
	data := slices.Concat([]byte(header), checksum(key, body.Bytes()), body.Bytes())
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
