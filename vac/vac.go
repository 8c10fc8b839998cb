// Package vac verifies evidence bundles in the VAC format, versions 0.1 and 0.2.
//
// A bundle is a folder: a manifest, vac.json, that makes claims, and the
// evidence files that it pins by SHA-256. Each check of the manifest names a
// profile, by which numbers are recomputed from the rows of the evidence.
//
//	report, err := vac.Verify(os.DirFS("bundle"), vac.Options{})
//	if err != nil {
//		// The files could not be read, and nothing is known.
//	} else if report.Bundle == nil {
//		// Refused: report.Reasons says why.
//	}
//
// A pass shows that the files are the ones that were pinned, that there are no
// others, and that each number in [Report.Bound] follows from their rows. It
// does not show that the rows are true, or who wrote them, or anything that is
// in [Report.Unbound]. Nothing from the bundle is run, and nothing is fetched.
package vac

import (
	"io/fs"
)

// ManifestName is the manifest's path in a bundle.
const ManifestName = "vac.json"

// Options tune a verification.
type Options struct {
	// Strict also refuses a bundle with anything in [Report.Unbound].
	Strict bool
}

// A Report is the outcome of a verification.
type Report struct {
	// Bundle is nil unless the bundle passed.
	Bundle *Bundle
	// Reasons say why it did not.
	Reasons []Reason
	// Bound lists the manifest's numbers that were recomputed, and Unbound the statements that the format
	// leaves unchecked. Both are empty if the bundle is refused for any reason but [UnboundClaim].
	Bound, Unbound []Claim
}

// A Claim is something that a manifest states.
type Claim struct {
	// Pointer is its place in the manifest, as a JSON Pointer.
	Pointer string `json:"pointer"`
	// Value is the stated value, shortened if it is long.
	Value string `json:"value"`
	// Evidence is the file from whose rows it was recomputed.
	Evidence string `json:"evidence,omitempty"`
	// Detail says how it was recomputed, or why it is unbound.
	Detail string `json:"detail"`
}

// Verify verifies the bundle at the root of fsys. Links are refused and never
// followed, provided that fsys lists them as links. An error means that there
// is no verdict: a file could not be read, or changed meanwhile.
func Verify(fsys fs.FS, options Options) (Report, error) {
	return verify(fsys, options, limits)
}
