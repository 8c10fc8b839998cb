//go:build linux

package supervisor

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/sandbox/policy"
)

// Many tests name /tmp, and shared memory lives in /dev/shm. Where those have no layer, trials use the real
// folders, but only for new entries. The workers share a record of those entries: see [policy.Policy].Made.

// claimTemporary allows a new entry in a temporary folder, and any use of one that a trial has made.
func (s *Supervisor) claimTemporary(p place) bool {
	folder := s.Temporary.Holder(p.path)
	if folder == "" || folder == p.path {
		return false
	}
	name, _, below := strings.Cut(p.path[len(folder)+1:], "/")
	entry := filepath.Join(folder, name)
	if below || p.kind != 0 {
		return kindOf(policy.Claim(s.Made, entry)) != 0
	}
	s.claimed = append(s.claimed, entry)
	err := os.Symlink(entry, policy.Claim(s.Made, entry))
	return err == nil || errors.Is(err, os.ErrExist)
}

// releaseClaims forgets the entries that are gone, so that another program's entry of the same name is safe.
func (s *Supervisor) releaseClaims() {
	s.claimed = slices.DeleteFunc(s.claimed, func(entry string) bool {
		gone := kindOf(entry) == 0
		if gone {
			_ = os.Remove(policy.Claim(s.Made, entry)) // another worker may have been first
		}
		return gone
	})
}
