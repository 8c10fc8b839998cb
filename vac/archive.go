package vac

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/mikelolasagasti/xz"
)

// An Archive presents the bundle in a tar archive as a file system for [Verify]. All contents are stored
// in one temporary file, so no name from the archive is ever used as a path on disk.
type Archive struct {
	spool *os.File
	// members maps each path in the archive to its file or folder. root is the path of the bundle.
	members map[string]*member
	root    string
}

// OpenArchive reads a tar archive, plain or compressed with gzip, bzip2 or xz.
// The bundle is its top level, or else its one folder. If the archive is
// refused, the error is a [Reason]; any other error means that there is no verdict.
func OpenArchive(r io.Reader) (*Archive, error) { return openArchive(r, limits) }

func openArchive(r io.Reader, limits bounds) (*Archive, error) {
	spool, err := os.CreateTemp("", "vac-*")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(spool.Name()) // unlink it now, so that it is gone even if the process is killed
	a := &Archive{spool: spool, members: map[string]*member{".": {name: ".", folder: true}}, root: "."}
	u := &unpacker{Archive: a, bounds: limits, source: r}
	if err := u.unpack(); err != nil {
		_ = a.Close()
		return nil, u.explain(err)
	}
	return a, nil
}

// Close frees the temporary file.
func (a *Archive) Close() error {
	defer os.Remove(a.spool.Name())
	return a.spool.Close()
}

type unpacker struct {
	*Archive
	bounds
	source io.Reader
	// packed counts the bytes read from the archive, and spooled those written to the temporary file.
	packed, spooled int64
	// ioErr is a failure to read the source or write the temporary file. It is no reason to refuse the
	// archive.
	ioErr error
}

func (u *unpacker) explain(err error) error {
	if u.ioErr != nil {
		return u.ioErr
	}
	if reason, ok := errors.AsType[Reason](err); ok {
		return reason
	}
	return unsafeArchive("", "it cannot be read as a tar archive: %v", err)
}

func unsafeArchive(member, format string, args ...any) error {
	return Reason{Name: UnsafeArchive, Path: fmt.Sprintf("%.300s", member), Detail: fmt.Sprintf(format, args...)}
}

// Read reads from the source, and counts the bytes.
func (u *unpacker) Read(into []byte) (n int, err error) {
	n, err = u.source.Read(into)
	if u.packed += int64(n); err != nil && err != io.EOF {
		u.ioErr = err
	}
	return n, err
}

// Write writes to the temporary file, and enforces the limit on expansion. This is the only place where a
// sparse member's full size shows.
func (u *unpacker) Write(content []byte) (n int, err error) {
	if u.spooled += int64(len(content)); u.expanded(u.spooled) {
		return 0, u.bomb()
	}
	n, u.ioErr = u.spool.Write(content)
	return n, u.ioErr
}

func (u *unpacker) expanded(bytes int64) bool {
	return bytes > max(u.freeBytes, u.expansion*u.packed) || bytes > 2*u.totalBytes
}

func (u *unpacker) bomb() error {
	return unsafeArchive("", "past a limit: beyond %s, an archive may expand to %d times its size, and never to more than %s", size(u.freeBytes), u.expansion, size(2*u.totalBytes))
}

// A meter enforces the limit on expansion for the decompressed tar stream, since headers and padding can
// be a decompression bomb too.
type meter struct {
	u     *unpacker
	from  io.Reader
	bytes int64
}

func (m *meter) Read(into []byte) (n int, err error) {
	if m.u.expanded(m.bytes) {
		return 0, m.u.bomb()
	}
	n, err = m.from.Read(into)
	m.bytes += int64(n)
	return n, err
}

func decompress(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(r, 64<<10)
	switch head, _ := buffered.Peek(10); {
	case len(head) == 0:
		return nil, errors.New("it is empty")
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return &gunzip{source: buffered}, nil
	case bytes.HasPrefix(head, []byte("BZh")) && bytes.HasSuffix(head, []byte("1AY&SY")):
		return bzip2.NewReader(buffered), nil
	case bytes.HasPrefix(head, []byte("\xfd7zXZ\x00")):
		return xz.NewReader(buffered, xz.DefaultDictMax) //naysay:ignore the reader gives the same error again on its first read
	}
	return buffered, nil
}

func (u *unpacker) unpack() error {
	plain, err := decompress(u)
	if err != nil {
		return err
	}
	stream := &meter{u: u, from: plain}
	members, buffer := tar.NewReader(stream), make([]byte, 128<<10)
	for headers := 1; ; headers++ {
		header, err := members.Next()
		if err == io.EOF {
			break
		}
		if err != nil {
			return err
		}
		m, err := u.admit(header)
		if err != nil {
			return err
		}
		// Allow three more than the bundle's own entries: its folder, the top level, and git's global
		// header.
		if max(headers, len(u.members)) > u.entries+3 {
			return unsafeArchive("", "past a limit: a bundle may hold %d files and folders", u.entries)
		}
		if m != nil && !m.folder {
			if _, err := io.CopyBuffer(u, members, buffer); err != nil {
				return err
			}
		}
	}
	// Read to the end, which also verifies the compression's checksum.
	if _, err := io.CopyBuffer(padding{}, stream, buffer); err != nil {
		return err
	}
	return u.findRoot()
}

// padding accepts only zeros. It receives whatever follows an archive's end marker, where some tar readers
// would find more members.
type padding struct{}

func (padding) Write(content []byte) (int, error) {
	if bytes.Count(content, []byte{0}) < len(content) {
		return 0, unsafeArchive("", "more data follows its end")
	}
	return len(content), nil
}

// admit checks a header and adds its member. It returns nil for a global header, which has none.
func (u *unpacker) admit(h *tar.Header) (*member, error) {
	if h.Typeflag == tar.TypeXGlobalHeader {
		// git archive records the commit in a global header, which is harmless. Refuse records that would
		// change members, since readers disagree on whether to apply them.
		for key := range h.PAXRecords {
			if key == "path" || key == "linkpath" || key == "size" || strings.HasPrefix(key, "GNU.sparse.") {
				return nil, unsafeArchive("", "a global header sets the name or the size of its members")
			}
		}
		return nil, nil
	}
	name, folder := path.Clean(h.Name), h.Typeflag == tar.TypeDir
	switch {
	case h.Typeflag == tar.TypeSymlink || h.Typeflag == tar.TypeLink:
		return nil, unsafeArchive(h.Name, "it is a link")
	case !folder && h.Typeflag != tar.TypeReg:
		return nil, unsafeArchive(h.Name, "it is neither a file nor a folder")
	case escapes(h.Name):
		return nil, unsafeArchive(h.Name, "it leads out of the archive")
	case !folder && name == ".":
		return nil, unsafeArchive(h.Name, "a file has no name")
	case !fs.ValidPath(name) || strings.Contains(name, `\`):
		return nil, unsafeArchive(h.Name, "its name is not UTF-8, or has a backslash")
	case strings.Count(name, "/") > u.folderDepth || len(name) > u.placeBytes:
		return nil, unsafeArchive(h.Name, "past a limit: a path may have %d parts and %s", u.folderDepth, size(int64(u.placeBytes)))
	case !folder && h.Size > u.totalBytes-u.spooled:
		return nil, unsafeArchive(h.Name, "past a limit: the files of a bundle may have %s together", size(u.totalBytes))
	}
	m := u.place(name, folder)
	if m == nil || m.declared {
		return nil, unsafeArchive(h.Name, "it is in the archive twice, or as both a file and a folder, so readers would differ on its content")
	}
	if m.declared = true; !folder {
		m.offset, m.size = u.spooled, h.Size
	}
	return m, nil
}

// place returns the member at name, creating it and its parent folders as needed. It returns nil if one of
// those already exists as a file where a folder is needed, or the reverse.
func (u *unpacker) place(name string, folder bool) *member {
	m := u.members[name]
	if m == nil {
		parent := u.place(path.Dir(name), true)
		if parent == nil {
			return nil
		}
		m = &member{name: path.Base(name), folder: folder}
		u.members[name], parent.children = m, append(parent.children, m)
	}
	if m.folder != folder {
		return nil
	}
	return m
}

func (u *unpacker) findRoot() error {
	top := u.members["."].children
	switch manifest := u.members[ManifestName]; {
	case manifest != nil && !manifest.folder:
	case len(top) > 1:
		return unsafeArchive("", "its top level has no %s, but more than one entry, such as %.100q and %.100q", ManifestName, top[0].name, top[1].name)
	case len(top) == 1 && top[0].folder:
		u.root = top[0].name
	}
	return nil
}
