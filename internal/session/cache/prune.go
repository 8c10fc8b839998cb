package cache

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// ownName matches the store's entries and temporary files. Nothing else is ever deleted, since the user
// chooses the folder and may keep other files there.
var ownName = regexp.MustCompile(`^[0-9a-f]{64}\.verdicts(\.\d+\.tmp)?$`)

// staleAfter is the age at which a temporary file is assumed to be abandoned.
const staleAfter = time.Hour

// prune removes the least recently used entries until the store is within its limit. It never removes the
// entry named keep, even if a wrong clock makes it look the oldest.
func (s Store) prune(keep string) error {
	children, err := os.ReadDir(s.Dir)
	if err != nil {
		return err
	}
	var entries []fs.FileInfo
	var size int64
	for _, child := range children {
		if !child.Type().IsRegular() || !ownName.MatchString(child.Name()) {
			continue
		}
		info, gone := child.Info()
		switch {
		case gone != nil: // another sweep is pruning too
		case !strings.HasSuffix(info.Name(), ".tmp"):
			entries = append(entries, info)
			size += info.Size()
		case time.Since(info.ModTime()) > staleAfter:
			err = errors.Join(err, s.remove(info))
		}
	}
	slices.SortStableFunc(entries, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, info := range entries {
		if size > s.limit() && info.Name() != keep {
			err = errors.Join(err, s.remove(info))
			size -= info.Size()
		}
	}
	return err
}

func (s Store) remove(info fs.FileInfo) error {
	if err := os.Remove(filepath.Join(s.Dir, info.Name())); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
