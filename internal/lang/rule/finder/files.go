package finder

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/glob"
	"github.com/naysay/naysay/internal/lang"
)

// maxSize bounds a file that is held in memory and written for each trial.
const maxSize = 16 << 20

const narrow = "narrow files so that it leaves that one out"

// A file is a Source to which the rules add sites.
type file struct {
	lang.Source
	// name is the path relative to the config's root.
	name  string
	view  view
	edits map[edit]bool
}

// filesOf returns a rule's files, of which there is at least one.
func (f *finder) filesOf(rule config.Rule) ([]*file, *mismatch) {
	var names []string
	for _, pattern := range rule.Files {
		matches, m := f.expand(pattern)
		if m != nil {
			return nil, m
		}
		names = append(names, matches...)
	}
	slices.Sort(names)
	var files []*file
	for _, name := range slices.Compact(names) {
		if f.files[name] == nil {
			data, m := f.read(name)
			if m != nil {
				return nil, m
			}
			source := lang.Source{Path: filepath.Join(f.root, name), Bytes: data}
			f.files[name] = &file{Source: source, name: name, view: newView(data), edits: map[edit]bool{}}
		}
		files = append(files, f.files[name])
	}
	return files, nil
}

func (f *finder) expand(pattern string) ([]string, *mismatch) {
	matches, err := glob.Find(f.root, pattern)
	if err != nil {
		return nil, mismatchf(narrow, "the glob %q cannot be searched: %v", pattern, err)
	}
	if names := slices.DeleteFunc(slices.Clone(matches), f.isSkipped); len(names) > 0 {
		return names, nil
	}
	hint := "globs start at the folder of " + config.FileName + ", and a wildcard does not match a leading dot"
	if len(matches) > 0 {
		hint = "folders and naysay's own files do not count; for all that a folder holds, write FOLDER/**"
	} else if other := glob.OtherCase(f.root, pattern); other != "" {
		hint = "letter case counts, and there is " + other
	}
	return nil, mismatchf(hint, "the glob %q matches no file", pattern)
}

// isSkipped is true for folders, and for naysay's own files, which quote the very text that a rule looks
// for.
func (f *finder) isSkipped(name string) bool {
	info, err := os.Stat(filepath.Join(f.root, name))
	return err == nil && info.IsDir() || name == config.FileName || name == config.LockName
}

func (f *finder) read(name string) ([]byte, *mismatch) {
	// Refuse links: in a mirror, an edit through one could reach the user's own file.
	for part := name; part != "."; part = path.Dir(part) {
		if info, err := os.Lstat(filepath.Join(f.root, part)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return nil, mismatchf("name the file itself, and not the link", "%s is a symbolic link", part)
		}
	}
	full := filepath.Join(f.root, name)
	if info, err := os.Stat(full); err == nil && !info.Mode().IsRegular() {
		return nil, mismatchf(narrow, "%s is not a regular file", name)
	} else if err == nil && info.Size() > maxSize {
		return nil, mismatchf(narrow, "%s has %d bytes, and the limit is %d MiB", name, info.Size(), maxSize>>20)
	}
	data, err := os.ReadFile(full)
	if err != nil {
		return nil, mismatchf(narrow, "%s cannot be read: %v", name, errors.Unwrap(err))
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, mismatchf("save it as UTF-8, or "+narrow, "%s is UTF-16, or not text", name)
	}
	return data, nil
}
