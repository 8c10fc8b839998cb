package vac

import (
	"io"
	"io/fs"
	"path"
	"time"
)

// A member is a file or a folder of an Archive, and its own fs.FileInfo.
type member struct {
	name   string
	folder bool
	// declared is set once a header has named the member. A folder may exist without one, implied by its
	// contents.
	declared     bool
	offset, size int64
	children     []*member
}

func (m *member) Name() string       { return m.name }
func (m *member) Size() int64        { return m.size }
func (m *member) ModTime() time.Time { return time.Time{} }
func (m *member) IsDir() bool        { return m.folder }
func (m *member) Sys() any           { return nil }

func (m *member) Mode() fs.FileMode {
	if m.folder {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

// Open opens a file or a folder of the bundle.
func (a *Archive) Open(name string) (fs.File, error) {
	m := a.members[path.Join(a.root, name)]
	if m == nil || !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return &openMember{io.NewSectionReader(a.spool, m.offset, m.size), m, m.children}, nil
}

type openMember struct {
	io.Reader
	member *member
	// unread has the children that ReadDir has yet to return.
	unread []*member
}

func (f *openMember) Stat() (fs.FileInfo, error) { return f.member, nil }
func (f *openMember) Close() error               { return nil }

func (f *openMember) ReadDir(n int) (entries []fs.DirEntry, err error) {
	if n > 0 && len(f.unread) == 0 {
		return nil, io.EOF
	}
	for len(f.unread) > 0 && (n <= 0 || len(entries) < n) {
		entries, f.unread = append(entries, fs.FileInfoToDirEntry(f.unread[0])), f.unread[1:]
	}
	return entries, nil
}
