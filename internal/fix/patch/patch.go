// Package patch holds a change to a project's tests: finding it by comparing two inventories of the project's
// files, checking what it may touch, printing it and writing it.
package patch

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/files/atomicfile"
	"github.com/naysay/naysay/internal/mutant"
)

// A Change is what happens to one file. Old is nil for a new file, and New for a deleted one.
type Change struct {
	// Path starts at the top of the project, and has forward slashes.
	Path     string
	Old, New []byte
	// Special is set if the file is or becomes something other than a regular file, such as a link.
	Special bool
	// Executable is set for a new file that can be run.
	Executable bool
}

// NewMode returns the permissions that the file gets if it is new.
func (c Change) NewMode() fs.FileMode {
	if c.Executable {
		return 0o755
	}
	return 0o644
}

// A Patch has at most one change for each file, sorted by path.
type Patch []Change

// Then returns the patch that has the effect of p followed by next.
func (p Patch) Then(next Patch) Patch {
	both := slices.Clone(p)
	for _, c := range next {
		if i, found := slices.BinarySearchFunc(both, c, byPath); found {
			both[i].New = c.New
		} else {
			both = slices.Insert(both, i, c)
		}
	}
	return both
}

func byPath(a, b Change) int { return strings.Compare(a.Path, b.Path) }

// Reversed returns the patch that undoes p.
func (p Patch) Reversed() Patch {
	undo := slices.Clone(p)
	for i, c := range p {
		undo[i].Old, undo[i].New = c.New, c.Old
	}
	return undo
}

// Unified returns the patch as git apply and patch -p1 read it. name says how to write a path.
func (p Patch) Unified(name func(path string) string) string {
	var text strings.Builder
	for _, c := range p {
		from, to := label("a/"+name(c.Path)), label("b/"+name(c.Path))
		fmt.Fprintf(&text, "diff --git %s %s\n", from, to)
		if c.Old == nil {
			fmt.Fprintf(&text, "new file mode 100%o\n", c.NewMode())
			from = "/dev/null"
		}
		text.WriteString(unified(from, to, string(c.Old), string(c.New)))
	}
	return text.String()
}

// label quotes a path as git does, if it has a character that would end it or be misread.
func label(path string) string {
	if !strings.ContainsFunc(path, func(r rune) bool { return r <= ' ' || r == '"' || r == '\\' || r == 0x7f }) {
		return path
	}
	quoted := `"`
	for _, b := range []byte(path) {
		if b < ' ' || b == '"' || b == '\\' || b == 0x7f {
			quoted += `\` + strconv.FormatInt(0o1000+int64(b), 8)[1:]
		} else {
			quoted += string([]byte{b})
		}
	}
	return quoted + `"`
}

// Write makes all of the patch's changes below top, or none. It refuses a file that is no longer as the patch found it.
func (p Patch) Write(top string) error {
	for _, c := range p {
		now, err := os.ReadFile(filepath.Join(top, c.Path))
		if c.Old == nil && !errors.Is(err, fs.ErrNotExist) || c.Old != nil && (err != nil || !bytes.Equal(now, c.Old)) {
			return mutant.Invalidf(mutant.SourceChanged, "%s has changed since fix read it, so the latest tests were not written", c.Path).
				WithHint("run it again")
		}
	}
	for i, c := range p {
		if err := c.write(top); err != nil {
			for _, undo := range p[:i].Reversed() {
				err = errors.Join(err, undo.write(top))
			}
			return mutant.Invalidf(mutant.ToolFailed, "the latest tests were not written: %v", err).WithHint("check the permissions and the free space")
		}
	}
	return nil
}

func (c Change) write(top string) error {
	path := filepath.Join(top, c.Path)
	if c.New == nil {
		return os.Remove(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := atomicfile.Write(path, c.New); err != nil || !c.Executable {
		return err
	}
	return os.Chmod(path, c.NewMode())
}
