package review

import (
	"slices"

	"github.com/naysay/naysay/internal/mutant"
)

// A Result is the state of a review after any of its commands.
type Result struct {
	Format  string          `json:"format"`
	Valid   bool            `json:"valid"`
	Invalid *mutant.Invalid `json:"invalid,omitempty"`
	// Imported, Round, Capture and Exclusion are set by the commands import, run, show and decide,
	// respectively.
	Imported  []Imported `json:"imported,omitempty"`
	Round     *Round     `json:"round,omitempty"`
	Capture   *Capture   `json:"capture,omitempty"`
	Exclusion string     `json:"exclusion,omitempty"`
	// Excluded is set if the Exclusion has been added to the config.
	Excluded bool `json:"excluded,omitempty"`
	// Findings are sorted by severity, highest first. After show and decide, Findings and Refusals cover
	// only the one finding.
	Findings []*Finding `json:"findings"`
	Groups   []Group    `json:"groups"`
	Refusals []Refusal  `json:"refusals"`
	Ledger   *Summary   `json:"ledger,omitempty"`
}

// A Summary identifies a ledger as it stands.
type Summary struct {
	Path    string `json:"path"`
	Entries int    `json:"entries"`
	Head    string `json:"head"`
	// Torn counts the interrupted writes in the ledger's history.
	Torn     int      `json:"torn,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// NewResult returns an empty, valid Result.
func NewResult() *Result {
	return &Result{Format: mutant.Format("review"), Valid: true, Findings: []*Finding{}, Groups: []Group{}, Refusals: []Refusal{}}
}

// Fill puts the whole review into a result.
func (l *Ledger) Fill(r *Result) {
	r.Findings, r.Groups = l.Consolidated()
	slices.SortStableFunc(r.Findings, func(a, b *Finding) int { return b.Severity.rank() - a.Severity.rank() })
	r.Refusals, r.Ledger = slices.Clone(l.refusals), &Summary{l.name, len(l.hashes), l.head(), l.torn, l.Warnings}
}

// Focus narrows a filled result to one finding.
func (l *Ledger) Focus(r *Result, id string) {
	r.Findings = slices.DeleteFunc(r.Findings, func(f *Finding) bool { return f.ID != id })
	r.Groups = slices.DeleteFunc(r.Groups, func(g Group) bool { return g.PrimaryID != id && !slices.Contains(g.AbsorbedIDs, id) })
	r.Refusals = slices.DeleteFunc(r.Refusals, func(refusal Refusal) bool { return refusal.FindingID != id })
	r.Capture = l.Capture(r.Findings[0])
}
