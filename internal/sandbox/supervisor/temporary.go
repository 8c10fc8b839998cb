//go:build linux

package supervisor

import (
	"io/fs"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// Many tests name /tmp, and shared memory lives in /dev/shm. Where those have no layer, trials use the real
// folders, but only for new entries, which they claim.

// claimTemporary allows a new entry in a temporary folder or in a claimed one, and any use of a claimed entry.
func (s *Supervisor) claimTemporary(p place) bool {
	above := filepath.Dir(p.path)
	switch {
	case !s.Temporary.Hold(above):
		return false
	case p.kind != 0:
		return s.Claims.Has(p.path)
	}
	return (slices.Contains(s.Temporary, above) || s.Claims.Has(above)) && s.claim(p.path)
}

func (s *Supervisor) claim(entry string) bool {
	s.newClaims = append(s.newClaims, entry)
	return s.Claims.Add(entry)
}

// claimMoved claims what a folder holds at its new place, if that is claimed. It fails if the folder is claimed
// itself and holds an entry of another program's.
func (s *Supervisor) claimMoved(from, to place) bool {
	if from.kind != unix.S_IFDIR {
		return true
	}
	fromClaimed, toClaimed := s.Claims.Has(from.path), s.Claims.Has(to.path)
	return !fromClaimed && !toClaimed || filepath.WalkDir(from.path, func(path string, _ fs.DirEntry, _ error) error {
		if fromClaimed && !s.Claims.Has(path) || toClaimed && !s.claim(to.path+path[len(from.path):]) {
			return fs.ErrPermission
		}
		return nil
	}) == nil
}

// settleClaims ends a trial. It forgets the entries that are gone, so that another program's entry of the same
// name is safe. If undo is set, it first removes those that this trial has made.
func (s *Supervisor) settleClaims(undo bool) {
	if undo {
		s.Claims.Remove(s.newClaims)
	}
	s.oldClaims, s.newClaims = slices.DeleteFunc(append(s.oldClaims, s.newClaims...), func(entry string) bool {
		gone := kindOf(entry) == 0
		if gone {
			s.Claims.Release(entry)
		}
		return gone
	}), nil
}
