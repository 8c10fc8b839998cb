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
	"github.com/naysay/naysay/internal/forge/specimen"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/redact"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A finding's folder has its input in a folder of its own, so that no name can clash with these.
const (
	findingFile = "finding.json"
	diffFile    = "change.diff"
	inputFolder = "input"
)

// A saved finding is the content of findingFile.
type saved struct {
	Format string `json:"format"`
	Finding
	Command []string `json:"command"`
}

var findingFormat = mutant.Format("finding")

// readSaved returns the findings in the folders of dir, by their folders. Whatever else is there, a renamed one too, is the user's.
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

// clearOut removes the forgeries and crashes of an earlier run, which may since have been mended.
func clearOut(dir string) error {
	earlier, err := readSaved(dir)
	for folder := range earlier {
		err = errors.Join(err, scratch.Dir(dir).Remove(folder))
	}
	return err
}

func (c *examination) savedAt(dir, id string, s *specimen.Specimen) string {
	return filepath.Join(c.abs(dir), id, inputFolder, s.Name)
}

// save writes a finding's input at its Path, and beside that its description and its diff.
func (c *examination) save(f Finding, s *specimen.Specimen) error {
	folder := filepath.Dir(filepath.Dir(f.Path))
	text, _ := json.MarshalIndent(saved{findingFormat, f, redact.List(c.Verifier.Command)}, "", "  ")
	// The description comes first, since it marks the folder as one that a later run may clear.
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o755); err != nil {
		return err
	}
	return errors.Join(
		atomicfile.Write(filepath.Join(folder, findingFile), append(text, '\n')),
		atomicfile.Write(filepath.Join(folder, diffFile), []byte(diff(c.subject.Specimen, s))),
		(&specimen.Place{In: scratch.Dir(filepath.Dir(folder)), Path: f.Path}).Lay(s),
	)
}

// largestDiffed is the size past which a file's change is only named.
const largestDiffed = 4 << 20

// diff shows how a specimen differs from the original. A JWT is shown decoded.
func diff(original, s *specimen.Specimen) string {
	text := func(e *specimen.Entry) string {
		if e == nil {
			return ""
		}
		if decoded, ok := document.Unwrap(e.Text); ok {
			return string(decoded)
		}
		return string(e.Text)
	}
	var out strings.Builder
	if s.Damage != specimen.Whole {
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
		case e.Kind == specimen.Outside:
		case was != nil && was.Kind != e.Kind:
			fmt.Fprintf(&out, "%q becomes %s\n", name, map[specimen.Kind]string{specimen.Directory: "a folder", specimen.Link: "a link"}[e.Kind])
		case before == after && was != nil:
		case slices.ContainsFunc([]string{before, after}, func(t string) bool {
			return len(t) > largestDiffed || !utf8.ValidString(t) || strings.Contains(t, "\x00")
		}):
			fmt.Fprintf(&out, "%q goes from %d bytes to %d others\n", name, len(before), len(after))
		default:
			out.WriteString(udiff.Unified("a/"+name, "b/"+name, before, after))
		}
	}
	return out.String()
}
