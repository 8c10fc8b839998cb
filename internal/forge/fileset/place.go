package fileset

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A Place is a path to which one FileSet after another is written. To save time, it rewrites only the
// files that differ from the last, or that a verifier has modified.
type Place struct {
	// In is the scratch folder that contains Path.
	In   scratch.Dir
	Path string
	// written records the files that are there, by path.
	written map[string]written
	zip     *gzip.Writer
}

type written struct {
	text []byte
	size int64
	mode fs.FileMode
}

// fixedTime is the modification time given to every file, so that any later write to it can be detected.
var fixedTime = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)

// Put makes the place hold exactly s. The targets of its links are written next to it.
func (p *Place) Put(s *FileSet) error {
	wanted, err := p.wanted(s)
	if err != nil {
		return err
	}
	intact := map[string]written{}
	err = filepath.WalkDir(p.Path, func(at string, d fs.DirEntry, err error) error {
		if err != nil {
			return nil // it is not there, or writing will say what is wrong
		}
		e, was := wanted[at], p.written[at]
		switch info, err := d.Info(); {
		case e == nil || err != nil:
		case e.Kind == Directory && d.IsDir(),
			e.Kind == Regular && info.Mode() == was.mode && info.Size() == was.size && info.ModTime().Equal(fixedTime) && Same(e.Text, was.text):
			intact[at] = was
			return nil
		}
		if err := p.In.Remove(at); err != nil || !d.IsDir() {
			return err
		}
		return filepath.SkipDir
	})
	p.written = intact
	for at, e := range wanted {
		if _, there := intact[at]; !there && err == nil {
			err = p.write(at, e)
		}
	}
	return err
}

// wanted maps each path on disk to its entry, including the folders above them.
func (p *Place) wanted(s *FileSet) (map[string]*Entry, error) {
	wanted := map[string]*Entry{}
	for i := range s.Entries {
		e := &s.Entries[i]
		if e.Kind == Link || e.Kind == Outside {
			if err := p.In.WriteFile(filepath.Join(filepath.Dir(p.Path), e.OutsidePath()), e.Content(), 0o644); err != nil {
				return nil, err
			}
		}
		if s.Form == File {
			wanted[p.Path] = e
		} else if s.Form == Folder && e.Kind != Outside {
			wanted[filepath.Join(p.Path, e.Name)] = e
			for dir := path.Dir(e.Name); dir != "."; dir = path.Dir(dir) {
				wanted[filepath.Join(p.Path, dir)] = &Entry{Kind: Directory}
			}
		}
	}
	switch s.Form {
	case Folder:
		wanted[p.Path] = &Entry{Kind: Directory}
	case Archive:
		packed, err := p.pack(s)
		switch s.Damage {
		case Emptied:
			packed = nil
		case Cut:
			packed = packed[:len(packed)/2]
		case Doubled:
			packed = append(packed, packed...)
		}
		wanted[p.Path] = &Entry{Mode: 0o644, Text: packed}
		return wanted, err
	}
	return wanted, nil
}

func (p *Place) write(at string, e *Entry) error {
	switch e.Kind {
	case Directory:
		return p.In.MkdirAll(at)
	case Link:
		target, _ := filepath.Rel(filepath.Dir(at), filepath.Join(filepath.Dir(p.Path), e.OutsidePath()))
		return p.In.Symlink(target, at)
	}
	content, mode := e.Content(), e.Mode&0o755|0o600
	p.written[at] = written{e.Text, int64(len(content)), mode}
	return cmp.Or(p.In.WriteFile(at, content, mode), p.In.Touch(at, mode, fixedTime))
}

// Escaping and Rooted are prefixes for the name of an archive's member. Packing turns the first into a
// path that climbs out with "../", and the second into an absolute path. Both lead to the folder that
// holds the archive, so a verifier that follows them writes only inside the scratch folder.
const Escaping, Rooted = "\x00escaping/", "\x00rooted/"

func (p *Place) pack(s *FileSet) ([]byte, error) {
	var out bytes.Buffer
	members, beside := tar.NewWriter(&out), filepath.ToSlash(filepath.Dir(p.Path))+"/"
	if s.gzipped {
		if p.zip == nil {
			p.zip, _ = gzip.NewWriterLevel(nil, gzip.BestSpeed)
		}
		p.zip.Reset(&out)
		members = tar.NewWriter(p.zip)
	}
	names := strings.NewReplacer(Escaping, strings.Repeat("../", 40)+beside[1:], Rooted, beside)
	var err error
	for _, e := range s.Entries {
		h, content := tar.Header{Mode: 0o644, ModTime: fixedTime}, e.Content()
		if e.header != nil {
			h = tar.Header{Mode: e.header.Mode, ModTime: e.header.ModTime, Uid: e.header.Uid, Gid: e.header.Gid}
		}
		switch h.Name = names.Replace(e.Name); e.Kind {
		case Outside:
			continue
		case Directory:
			h.Typeflag, h.Mode, content = tar.TypeDir, h.Mode|0o755, nil
		case Pipe:
			h.Typeflag, content = tar.TypeFifo, nil
		case Link:
			h.Typeflag, h.Linkname, content = tar.TypeSymlink, beside+e.OutsidePath(), nil
		}
		h.Size = int64(len(content))
		err = cmp.Or(err, members.WriteHeader(&h))
		_, failure := members.Write(content)
		err = cmp.Or(err, failure)
	}
	if err = cmp.Or(err, members.Close()); s.gzipped {
		err = cmp.Or(err, p.zip.Close())
	}
	return out.Bytes(), err
}
