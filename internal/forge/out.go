package forge

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/naysay/naysay/internal/files/atomicfile"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/forge/document"
	fileset "github.com/naysay/naysay/internal/forge/fileset"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/redact"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// The contents of a finding's folder. The input has a subfolder, so that its name cannot clash with the
// other two.
const (
	findingFile = "finding.json"
	diffFile    = "change.diff"
	inputFolder = "input"
)

// saved is the content of findingFile.
type saved struct {
	Format string `json:"format"`
	Finding
	Command []string `json:"command"`
}

var findingFormat = mutant.Format("finding")

// readSaved returns the findings saved below dir, keyed by folder. Anything else there, including a
// finding whose folder was renamed, belongs to the user and is ignored.
func readSaved(dir string) (map[string]saved, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	all := map[string]saved{}
	for _, entry := range entries {
		var s saved
		content, _ := os.ReadFile(filepath.Join(dir, entry.Name(), findingFile))
		if json.Unmarshal(textfile.Decode(content), &s) == nil && s.Format == findingFormat && s.ID == entry.Name() && entry.IsDir() {
			all[filepath.Join(dir, entry.Name())] = s
		}
	}
	return all, err
}

// isFinding reports whether a path lies in one of the findings of an earlier run.
func isFinding(out, path string) bool {
	earlier, _ := readSaved(out)
	for folder := range earlier {
		if fspath.Within(folder, path) {
			return true
		}
	}
	return false
}

// clearOut removes the forgeries and crashes of an earlier run, which may since have been fixed.
func clearOut(dir string) error {
	earlier, err := readSaved(dir)
	for folder := range earlier {
		err = errors.Join(err, scratch.Dir(dir).Remove(folder))
	}
	return err
}

func (c *inputCase) savedAt(dir, id string, s *fileset.FileSet) string {
	return filepath.Join(c.abs(dir), id, inputFolder, s.Name)
}

// save writes a finding's input at its Path, with its description and its diff next to it.
func (c *inputCase) save(f Finding, s *fileset.FileSet) error {
	folder := filepath.Dir(filepath.Dir(f.Path))
	text, _ := json.MarshalIndent(saved{findingFormat, f, redact.List(c.Verifier.Command)}, "", "  ")
	// Write the description first: it marks the folder as one that a later run may delete.
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o755); err != nil {
		return err
	}
	return errors.Join(
		atomicfile.Write(filepath.Join(folder, findingFile), append(text, '\n')),
		atomicfile.Write(filepath.Join(folder, diffFile), []byte(diff(c.original.FileSet, s))),
		(&fileset.Place{In: scratch.Dir(filepath.Dir(folder)), Path: f.Path}).Put(s),
	)
}

// maxDiffBytes is the size of the largest file for which a diff is shown.
const maxDiffBytes = 4 << 20

// diff shows how a tampered input differs from the original. A JWT or an envelope is shown decoded.
func diff(original, s *fileset.FileSet) string {
	text := func(e *fileset.Entry) string {
		if e == nil {
			return ""
		}
		d, _ := document.Read(e.Name, e.Text) // what does not parse is shown as it is
		return string(d.Text)
	}
	var out strings.Builder
	if s.Damage != fileset.Whole {
		out.WriteString("the archive is damaged once it is packed\n")
	}
	for _, e := range original.Entries {
		if s.Entry(e.Name) == nil {
			fmt.Fprintf(&out, "%q is removed\n", e.Name)
		}
	}
	for _, e := range s.Entries {
		was := original.Entry(e.Name)
		switch name, before, after := strings.TrimPrefix(e.Name, "\x00"), text(was), text(&e); {
		case e.Kind == fileset.Outside:
		case was != nil && was.Kind != e.Kind:
			fmt.Fprintf(&out, "%q becomes %s\n", name, map[fileset.Kind]string{fileset.Directory: "a folder", fileset.Link: "a link"}[e.Kind])
		case before == after && was != nil:
		case slices.ContainsFunc([]string{before, after}, func(t string) bool {
			return len(t) > maxDiffBytes || !utf8.ValidString(t) || strings.Contains(t, "\x00")
		}):
			fmt.Fprintf(&out, "%q goes from %d bytes to %d others\n", name, len(before), len(after))
		default:
			out.WriteString(udiff.Unified("a/"+name, "b/"+name, before, after))
		}
	}
	return out.String()
}
