package fileset

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/naysay/naysay/internal/forge/document"
)

// Each tamper needs a whole copy on disk, so an input must be small.
const (
	MaxBytes   = 32 << 20
	MaxEntries = 2000
)

var (
	errTooLarge = fmt.Errorf("it has more than %d MiB, or more than %d files", MaxBytes>>20, MaxEntries)
	archiveName = regexp.MustCompile(`(?i)\.(tar|tar\.gz|tgz)$`)
	unwritable  = regexp.MustCompile(`(?i)\.(tar\.(bz2|xz|zst)|tbz2|txz)$`)
)

// Load reads the file, the folder or the archive at path.
func Load(path string) (*FileSet, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	l := &loader{FileSet: &FileSet{Name: filepath.Base(path)}, room: MaxBytes}
	switch {
	case info.IsDir():
		l.Form, err = Folder, l.folder(os.DirFS(path))
	case !info.Mode().IsRegular():
		err = errors.New("it is neither a file nor a folder")
	case unwritable.MatchString(path):
		err = errors.New("only plain and gzipped archives can be packed again; repack it as .tar.gz")
	case archiveName.MatchString(path):
		l.Form, err = Archive, l.archive(path)
	default:
		err = l.file(os.DirFS(filepath.Dir(path)), l.Name, info.Mode())
	}
	if err == nil && l.files == 0 {
		err = errors.New("it holds no file")
	}
	return l.FileSet, err
}

type loader struct {
	*FileSet
	room  int64
	files int
}

func (l *loader) add(e Entry, content io.Reader) (err error) {
	if e.Format = document.Opaque; e.Kind == Regular {
		e.Text, err = io.ReadAll(io.LimitReader(content, l.room+1))
		l.files++
	}
	if l.room -= int64(len(e.Text)); l.room < 0 || len(l.Entries) == MaxEntries {
		return errTooLarge
	}
	if l.Entry(e.Name) != nil {
		return fmt.Errorf("it holds %s twice", e.Name)
	}
	l.Entries = append(l.Entries, e)
	return err
}

func (l *loader) file(fsys fs.FS, name string, mode fs.FileMode) error {
	file, err := fsys.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return l.add(Entry{Name: name, Mode: mode.Perm()}, file)
}

func (l *loader) folder(fsys fs.FS) error {
	return fs.WalkDir(fsys, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		switch info, err := d.Info(); {
		case err != nil:
			return err
		case d.IsDir():
			return l.add(Entry{Name: name, Kind: Directory}, nil)
		case !d.Type().IsRegular():
			return fmt.Errorf("%s is a link or a special file, through which an edit could leave the copy", name)
		default:
			return l.file(fsys, name, info.Mode())
		}
	})
}

func (l *loader) archive(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	buffered := bufio.NewReader(file)
	var stream io.Reader = buffered
	if head, _ := buffered.Peek(2); bytes.Equal(head, []byte("\x1f\x8b")) {
		if stream, err = gzip.NewReader(buffered); err != nil {
			return err
		}
		l.gzipped = true
	}
	// Allow extra room for the tar headers.
	for members := tar.NewReader(io.LimitReader(stream, 2*MaxBytes)); ; {
		h, err := members.Next()
		switch {
		case err == io.EOF:
			return nil
		case err != nil:
			return fmt.Errorf("it is not a tar archive: %w", err)
		case h.Typeflag == tar.TypeXGlobalHeader:
		case h.Typeflag == tar.TypeDir:
			err = l.add(Entry{Name: h.Name, Kind: Directory, header: h}, nil)
		case h.Typeflag == tar.TypeReg:
			err = l.add(Entry{Name: h.Name, header: h}, members)
		default:
			err = fmt.Errorf("%s is a link or a special file", h.Name)
		}
		if err != nil {
			return err
		}
	}
}
