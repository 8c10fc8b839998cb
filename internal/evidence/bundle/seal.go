package bundle

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/naysay/naysay/internal/files/atomicfile"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/usage"
	"github.com/naysay/naysay/vac"
)

// Sealed says how sealing changed the manifest's list of files and their hashes (the pins).
type Sealed struct {
	// Drafted is set if there was no manifest.
	Drafted  bool     `json:"drafted"`
	Added    []string `json:"added"`
	Repinned []string `json:"repinned"`
	// Dropped names files that the manifest listed but that no longer exist.
	Dropped []string `json:"dropped"`
	// Key is the fingerprint of the key that signed.
	Key string `json:"key,omitempty"`
}

// An Issuer is a folder's repository name and commit, for a draft manifest. Either may be empty.
type Issuer struct{ Name, Commit string }

// Seal records the hash of every file of a folder in its manifest, and changes nothing else there. If
// there is no manifest, it drafts one. If the bundle cannot be read safely, Seal does nothing and returns
// nil, so that the verification that follows reports the problem.
func Seal(dir string, issuer func() Issuer) (*Sealed, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, usage.Errorf("%s is not a folder", dir).WithHint("name the folder that holds the evidence")
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	report, err := vac.Verify(root.FS(), vac.Options{})
	if err != nil || slices.ContainsFunc(report.Reasons, func(r vac.Reason) bool { return r.Name == vac.InvalidJSON || r.Name == vac.UnsafeBundle }) {
		return nil, err
	}
	if info, err := root.Lstat(vac.ManifestName); err == nil && !info.Mode().IsRegular() {
		return nil, usage.Errorf("%s is not a file", filepath.Join(dir, vac.ManifestName)).WithHint("move it away, and seal again to draft a manifest")
	}
	pins, err := pinAll(root.FS())
	if err != nil {
		return nil, err
	}
	sealed := &Sealed{Added: []string{}, Repinned: []string{}, Dropped: []string{}}
	before, err := root.ReadFile(vac.ManifestName)
	text := before
	if sealed.Drafted = errors.Is(err, fs.ErrNotExist); sealed.Drafted {
		if text, err = draft(root.FS(), pins, issuer()); err != nil {
			return nil, err
		}
	} else if err != nil {
		return nil, err
	}
	if text = sealed.repin(text, pins); sealed.Drafted || len(sealed.Added)+len(sealed.Repinned)+len(sealed.Dropped) > 0 {
		err = atomicfile.Write(filepath.Join(dir, vac.ManifestName), text)
	}
	return sealed, err
}

// These are the verifier's own limits. Seal checks them before hashing, so that naming a huge folder by
// mistake fails quickly.
const maxFiles, maxBytes = 20_000, 4 << 30

func pinAll(fsys fs.FS) (map[string]string, error) {
	pins := map[string]string{}
	var total int64
	err := fs.WalkDir(fsys, ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.Name() == ".git":
			return usage.Errorf("the folder holds %s, and a bundle holds nothing but its evidence", name).WithHint("move the evidence to a folder of its own, and seal that")
		case name != vac.ManifestName && strings.EqualFold(name, vac.ManifestName):
			return usage.Errorf("%s: a manifest's name must be in lower case", name).WithHint("rename it to %s", vac.ManifestName)
		case name == vac.ManifestName || !d.Type().IsRegular():
			return nil
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		if pins[name], total = "", total+info.Size(); len(pins) > maxFiles || total > maxBytes {
			return usage.Errorf("the folder holds more than a bundle may: %d files, and %d GiB", maxFiles, maxBytes>>30).
				WithHint("keep only the evidence in it, or split it into several bundles")
		}
		return nil
	})
	if err == nil && len(pins) == 0 {
		return nil, mutant.Invalidf(mutant.NoEvidence, "the folder holds no file to pin").WithHint("put the results there first")
	}
	for name := range pins {
		if err == nil {
			pins[name], err = digest(fsys, name)
		}
	}
	return pins, err
}

func digest(fsys fs.FS, name string) (string, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return hex.EncodeToString(sum.Sum(nil)), err
}

// repin returns the manifest with its evidence list updated to pins. Existing entries keep their order and
// their other keys.
func (s *Sealed) repin(manifest []byte, pins map[string]string) []byte {
	var listed []jsontext.Value
	start, end := member(manifest, "evidence")
	_ = json.Unmarshal(manifest[start:end], &listed) // anything but an array counts as an empty list
	entries, left := []jsontext.Value{}, maps.Clone(pins)
	for _, entry := range listed {
		var old vac.Artifact
		from, to := member(entry, "path")
		if json.Unmarshal(entry[from:to], &old.Path) != nil {
			entries = append(entries, entry) // malformed: keep it, for the verifier to report
			continue
		}
		pin, exists := left[old.Path]
		if !exists {
			s.Dropped = append(s.Dropped, old.Path)
			continue
		}
		from, to = member(entry, "sha256")
		if _ = json.Unmarshal(entry[from:to], &old.SHA256); old.SHA256 != pin {
			s.Repinned, entry = append(s.Repinned, old.Path), withMember(entry, "sha256", []byte(`"`+pin+`"`))
		}
		entries = append(entries, entry)
		delete(left, old.Path)
	}
	for _, name := range slices.Sorted(maps.Keys(left)) {
		entry, _ := json.Marshal(vac.Artifact{Path: name, SHA256: left[name]})
		s.Added, entries = append(s.Added, name), append(entries, entry)
	}
	var layout []json.Options
	first := firstIndent.FindSubmatch(manifest)
	if first != nil {
		layout = []json.Options{jsontext.WithIndentPrefix(string(first[2])), jsontext.WithIndent(string(first[2]))}
	}
	evidence, _ := json.Marshal(entries, layout...)
	if first != nil {
		evidence = bytes.ReplaceAll(evidence, []byte("\n"), first[1])
	}
	return withMember(manifest, "evidence", evidence)
}

var firstIndent = regexp.MustCompile(`^\s*\{[ \t]*(\r?\n)([ \t]+)"`)

// member returns the byte range of a key's value in the text of a JSON object, or an empty range.
func member(object []byte, key string) (start, end int) {
	decoder := jsontext.NewDecoder(bytes.NewReader(object))
	if first, err := decoder.ReadToken(); err != nil || first.Kind() != '{' {
		return 0, 0
	}
	for decoder.PeekKind() == '"' {
		name, _ := decoder.ReadToken()
		found := name.String() == key
		if value, err := decoder.ReadValue(); err == nil && found {
			return int(decoder.InputOffset()) - len(value), int(decoder.InputOffset())
		}
	}
	return 0, 0
}

// withMember sets a key in the text of a JSON object, and leaves every other byte unchanged.
func withMember(object []byte, key string, value []byte) []byte {
	if start, end := member(object, key); start < end {
		return slices.Concat(object[:start], value, object[end:])
	}
	before := bytes.TrimRight(object[:bytes.LastIndexByte(object, '}')], " \t\r\n")
	separator := ", "
	if first := firstIndent.FindSubmatch(object); first != nil {
		separator = "," + string(first[1]) + string(first[2])
	}
	if before[len(before)-1] == '{' {
		separator = ""
	}
	return slices.Concat(before, []byte(separator+`"`+key+`": `), value, object[len(before):])
}
