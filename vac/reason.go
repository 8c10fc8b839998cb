package vac

// A Reason is one ground for refusing a bundle. Its Name is stable, but the wording of Detail may change.
type Reason struct {
	Name string `json:"reason"`
	// Path is the file at fault, if there is one.
	Path   string `json:"path"`
	Detail string `json:"detail"`
}

// Error makes a Reason an error, as [OpenArchive] returns it.
func (r Reason) Error() string {
	if r.Path == "" {
		return r.Name + ": " + r.Detail
	}
	return r.Name + ": " + r.Path + ": " + r.Detail
}

// The names of the format's 22 reasons.
const (
	MissingManifest        = "missing-manifest"
	InvalidJSON            = "invalid-json"
	DraftIncomplete        = "draft-incomplete"
	SchemaViolation        = "schema-violation"
	EmptyLimitations       = "empty-limitations"
	DuplicateArtifact      = "duplicate-artifact"
	MissingIssuerCommit    = "missing-issuer-commit"
	IssuerCommitMismatch   = "issuer-commit-mismatch"
	UnknownProfile         = "unknown-profile"
	MissingArtifact        = "missing-artifact"
	SHA256Mismatch         = "sha256-mismatch"
	UnlistedFile           = "unlisted-file"
	UnsafeBundle           = "unsafe-bundle"
	UnsafeArchive          = "unsafe-archive"
	CheckArtifactNotListed = "check-artifact-not-listed"
	EvidenceUnchecked      = "evidence-unchecked"
	ArtifactUnparsable     = "artifact-unparsable"
	RawAggregateMismatch   = "raw-aggregate-mismatch"
	SummaryMismatch        = "summary-mismatch"
	StampMismatch          = "stamp-mismatch"
	SummaryOutrunsChecks   = "summary-outruns-checks"
	UnscopableCheck        = "unscopable-check"
)

// UnboundClaim is not one of the format's reasons. Only [Options.Strict] gives it.
const UnboundClaim = "unbound-claim"
