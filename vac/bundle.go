package vac

import (
	"fmt"
	"io/fs"
	"slices"
)

// A Bundle holds the statements of a manifest that passed verification. All its text was written by the
// issuer: escape it before it reaches a terminal or a page.
type Bundle struct {
	// Manifest is vac.json, as it was verified.
	Manifest []byte
	// Version is "0.1" or "0.2".
	Version string

	Capability, Scope string
	Limitations       []string

	SubjectKind, SubjectID     string
	Issuer, IssuerCommit, Task string

	Evidence []Artifact
	// Profiles are those of the checks, in their order.
	Profiles []string

	// Commands are the issuer's instructions for reproducing the claim, and Expected is their stated
	// result.
	Commands []string
	Expected string

	fsys fs.FS
}

// An Artifact is a file of evidence, with the SHA-256 that the manifest records for it (its pin).
type Artifact struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

// ReadFile returns the content of an artifact. It fails if the file has changed since it was verified.
func (b *Bundle) ReadFile(path string) ([]byte, error) {
	i := slices.IndexFunc(b.Evidence, func(a Artifact) bool { return a.Path == path })
	if i < 0 {
		return nil, fmt.Errorf("%s is not among the evidence: %w", path, fs.ErrNotExist)
	}
	return readPinned(b.fsys, b.Evidence[i], limits.artifactBytes)
}
