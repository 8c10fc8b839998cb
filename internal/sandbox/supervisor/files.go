//go:build linux

package supervisor

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A change is what a call does to one file.
type change int

const (
	// These change the file, and fail if there is none.
	write change = iota
	alter
	retime
	// overwrite is create or write, whichever applies.
	overwrite
	// These change the folder that holds it. create fails if the file exists, and remove if it does not.
	create
	remove
	replace
)

func changing(how change, o operand) rule {
	return rule{decide: func(s *Supervisor, c caller) answer { return s.changeAt(c, o, how) }}
}

// writingFlags are those with which open may change a file.
const writingFlags = unix.O_WRONLY | unix.O_RDWR | unix.O_CREAT | unix.O_TRUNC

func opening(o operand, flags int) rule {
	return rule{decide: func(s *Supervisor, c caller) answer { return s.open(c, o, c.args[flags]) }, unobserved: withoutBits(flags, writingFlags)}
}

func (s *Supervisor) openat2(c caller) answer {
	how, err := c.read(c.args[2], 8)
	if len(how) < 8 {
		return s.unreadable(c, mutant.Write, err)
	}
	return s.open(c, at(0, 1), binary.NativeEndian.Uint64(how))
}

func (s *Supervisor) open(c caller, o operand, flags uint64) answer {
	o.follow = flags&unix.O_NOFOLLOW == 0
	switch {
	case flags&writingFlags == 0 || flags&unix.O_PATH != 0:
		s.read(c, o)
		return goOn
	case flags&unix.O_TMPFILE == unix.O_TMPFILE:
		return goOn // the file has no name until it is linked
	case flags&unix.O_CREAT == 0:
		return s.changeAt(c, o, write)
	case flags&unix.O_EXCL != 0:
		o.follow = false
		return s.changeAt(c, o, create)
	}
	return s.changeAt(c, o, overwrite)
}

func (s *Supervisor) changeAt(c caller, o operand, how change) answer {
	n, err := c.name(o)
	if err != nil {
		return s.unreadable(c, mutant.Write, err)
	}
	_, a := s.change(n, how, false)
	return a
}

// unreadable answers a call whose arguments could not be read.
func (s *Supervisor) unreadable(c caller, action mutant.Action, err error) answer {
	if !errors.Is(err, unix.EPERM) {
		return fail(errnoOf(err)) // a bad address, or the caller is gone
	}
	p, _ := readProcess(c.thread)
	s.record(mutant.Blocked{Action: action, Target: "something unknown, since naysay may not inspect the process " + p.name})
	return fail(unix.EACCES)
}

// change decides on a change to one file, and expands the lazy links on the way to it. It leaves those that
// lead to a layer as they are, unless mustExpand is set. It returns where the name leads after that.
func (s *Supervisor) change(n name, how change, mustExpand bool) (place, answer) {
	s.noteRead(&s.reads.paths, n) // whether the change works may depend on what is there
	for first := true; ; first = false {
		p := s.resolve(n)
		if how == overwrite && p.kind != 0 {
			how = write
		} else if how == overwrite {
			how = create
		}
		s.shared = s.shared || s.isCommon(p) && (s.Opens(p.path) || s.Temporary.Hold(p.path))
		switch {
		case p.path == "":
			s.wrote = true // in mounts of its own, the name may lead somewhere
			return p, goOn
		case p.lazy == "" && s.Own.Hold(filepath.Dir(p.path)):
			s.noteOwn(p, how)
			return p, goOn
		case p.kind == 0 && how == remove && n.shares("mnt"):
			return p, fail(unix.ENOENT) // a read-only mount would say EROFS
		case p.kind == 0 && how < create, p.kind != 0 && how == create, p.kind == unix.S_IFDIR && how == write:
			return p, goOn // it will fail by itself
		case s.Opens(p.path) || isOwnDevice(p, how):
			return p, goOn
		case !permitted(p, how) && n.shares("mnt"):
			return p, fail(unix.EACCES)
		case how == retime && s.Caches.Hold(p.path):
			return p, succeeded // the go command marks each entry that it uses, which is no reason to copy it
		case s.inLayer(p) && (p.lazy == "" || !mustExpand) && s.layerCanCopy(p, how):
			s.wrote = true
			s.noteDiscarded(p, how)
			return p, goOn
		case p.lazy != "" && s.Scratch.Expand(p.lazy) == nil:
			if first {
				s.noteDiscarded(p, how)
			}
		case s.ReadOnly && !n.shares("mnt"):
			s.wrote = true
			return p, goOn // it has mounts of its own, so the path means something else there
		case !s.inLayer(p) && s.claimTemporary(p):
			return p, goOn
		default:
			s.record(s.describe(p, how))
			return p, fail(unix.EACCES)
		}
	}
}

// isCommon reports whether other workers see the same file at a place, other than one of naysay's.
func (s *Supervisor) isCommon(p place) bool {
	return p.path != "" && p.lazy == "" && !fspath.Within(string(s.Scratch), p.path) && !s.inLayer(p) && !s.Internal.Hold(p.path)
}

// lock notes a lock on a file that other workers may lock too.
func (s *Supervisor) lock(c caller) answer {
	s.shared = s.shared || s.isCommon(s.resolve(name{caller: c, from: c.number(0)}))
	return goOn
}

func (s *Supervisor) inLayer(p place) bool {
	mountedOnTop := fspath.Within(string(s.Scratch), p.path) || s.Write.Hold(p.path) || s.Connect.Sockets.Hold(p.path)
	return s.Layers.Hold(p.path) && !mountedOnTop && p.kind != unix.S_IFCHR && p.kind != unix.S_IFBLK
}

// layerCanCopy reports whether a layer can take a change. It must copy the file and the folders above it, with their
// owners and groups. The namespace of any user but root has only that user's own ids.
func (s *Supervisor) layerCanCopy(p place, how change) bool {
	path, top := p.path, s.Layers.Holder(p.path)
	if how >= create {
		path = filepath.Dir(path)
	}
	for ; os.Geteuid() != 0 && len(path) > len(top); path = filepath.Dir(path) {
		var stat unix.Stat_t
		if unix.Lstat(path, &stat) == nil && (int(stat.Uid) != os.Geteuid() || int(stat.Gid) != os.Getegid()) {
			return false
		}
	}
	return true
}

// permitted reports whether the user's rights allow a change. If not, it is not the sandbox that stops it.
func permitted(p place, how change) bool {
	switch {
	case how >= create:
		return unix.Access(filepath.Dir(p.path), unix.W_OK) != unix.EACCES
	case how == write:
		return unix.Access(p.path, unix.W_OK) != unix.EACCES
	}
	return true
}

// harmlessDevices start the names of the devices in /dev that a trial may write to.
var harmlessDevices = strings.Fields("null zero full random urandom ptmx pts/ fuse kvm dri/ nvidia kfd dxg")

// isOwnDevice reports whether a change is to a harmless device, or to the files in /proc of a trial's process.
func isOwnDevice(p place, how change) bool {
	if rest, ok := strings.CutPrefix(p.path, "/proc/"); ok {
		digits, _, _ := strings.Cut(rest, "/")
		pid, err := strconv.Atoi(digits)
		return err == nil && !isOutsider(pid)
	}
	device, ok := strings.CutPrefix(p.path, "/dev/")
	if !ok || p.kind != unix.S_IFCHR || how >= create {
		return false
	}
	// A program that opens a terminal also sets its owner and mode.
	return strings.HasPrefix(device, "pts/") ||
		how == write && (device == "tty" || slices.ContainsFunc(harmlessDevices, func(start string) bool { return strings.HasPrefix(device, start) }))
}

func (s *Supervisor) describe(p place, how change) mutant.Blocked {
	b := mutant.Blocked{Action: mutant.Write, Target: p.path, Allow: p.path, InProject: fspath.Within(s.Project, p.path), New: p.kind == 0}
	if how == remove {
		b.Action = mutant.Delete
	}
	if how >= create {
		b.Allow = filepath.Dir(p.path)
	}
	return b
}

// noteDiscarded records a change to a copy, unless the original would have come to no harm.
func (s *Supervisor) noteDiscarded(p place, how change) {
	b := s.describe(p, how)
	switch {
	case b.InProject && p.lazy != "", s.Own.Hold(p.path) && !fspath.Within(s.Private, p.path), s.Caches.Hold(p.path), s.made.Hold(p.path):
		return
	case p.kind == 0 && len(s.made) < maxRecords:
		s.made = append(s.made, p.path)
	}
	if b.Discarded = true; p.kind != 0 || !slices.Contains(s.Temporary, b.Allow) {
		s.record(b)
	}
}

// noteOwn records a change in the workspace if it is to something that stands for a file outside: a lazy link,
// or the copy of a personal folder.
func (s *Supervisor) noteOwn(p place, how change) {
	if p.kind == unix.S_IFLNK && how >= remove {
		if target, _ := os.Readlink(p.path); scratch.IsLazy(target) {
			p.path, p.lazy = filepath.Clean(target), p.path
		}
	}
	s.noteDiscarded(p, how)
}
