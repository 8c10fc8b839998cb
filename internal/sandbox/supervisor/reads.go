//go:build linux

package supervisor

import (
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/sandbox/policy"
)

// This file has the calls that only read. None is refused. They are recorded, so that the cache knows what a
// verdict depends on.

// A readLog holds what the present trial has read.
type readLog struct {
	paths, listed map[string]bool
	// execs counts the attempts to run a program, less those that naysay asked for.
	execs int
	// incomplete is set if the trial has taken in something that is not in the log.
	incomplete bool
}

// maxReads bounds the paths that one trial can make the supervisor remember.
const maxReads = 200_000

// ExpectStart says that naysay is about to start a process.
func (s *Supervisor) ExpectStart() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reads.execs--
}

func (s *Supervisor) takeReads() policy.Reads {
	log := s.reads
	s.reads = readLog{}
	return policy.Reads{
		Complete: s.Observe && !log.incomplete, Launched: log.execs > 0,
		Paths: slices.Collect(maps.Keys(log.paths)), Listed: slices.Collect(maps.Keys(log.listed)),
	}
}

// noteRead adds a name to one of the log's sets. It follows links only if it must, since that takes longer than the call.
func (s *Supervisor) noteRead(set *map[string]bool, n name) {
	if !s.Observe {
		return
	}
	s.notePath(set, n.absolute())
	// A link that a trial has made may be gone by the time that anyone asks where it led.
	if n.follow = true; s.makesLinks {
		s.notePath(set, s.resolve(n).path)
	}
}

func (s *Supervisor) notePath(set *map[string]bool, path string) {
	switch {
	case !filepath.IsAbs(path), fspath.Within("/proc", path), fspath.Within("/sys", path):
	case len(*set) == maxReads:
		s.reads.incomplete = true
	case *set == nil:
		*set = map[string]bool{path: true}
	default:
		(*set)[path] = true
	}
}

// read records the file that an operand names, and returns that name.
func (s *Supervisor) read(c caller, o operand) name {
	n, err := c.name(o)
	if err == nil {
		s.noteRead(&s.reads.paths, n)
	}
	s.reads.incomplete = s.reads.incomplete || err == unix.EPERM
	return n
}

func reading(o operand) rule {
	return rule{observes: true, decide: func(s *Supervisor, c caller) answer {
		s.read(c, o)
		return goOn
	}}
}

func executing(o operand) rule {
	return rule{observes: true, decide: func(s *Supervisor, c caller) answer {
		s.reads.execs++
		s.read(c, o)
		return goOn
	}}
}

var listing = rule{observes: true, decide: func(s *Supervisor, c caller) answer {
	s.noteRead(&s.reads.listed, name{caller: c, from: c.number(0)})
	return goOn
}}

func symlinking(o operand) rule {
	return rule{decide: func(s *Supervisor, c caller) answer {
		n, _ := c.name(o)
		s.makesLinks = s.makesLinks || !s.Internal.Hold(n.absolute())
		return s.changeAt(c, o, create)
	}}
}

// examining is for stat and its like, which tell a link from a folder if they do not follow it. A lazy link to a
// folder outside the project is then expanded, or a function such as Python's rmtree would refuse it.
func examining(o operand) rule {
	r := rule{decide: func(s *Supervisor, c caller) answer {
		if n := s.read(c, o); !n.follow && n.path != "" {
			s.expandOutsideFolder(n)
		}
		return goOn
	}}
	if o.flags != none {
		// With AT_EMPTY_PATH it is about an open file, which has been recorded.
		r.shortCuts, r.unobserved = withBits(o.flags, unix.AT_EMPTY_PATH), withoutBits(o.flags, unix.AT_SYMLINK_NOFOLLOW)
	}
	return r
}

// expandOutsideFolder expands the lazy links on the way to a folder outside the project.
func (s *Supervisor) expandOutsideFolder(n name) {
	for n.follow = true; s.Own.Hold(n.absolute()); {
		p := s.resolve(n)
		if p.lazy == "" || p.kind != unix.S_IFDIR || fspath.Within(s.Project, p.path) || s.Caches.Hold(p.path) || s.Scratch.Expand(p.lazy) != nil {
			return
		}
	}
}
