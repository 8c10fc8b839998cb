package receipt

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/sumdb/tlog"
)

// A Tree maps the paths of a source's files, relative to its top, to their hashes.
type Tree map[string]leaf

// A leaf is one file of a Tree. For a link, the hash is that of the target's name.
type leaf struct{ kind, sha256 string }

// ReadTree hashes the files at the given absolute paths below top. It skips any that do not exist.
func ReadTree(top string, paths []string) (Tree, error) {
	tree := Tree{}
	for _, path := range paths {
		l, err := readLeaf(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		name, _ := filepath.Rel(top, path)
		tree[filepath.ToSlash(name)] = l
	}
	return tree, nil
}

func readLeaf(path string) (leaf, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return leaf{}, err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(path)
		return leaf{"link", fmt.Sprintf("%x", sha256.Sum256([]byte(target)))}, err
	}
	if !info.Mode().IsRegular() {
		return leaf{kind: "other"}, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return leaf{}, err
	}
	defer file.Close()
	sum, kind := sha256.New(), "file"
	if _, err = io.Copy(sum, file); info.Mode()&0o100 != 0 {
		kind = "exec"
	}
	return leaf{kind, hex.EncodeToString(sum.Sum(nil))}, err
}

// Put records that a file has some content.
func (t Tree) Put(name string, content []byte) {
	t[name] = leaf{"file", fmt.Sprintf("%x", sha256.Sum256(content))}
}

// Omit removes the files of the receipt in the given folder. It does nothing if that is "".
func (t Tree) Omit(receipt string) {
	if receipt != "" {
		for _, name := range Files {
			delete(t, path.Join(receipt, name))
		}
	}
}

// Root returns the RFC 6962 root over one record for each file, "kind sha256 path", in the byte order of the paths.
func (t Tree) Root() string {
	var stored []tlog.Hash
	reader := tlog.HashReaderFunc(func(indexes []int64) (hashes []tlog.Hash, _ error) {
		for _, i := range indexes {
			hashes = append(hashes, stored[i])
		}
		return hashes, nil
	})
	// Neither call fails unless the reader does.
	for i, name := range slices.Sorted(maps.Keys(t)) {
		hashes, _ := tlog.StoredHashes(int64(i), []byte(t[name].kind+" "+t[name].sha256+" "+name), reader)
		stored = append(stored, hashes...)
	}
	root, _ := tlog.TreeHash(int64(len(t)), reader)
	return hex.EncodeToString(root[:])
}

// Differs returns a file in scope that the tree lacks, or has with other content, or "" if there is none.
func (s *Sweep) Differs(t Tree) string {
	for _, file := range s.Files {
		name := path.Join(s.Source.Dir, file.Path)
		if l := t[name]; l.sha256 != file.SHA256 && l.kind != "link" {
			return name
		}
	}
	return ""
}

// CheckSource refuses a receipt whose Merkle root or files do not match t. clues are likely causes of a
// mismatch, for the message.
func (r *Receipt) CheckSource(t Tree, clues []string) error {
	t.Omit(r.Source.Receipt)
	name := r.Differs(t)
	if name != "" {
		clues = append([]string{name + " is missing or differs"}, clues...)
	}
	if root := t.Root(); root != r.Source.Root {
		return refusal(SourceMismatch, SweepFile, "the source has the Merkle root %s, and the receipt %s%s", root, r.Source.Root, strings.Join(append([]string{""}, clues...), "; "))
	}
	if name != "" {
		return refusal(SourceMismatch, SweepFile, "it has the source's Merkle root, but /files has a different hash for %s", name)
	}
	return nil
}
