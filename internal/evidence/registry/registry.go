// Package registry lists the bundles that verify, in the VAC format's registry
// file and on a static page. Both follow from the bundles alone, so a check
// builds them again and compares the bytes.
package registry

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"unicode/utf16"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/naysay/naysay/internal/evidence/bundle"
	"github.com/naysay/naysay/internal/files/textfile"
)

// The files of a registry.
const (
	FileName = "registry.json"
	PageName = "index.html"
)

const version, pageVersion = "0.1", 2

// A Registry is the content of the file. Its wording is part of the format, as is that of the page.
type Registry struct {
	Version  string    `json:"registry_version"`
	Protocol string    `json:"protocol"`
	Entries  []Entry   `json:"entries"`
	Pending  []Pending `json:"pending"`
	// Sources are the folders that were searched for bundles, relative to the registry's file.
	Sources []string `json:"sources"`
	// PageVersion says how the page and the links are laid out. It is absent for the first layout, which is still
	// checked but no longer built.
	PageVersion int `json:"page_version,omitzero"`
}

// An Entry is a bundle that was admitted.
type Entry struct {
	Name   string `json:"name"`
	Issuer string `json:"issuer"`
	// Repo and Pinned are null unless the bundle was read from a clone of the issuer's repository.
	Repo         *string        `json:"issuer_repo"`
	IssuerCommit string         `json:"issuer_commit"`
	Pinned       *string        `json:"pinned_commit"`
	Version      string         `json:"vac_version"`
	Path         string         `json:"bundle_path"`
	Capability   string         `json:"capability"`
	Subject      string         `json:"subject"`
	Summary      jsontext.Value `json:"summary"`
	Profiles     []string       `json:"profiles"`
	Artifacts    []Artifact     `json:"artifacts"`
	Status       string         `json:"status"`
	// Challenges are written by people, and kept from build to build.
	Challenges []jsontext.Value `json:"challenges"`
	Gates      Gates            `json:"gates"`

	result *bundle.Result
	// copy is set if the site holds a copy of the bundle.
	copy *bundleCopy
}

// An Artifact is a file of a bundle, its manifest included.
type Artifact struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
	URL    string `json:"url"`
}

// Gates say how far an entry was checked.
type Gates struct {
	Structural string `json:"structural"`
	Semantic   string `json:"semantic"`
	Grading    string `json:"grading"`
}

// A Pending bundle was found, and not admitted.
type Pending struct {
	Name   string  `json:"name"`
	Issuer *string `json:"issuer"`
	Repo   *string `json:"issuer_repo"`
	Path   string  `json:"bundle_path"`
	Reason string  `json:"reason"`

	// capability and issuer are what its manifest says, if it can be read.
	capability, issuer string
}

// encode writes the file as the format has it: an indent of one space, and ASCII only.
func (r *Registry) encode() ([]byte, error) {
	text, err := json.Marshal(r, jsontext.WithIndent(" "), jsontext.AllowInvalidUTF8(true))
	var out bytes.Buffer
	for _, c := range string(text) {
		if c < 0x80 {
			out.WriteRune(c)
			continue
		}
		for _, unit := range utf16.Encode([]rune{c}) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return append(out.Bytes(), '\n'), err
}

// IsFile reports whether some content is that of a registry's file of that name.
func IsFile(name string, content []byte) bool {
	return name == FileName && bytes.HasPrefix(content, []byte("{\n \"registry_version\"")) || name == PageName && bytes.Contains(content, []byte(generator))
}

// load reads the registry in dir. It is nil if there is none.
func load(dir string) (*Registry, error) {
	text, err := os.ReadFile(filepath.Join(dir, FileName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	r := &Registry{}
	if err == nil {
		err = json.Unmarshal(textfile.Decode(text), r)
	}
	if err == nil && r.Version != version {
		err = fmt.Errorf("its registry_version is %q, and this naysay reads %s", r.Version, version)
	}
	if err == nil && r.PageVersion != 0 && r.PageVersion != pageVersion {
		err = fmt.Errorf("its page_version is %d, and this naysay reads %d", r.PageVersion, pageVersion)
	}
	return r, err
}
