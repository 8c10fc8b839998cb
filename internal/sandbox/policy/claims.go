package policy

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// Claims is a folder that records each file and folder that any worker's trials have made in a temporary folder
// with no layer. Trials may change those and no others. Each claim is a link to its entry.
type Claims string

func (c Claims) link(entry string) string {
	return filepath.Join(string(c), fmt.Sprintf("%x", sha256.Sum256([]byte(entry))))
}

// Add claims an entry, and reports whether it could.
func (c Claims) Add(entry string) bool {
	err := os.Symlink(entry, c.link(entry))
	return err == nil || errors.Is(err, os.ErrExist)
}

// Has reports whether an entry is claimed.
func (c Claims) Has(entry string) bool {
	_, err := os.Lstat(c.link(entry))
	return err == nil
}

// Release gives up a claim. Another worker may have done so already.
func (c Claims) Release(entry string) { _ = os.Remove(c.link(entry)) }

// All returns the claimed entries.
func (c Claims) All() (entries []string) {
	links, _ := os.ReadDir(string(c))
	for _, link := range links {
		if entry, err := os.Readlink(filepath.Join(string(c), link.Name())); err == nil {
			entries = append(entries, entry)
		}
	}
	return entries
}

// Remove removes those of some entries that are claimed. A folder stays if another program has put something in it.
func (c Claims) Remove(entries []string) {
	var found []string
	for _, entry := range slices.Sorted(slices.Values(entries)) {
		// A link may have taken the place of a folder above the entry.
		if above, _ := filepath.EvalSymlinks(filepath.Dir(entry)); above != filepath.Dir(entry) || !c.Has(entry) {
			continue
		}
		found = append(found, entry)
		if info, err := os.Lstat(entry); err == nil && info.IsDir() {
			_ = os.Chmod(entry, info.Mode()|0o700) // a test may have made it read-only
		}
	}
	for _, entry := range slices.Backward(found) {
		_ = os.Remove(entry) // nothing could be done about a failure
	}
}
