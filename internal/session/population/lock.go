package population

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
)

// lockVersion is the only version of naysay.lock that this naysay reads.
const lockVersion = 1

// A lock is the content of naysay.lock:
//
//	version 1
//	pattern ./...
//	root ./...
//	operator refusal.pass 1
//	operator refusal.return 1
//	tag integration
//	os linux
//	arch amd64
//	dormant path_windows.go
//	ratchet
//
//	file parser.go
//	  site 7f3a9c1e02bd refusal.return Parser.Parse "return nil, ErrMalformed" guard "if len(parts) != 3" uncaught
//	  site 01c2e5a4b9d7 refusal.pass load "return err" guard "err := open(); if err != nil" excluded
//
//	end
//
// It has no line numbers and no totals, so moving code does not change it, and
// two branches that pin different files merge. The last line shows that the
// file is whole. Words after a site's text are marks, of which guard takes a value; a reader refuses one that
// it does not know, so more can be added within this version.
type lock struct {
	// patterns are as the user typed them, and are only for people to read. roots are the files and folders
	// that they stood for.
	patterns, roots []string
	// operators holds each operator's revision.
	operators map[string]int
	build
	// dormant lists the files under the roots that the build left out. Without
	// it, a run on another system could not tell them from new files.
	dormant []string
	// ratchet is set if the lock records which sites were uncaught, even if none was.
	ratchet bool
	files   map[string][]site
}

// A build is what decides which files are compiled.
type build struct {
	tags     []string
	os, arch string
}

func (b build) equal(other build) bool {
	return b.os == other.os && b.arch == other.arch && slices.Equal(b.tags, other.tags)
}

type site struct {
	// function is the invariant, for a declared mutant.
	id, operator, function, text string
	// guard is the condition under which the site runs, after its context. It may be empty.
	guard              string
	excluded, uncaught bool
}

func (s site) declared() bool { return s.operator == mutant.DeclaredOperator }

func (s site) String() string {
	if s.declared() {
		return fmt.Sprintf("%s %s for %q: %s", s.id, s.operator, s.function, s.text)
	}
	if s.function == "" {
		return fmt.Sprintf("%s %s: %s", s.id, s.operator, s.text)
	}
	return fmt.Sprintf("%s %s in %s: %s", s.id, s.operator, s.function, s.text)
}

// under reports whether the patterns of the pin reached a file.
func (l *lock) under(file string) bool {
	return slices.ContainsFunc(l.roots, func(root string) bool {
		folder, tree := splitRoot(root)
		switch {
		case !tree:
			return file == folder || path.Dir(file) == folder
		case folder == ".":
			return !strings.HasPrefix(file, "../")
		default:
			return strings.HasPrefix(file, folder+"/")
		}
	})
}

// splitRoot returns a root's folder or file, and whether a whole tree is meant.
func splitRoot(root string) (folder string, tree bool) {
	if path.Base(root) == "..." {
		return path.Dir(root), true
	}
	return path.Clean(root), false
}

func (l *lock) bytes() []byte {
	var out bytes.Buffer
	each := func(keyword string, values ...string) {
		for _, value := range values {
			fmt.Fprintf(&out, "%s %s\n", keyword, word(value))
		}
	}
	fmt.Fprintf(&out, "# Written by `naysay pin`. A sweep stops if one of these sites is gone,\n# or if another is excluded.\nversion %d\n", lockVersion)
	each("pattern", l.patterns...)
	each("root", l.roots...)
	for _, name := range slices.Sorted(maps.Keys(l.operators)) {
		fmt.Fprintf(&out, "operator %s %d\n", word(name), l.operators[name])
	}
	each("tag", l.tags...)
	each("os", l.os)
	each("arch", l.arch)
	each("dormant", l.dormant...)
	if l.ratchet {
		out.WriteString("ratchet\n")
	}
	for _, file := range slices.Sorted(maps.Keys(l.files)) {
		each("\nfile", file)
		for _, s := range l.files[file] {
			fmt.Fprintf(&out, "  site %s %s %s %s", word(s.id), word(s.operator), word(s.function), quote(s.text))
			if s.guard != "" {
				out.WriteString(" guard " + quote(s.guard))
			}
			if s.excluded {
				out.WriteString(" excluded")
			}
			if s.uncaught {
				out.WriteString(" uncaught")
			}
			out.WriteByte('\n')
		}
	}
	out.WriteString("\nend\n")
	return out.Bytes()
}
