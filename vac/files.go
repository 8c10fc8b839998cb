package vac

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// An entry is a file, a folder or anything else in the bundle.
type entry struct {
	mode fs.FileMode
	size int64
}

// A listing is what is known of a path that the manifest lists.
type listing struct {
	// pin is the file's SHA-256. It is empty until the file has been found to match it.
	pin     string
	covered bool
}

var clean = path.Clean

// walk lists the bundle's files. It opens none, so limits are enforced before any content is read.
func (v *verifier) walk() {
	v.tree = map[string]entry{}
	var total int64
	v.require(fs.WalkDir(v.fsys, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if !fs.ValidPath(name) {
			v.stop(UnsafeBundle, name, "its name is not UTF-8")
		}
		if len(v.tree) == v.entries {
			v.overLimit("", "a bundle may hold %d files and folders", v.entries)
		}
		if strings.Count(name, "/") >= v.folderDepth {
			v.overLimit(name, "a path may have %d parts", v.folderDepth)
		}
		e := entry{mode: d.Type()}
		if e.mode.IsRegular() {
			info, err := d.Info()
			v.require(err)
			if e.size = info.Size(); e.size > v.totalBytes-total {
				v.overLimit(name, "the files of a bundle may have %s together", size(v.totalBytes))
			}
			total += e.size
		}
		v.tree[name] = e
		return nil
	}))
}

func (v *verifier) checkFiles() {
	// Hash each file once, even if the manifest lists it many times.
	digests := map[string]string{}
	for _, artifact := range v.bundle.Evidence {
		name := clean(artifact.Path)
		e, exists := v.tree[name]
		switch {
		case v.linked(name): // refused below
		case !exists || !e.mode.IsRegular():
			v.refuse(MissingArtifact, artifact.Path, "it is listed, but there is no such file%s", v.nearMiss(name))
		case artifact.SHA256 == "": // readEvidence has refused its pin
		default:
			hint := ""
			if digests[name] == "" {
				sum := sha256.New()
				v.stream(name, sum)
				if digests[name] = hexOf(sum); digests[name] != artifact.SHA256 {
					hint = v.conversion(name, artifact.SHA256)
				}
			}
			if digests[name] != artifact.SHA256 {
				v.refuse(SHA256Mismatch, artifact.Path, "its SHA-256 is %s, but the manifest pins %s%s", digests[name], artifact.SHA256, hint)
			} else {
				v.listed[artifact.Path].pin = artifact.SHA256
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(v.tree)) {
		switch mode := v.tree[name].mode; {
		case mode&fs.ModeSymlink != 0:
			v.refuse(UnsafeBundle, name, "it is a link")
		case mode.IsDir(), name == ManifestName, v.listed[name] != nil:
		case mode.IsRegular():
			v.refuse(UnlistedFile, name, "the manifest does not list it")
		default:
			v.refuse(UnsafeBundle, name, "it is neither a file nor a folder")
		}
	}
}

// linked reports whether name, or a folder above it, is a link.
func (v *verifier) linked(name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if v.tree[name].mode&fs.ModeSymlink != 0 {
			return true
		}
	}
	return false
}

func (v *verifier) nearMiss(name string) (hint string) {
	for other := range v.tree {
		if other != name && strings.EqualFold(other, name) {
			hint = max(hint, "; "+other+" differs in letter case")
		}
	}
	return hint
}

func hexOf(sum hash.Hash) string { return hex.EncodeToString(sum.Sum(nil)) }

// stream copies a file. If the file has grown since it was listed, only one extra byte is read, which is
// enough to fail its hash.
func (v *verifier) stream(name string, to io.Writer) {
	f, err := v.fsys.Open(name)
	v.require(err)
	defer f.Close()
	most := v.tree[name].size + 1
	_, err = io.CopyBuffer(to, io.LimitReader(f, most), make([]byte, min(most, 128<<10)))
	v.require(err)
}

// readFile returns a whole file, unless it has more than most bytes.
func readFile(fsys fs.FS, name string, most int64) ([]byte, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var content bytes.Buffer
	if info, err := f.Stat(); err == nil {
		content.Grow(int(min(max(info.Size(), 0), most)) + bytes.MinRead)
	}
	if _, err := content.ReadFrom(io.LimitReader(f, most+1)); err != nil {
		return nil, err
	}
	if int64(content.Len()) > most {
		return nil, fmt.Errorf("%s has more than %s", name, size(most))
	}
	return content.Bytes(), nil
}

// readPinned reads an artifact and checks its hash again, so that the bytes being judged are the ones that
// were pinned.
func readPinned(fsys fs.FS, artifact Artifact, most int64) ([]byte, error) {
	content, err := readFile(fsys, clean(artifact.Path), most)
	if err != nil {
		return nil, err
	}
	if sum := sha256.Sum256(content); hex.EncodeToString(sum[:]) != artifact.SHA256 {
		return nil, fmt.Errorf("%s changed while it was being verified", artifact.Path)
	}
	return content, nil
}
