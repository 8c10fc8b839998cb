//go:build linux

package supervisor

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/naysay/naysay/internal/workspace/scratch"
)

// none stands for an argument that a call does not have.
const none = -1

// An operand says which of a call's arguments name a file: a descriptor, a path, or a path from a descriptor.
type operand struct {
	descriptor, path int
	// follow is set if a link at the end of the path is followed, unless the argument at flags forbids it.
	follow bool
	flags  int
}

func at(descriptor, path int) operand {
	return operand{descriptor: descriptor, path: path, flags: none}
}
func named(path int) operand        { return at(none, path) }
func opened(descriptor int) operand { return at(descriptor, none) }

func (o operand) followed() operand { return o.followedUnless(none) }

func (o operand) followedUnless(flags int) operand {
	o.follow, o.flags = true, flags
	return o
}

// A name is a file as a caller gave it.
type name struct {
	caller
	// path starts at the open folder from, unless it is absolute. If it is empty, from is the file itself.
	from   int
	path   string
	follow bool
}

func (c caller) name(o operand) (n name, err error) {
	n = name{caller: c, from: unix.AT_FDCWD, follow: o.follow && (o.flags == none || c.args[o.flags]&unix.AT_SYMLINK_NOFOLLOW == 0)}
	if o.descriptor != none {
		n.from = c.number(o.descriptor)
	}
	if o.path != none && c.args[o.path] != 0 {
		n.path, err = c.text(c.args[o.path])
	}
	return n, err
}

// start returns the folder at which a relative name starts.
func (n name) start() string {
	if n.from == unix.AT_FDCWD {
		return n.link("cwd")
	}
	return n.descriptor(n.from)
}

// absolute puts a relative name after its start, and leaves its links and dots as they are.
func (n name) absolute() string {
	if filepath.IsAbs(n.path) {
		return n.path
	}
	return strings.TrimSuffix(n.start()+"/"+n.path, "/")
}

// A place is where a name leads.
type place struct {
	// path is absolute and free of links, but for its last element. It is empty if the name leads nowhere, or
	// to something that is no file, such as a pipe.
	path string
	// kind has the file's S_IFMT bits, and is 0 if there is no such file.
	kind uint32
	// lazy is the first lazy link that the name passes through, if any.
	lazy string
}

// maxLinks is how many links Linux follows in one path.
const maxLinks = 40

// resolve follows a name as the kernel will.
func (s *Supervisor) resolve(n name) (p place) {
	root := n.link("root")
	dir := root
	if !filepath.IsAbs(n.path) {
		dir = n.start()
	}
	rest := strings.FieldsFunc(n.path, isSlash)
	for links := 0; filepath.IsAbs(dir) && len(rest) > 0; {
		element := rest[0]
		rest = rest[1:]
		next := filepath.Join(dir, element)
		if next == "/proc/self" || next == "/proc/thread-self" {
			next = filepath.Clean(n.proc(""))
		}
		kind := kindOf(next)
		switch {
		case element == ".." && dir == root:
		case kind == unix.S_IFLNK && (len(rest) > 0 || n.follow || strings.HasSuffix(n.path, "/")):
			target, _ := os.Readlink(next)
			if links++; links > maxLinks || strings.HasPrefix(next, "/proc/") && (strings.Contains(target, ":[") || strings.HasPrefix(target, "/memfd:")) {
				return place{}
			}
			if p.lazy == "" && scratch.IsLazy(target) && s.Own.Hold(next) {
				p.lazy = next
			}
			if rest = append(strings.FieldsFunc(target, isSlash), rest...); filepath.IsAbs(target) {
				dir = root
			}
		case len(rest) == 0:
			p.path, p.kind = next, kind
			return p
		case kind != unix.S_IFDIR:
			return place{}
		default:
			dir = next
		}
	}
	if p.kind = kindOf(dir); !filepath.IsAbs(dir) || p.kind == 0 {
		return place{}
	}
	p.path = dir
	return p
}

func isSlash(r rune) bool { return r == '/' }

func kindOf(path string) uint32 {
	var stat unix.Stat_t
	if unix.Lstat(path, &stat) != nil {
		return 0
	}
	return stat.Mode & unix.S_IFMT
}
