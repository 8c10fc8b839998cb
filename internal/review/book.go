package review

import (
	"errors"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/usage"
)

// An entry is one line of a ledger, and has one of these. It records an
// outcome, and is never judged again, so that later rules cannot change the past.
type entry struct {
	Format   string    `json:"format,omitempty"`
	Capture  *Capture  `json:"capture,omitempty"`
	Finding  *Claim    `json:"finding,omitempty"`
	Refusal  *Refusal  `json:"refusal,omitempty"`
	Verdict  *Verdict  `json:"verdict,omitempty"`
	Decision *Decision `json:"decision,omitempty"`
	Fix      *fix      `json:"fix,omitempty"`
	// Imported is the SHA-256 of a file whose entries are all above.
	Imported string `json:"imported,omitempty"`
	// Torn is what a write that was cut short had left.
	Torn string `json:"torn,omitempty"`
}

// A Refusal is of a finding that was not imported, or of a reply that was not applied.
type Refusal struct {
	FindingID string `json:"finding_id"`
	// Rule is a stable name.
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
	// Title is that of a finding which was not imported, and By the model that replied.
	Title string `json:"title,omitempty"`
	By    string `json:"by,omitempty"`
}

// Error makes a refusal one way to fail.
func (r *Refusal) Error() string { return r.Rule + ": " + r.Reason }

// A fix says that a later run disposed of a finding, or with no How, that it is back.
type fix struct {
	FindingID string `json:"finding_id"`
	How       string `json:"how"`
}

// A Book is the state that a ledger's entries add up to.
type Book struct {
	captures map[string]*Capture
	byID     map[string]*Finding
	// findings are in the order of import, and not consolidated.
	findings []*Finding
	refusals []Refusal
	imported map[string]bool
	entries  []entry
	torn     int
}

func newBook() *Book {
	return &Book{captures: map[string]*Capture{}, byID: map[string]*Finding{}, imported: map[string]bool{}, refusals: []Refusal{}}
}

var errDangling = errors.New("it is about a capture or a finding that no earlier entry has, or repeats a finding")

// about returns the id of the finding that an entry changes, if any.
func (e entry) about() (id string, any bool) {
	switch {
	case e.Verdict != nil:
		return e.Verdict.FindingID, true
	case e.Decision != nil:
		return e.Decision.FindingID, true
	case e.Fix != nil:
		return e.Fix.FindingID, true
	}
	return "", false
}

func (b *Book) apply(e entry) error {
	id, changes := e.about()
	f := b.byID[id]
	if changes && f == nil || e.Finding != nil && (b.captures[e.Finding.CaptureID] == nil || b.byID[e.Finding.ID] != nil) {
		return errDangling
	}
	if e.Decision != nil && (blank(e.Decision.Actor) || blank(e.Decision.Reason)) {
		return errors.New("it is a decision with no actor, or no reason")
	}
	switch b.entries = append(b.entries, e); {
	case e.Verdict != nil:
		f.Severity, f.Verdicts = e.Verdict.After, append(f.Verdicts, *e.Verdict)
		switch e.Verdict.Verdict {
		case reject:
			f.Status, f.FalsePositive = Rejected, true
		case needsReview:
			f.Status = NeedsReview
		}
	case e.Decision != nil:
		f.Decision, f.Class, f.Decisions = &e.Decision.Decision, e.Decision.Class, append(f.Decisions, *e.Decision)
	case e.Fix != nil:
		f.Fixed = e.Fix.How
	case e.Capture != nil:
		b.captures[e.Capture.ID] = e.Capture
	case e.Finding != nil:
		f = &Finding{Claim: *e.Finding, CeilingEnforced: e.Finding.Severity != e.Finding.Original, Status: Governed, Decisions: []Decision{}, Verdicts: []Verdict{}}
		b.byID[f.ID], b.findings = f, append(b.findings, f)
	case e.Refusal != nil:
		b.refusals = append(b.refusals, *e.Refusal)
	case e.Imported != "":
		b.imported[e.Imported] = true
	case e.Torn != "":
		b.torn++
	}
	if f != nil {
		f.Open = f.Fixed == "" && (f.Decision == nil || *f.Decision == Undecided)
	}
	return nil
}

// Capture returns a finding's.
func (b *Book) Capture(f *Finding) *Capture { return b.captures[f.CaptureID] }

// Find returns the finding whose id starts so, or whose mutant's does.
func (b *Book) Find(id string) (*Finding, error) {
	prefix := strings.ToLower(id)
	all, _ := b.Consolidated()
	found := slices.DeleteFunc(all, func(f *Finding) bool {
		return id == "" || !strings.HasPrefix(f.ID, prefix) && !strings.HasPrefix(f.Mutant, prefix)
	})
	if len(found) == 0 {
		return nil, usage.Errorf("no finding has the id %q", id).WithHint("`naysay review list` gives the ids")
	}
	if len(found) > 1 {
		return nil, usage.Errorf("%d findings have an id that starts with %q", len(found), id).WithHint("give more of it")
	}
	return found[0], nil
}
