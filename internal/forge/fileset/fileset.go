// Package fileset holds an input in memory: a file, a folder or a tar archive. It can be copied cheaply,
// changed, and written to disk for a verifier.
package fileset

import (
	"archive/tar"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"slices"

	"github.com/naysay/naysay/internal/forge/document"
)

// A Form is how a FileSet is stored on disk.
type Form int

// The forms.
const (
	File Form = iota
	Folder
	Archive
)

// A Kind is what an entry is.
type Kind int

// The kinds.
const (
	Regular Kind = iota
	Directory
	// A Link is a symbolic link to a file outside the input, which has the entry's content.
	Link
	// An Outside entry is such an outside file, with no link to it.
	Outside
	// A Pipe is a named pipe. Only an archive can hold one.
	Pipe
)

// An Entry is a file or a folder. Its Text is shared between copies, and never changed in place.
type Entry struct {
	Name string
	Kind Kind
	Mode fs.FileMode
	// Text is what edits apply to. It is the file's content, except that a JWT or an envelope is decoded.
	Text   []byte
	Format document.Format
	// header is the archive's own, if the entry came from one.
	header *tar.Header
}

// Content returns the bytes that a verifier reads.
func (e *Entry) Content() []byte {
	return document.Content(e.Format, e.Text)
}

// Same reports whether two slices share the same memory, which shows without reading them that neither was
// edited.
func Same(a, b []byte) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// OutsidePath is where the content of a Link or an Outside entry is written, relative to the folder that
// holds the input.
func (e *Entry) OutsidePath() string {
	sum := sha256.Sum256(e.Content())
	return fmt.Sprintf(".outside/%x", sum[:6])
}

// A FileSet is an input, or a tampered copy of one.
type FileSet struct {
	// Name is the base name of the file or the folder.
	Name    string
	Form    Form
	Entries []Entry
	// Damage is done to an archive once it is packed.
	Damage  Damage
	gzipped bool
}

// A Damage is a fault of an archive as a whole.
type Damage int

// The damages.
const (
	Whole Damage = iota
	// Emptied has no bytes, and Cut only the first half.
	Emptied
	Cut
	// Doubled has a second archive after the end of the first.
	Doubled
)

// Clone returns a copy whose entries can be changed.
func (s *FileSet) Clone() *FileSet {
	clone := *s
	clone.Entries = slices.Clone(s.Entries)
	return &clone
}

// Entry returns the first entry of a name, or nil.
func (s *FileSet) Entry(name string) *Entry {
	if i := slices.IndexFunc(s.Entries, func(e Entry) bool { return e.Name == name }); i >= 0 {
		return &s.Entries[i]
	}
	return nil
}

// Remove takes out an entry.
func (s *FileSet) Remove(name string) {
	s.Entries = slices.DeleteFunc(s.Entries, func(e Entry) bool { return e.Name == name })
}

// Add adds a regular file.
func (s *FileSet) Add(name string, content []byte) {
	s.Entries = append(s.Entries, Entry{Name: name, Mode: 0o644, Text: content, Format: document.Opaque})
}

// Digest is the SHA-256 of a single file, or else of the entries' names, kinds and digests. Call it only
// on a FileSet as it was loaded.
func (s *FileSet) Digest() string {
	if s.Form == File {
		return fmt.Sprintf("%x", sha256.Sum256(s.Entries[0].Text))
	}
	sum := sha256.New()
	for _, e := range s.Entries {
		fmt.Fprintf(sum, "%q %d %x\n", e.Name, e.Kind, sha256.Sum256(e.Text))
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// A Key identifies the content of a tampered copy.
type Key [sha256.Size]byte

// Key returns the key of a copy of original. It hashes only the files that differ, and equals the
// original's key if none does.
func (s *FileSet) Key(original *FileSet) Key {
	sum := sha256.New()
	fmt.Fprint(sum, s.Damage)
	for i, e := range s.Entries {
		was := &Entry{}
		if i < len(original.Entries) && original.Entries[i].Name == e.Name {
			was = &original.Entries[i]
		} else if found := original.Entry(e.Name); found != nil {
			was = found
		}
		if fmt.Fprintf(sum, "%q %d", e.Name, e.Kind); !Same(e.Text, was.Text) && !slices.Equal(e.Text, was.Text) {
			fmt.Fprintf(sum, " %d ", len(e.Text))
			sum.Write(e.Text)
		}
	}
	return Key(sum.Sum(nil))
}
