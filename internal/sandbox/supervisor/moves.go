//go:build linux

package supervisor

import (
	"cmp"
	"errors"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A pair is the two names of a rename or a hard link, and the call's flags.
type pair struct {
	from, to name
	flags    int
}

func withPair(from, to operand, flags int, decide func(*Supervisor, pair) answer) rule {
	return rule{decide: func(s *Supervisor, c caller) answer {
		var p pair
		var first, second error
		p.from, first = c.name(from)
		p.to, second = c.name(to)
		if err := cmp.Or(first, second); err != nil {
			return s.unreadable(c, mutant.Write, err)
		}
		if flags != none {
			p.flags = c.number(flags)
		}
		return decide(s, p)
	}}
}

func renaming(from, to operand, flags int) rule {
	return withPair(from, to, flags, (*Supervisor).rename)
}
func linking(from, to operand, flags int) rule { return withPair(from, to, flags, (*Supervisor).link) }

func (s *Supervisor) rename(p pair) answer {
	// A file cannot move between a layer and the workspace, so lazy links are then expanded.
	apart := s.layerOf(s.resolve(p.from)) != s.layerOf(s.resolve(p.to))
	from, a := s.change(p.from, remove, apart)
	if a.ended {
		return a
	}
	to, a := s.change(p.to, replace, apart)
	if a.ended || from.path == "" || to.path == "" {
		return a
	}
	if s.bound[from.path] {
		s.bound[to.path] = true
	}
	switch {
	case !s.claimMoved(from, to):
		s.record(mutant.Blocked{Action: mutant.Delete, Target: from.path})
		return fail(unix.EACCES)
	case s.MovesFiles && filepath.Dir(from.path) != filepath.Dir(to.path):
		return resultOf(unix.Renameat2(unix.AT_FDCWD, from.path, unix.AT_FDCWD, to.path, uint(p.flags)))
	case !s.ReadOnly || s.Own.Hold(from.path) && s.Own.Hold(to.path) || !p.from.shares("mnt"):
		return goOn
	}
	// The sandbox has cut one file system into several mounts, and a layer cannot rename a real folder. So where
	// the kernel cannot move a file, the supervisor copies it.
	err := unix.Renameat2(unix.AT_FDCWD, from.path, unix.AT_FDCWD, to.path, uint(p.flags))
	if err == unix.EXDEV && p.flags&^unix.RENAME_NOREPLACE == 0 {
		err = scratch.MoveByCopy(from.path, to.path, isMountPoint, func(draft string) error {
			return unix.Renameat2(unix.AT_FDCWD, draft, unix.AT_FDCWD, to.path, uint(p.flags))
		})
	}
	if errors.Is(err, scratch.ErrNotMovable) || err == unix.EXDEV {
		s.record(mutant.Blocked{Action: mutant.Delete, Target: from.path, InProject: fspath.Within(s.Project, from.path)})
		return fail(unix.EXDEV)
	}
	return resultOf(err)
}

// isMountPoint finds the real files that are mounted on a layer. Removing them would be no throwaway change.
func isMountPoint(path string) bool {
	var stat unix.Statx_t
	return unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, 0, &stat) != nil || stat.Attributes&unix.STATX_ATTR_MOUNT_ROOT != 0
}

func (s *Supervisor) layerOf(p place) string {
	if !s.inLayer(p) {
		return ""
	}
	return s.Layers.Holder(p.path)
}

// link refuses a hard link to a file outside as if that were on another disk, so that the program copies it.
// Through a link, the file could be changed.
func (s *Supervisor) link(p pair) answer {
	p.from.follow = p.flags&unix.AT_SYMLINK_FOLLOW != 0
	from := s.resolve(p.from)
	to, a := s.change(p.to, create, s.layerOf(from) != s.layerOf(s.resolve(p.to)))
	switch {
	case a.ended || from.kind == 0 || to.path == "" || to.kind != 0 || s.ReadOnly && !p.from.shares("mnt"):
		return a
	case !s.Own.Hold(from.path) && !s.Opens(from.path) && !s.inLayer(from) && !s.claimTemporary(from):
		return fail(unix.EXDEV)
	case s.MovesFiles:
		return resultOf(unix.Link(from.path, to.path))
	}
	return goOn
}
