package review

import (
	"errors"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/usage"
)

// An entry is one line of a ledger. Exactly one of its fields is set. It records an outcome that is never
// checked against the rules again, so that a change of rules cannot rewrite history.
type entry struct {
	Format   string    `json:"format,omitempty"`
	Capture  *Capture  `json:"capture,omitempty"`
	Finding  *Claim    `json:"finding,omitempty"`
	Refusal  *Refusal  `json:"refusal,omitempty"`
	Verdict  *Verdict  `json:"verdict,omitempty"`
	Decision *Decision `json:"decision,omitempty"`
	Fix      *fix      `json:"fix,omitempty"`
	// Imported is the SHA-256 of an imported file. It follows that file's entries.
	Imported string `json:"imported,omitempty"`
	// Torn preserves the partial line that an interrupted write left behind.
	Torn string `json:"torn,omitempty"`
}

// A Refusal records why a finding was not imported, or why a model's reply was not applied.
type Refusal struct {
	FindingID string `json:"finding_id"`
	// Rule is the stable name of the rule that was broken.
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
	// Title is set for a finding that was not imported. By is set for a reply, and names the model.
	Title string `json:"title,omitempty"`
	By    string `json:"by,omitempty"`
}

// Error implements error.
func (r *Refusal) Error() string { return r.Rule + ": " + r.Reason }

// A fix records that a later run showed a finding to be resolved, and how. If How is empty, the finding
// has come back.
type fix struct {
	FindingID string `json:"finding_id"`
	How       string `json:"how"`
}

// A State is the current state of a review: the result of applying a ledger's entries in order.
type State struct {
	captures map[string]*Capture
	byID     map[string]*Finding
	// findings are in the order of import. They are not grouped; see Consolidated.
	findings []*Finding
	refusals []Refusal
	imported map[string]bool
	entries  []entry
	torn     int
}

func newState() *State {
	return &State{captures: map[string]*Capture{}, byID: map[string]*Finding{}, imported: map[string]bool{}, refusals: []Refusal{}}
}

var errDangling = errors.New("it is about a capture or a finding that no earlier entry has, or repeats a finding")

// findingID returns the id of the finding that an entry changes. ok is false if it changes none.
func (e entry) findingID() (id string, ok bool) {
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

func (s *State) apply(e entry) error {
	id, changes := e.findingID()
	f := s.byID[id]
	if changes && f == nil || e.Finding != nil && (s.captures[e.Finding.CaptureID] == nil || s.byID[e.Finding.ID] != nil) {
		return errDangling
	}
	if e.Decision != nil && (blank(e.Decision.Actor) || blank(e.Decision.Reason)) {
		return errors.New("it is a decision with no actor, or no reason")
	}
	switch s.entries = append(s.entries, e); {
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
		s.captures[e.Capture.ID] = e.Capture
	case e.Finding != nil:
		f = &Finding{Claim: *e.Finding, CeilingEnforced: e.Finding.Severity != e.Finding.Original, Status: Governed, Decisions: []Decision{}, Verdicts: []Verdict{}}
		s.byID[f.ID], s.findings = f, append(s.findings, f)
	case e.Refusal != nil:
		s.refusals = append(s.refusals, *e.Refusal)
	case e.Imported != "":
		s.imported[e.Imported] = true
	case e.Torn != "":
		s.torn++
	}
	if f != nil {
		f.Open = f.Fixed == "" && (f.Decision == nil || *f.Decision == Undecided || f.Class == TestGap)
	}
	return nil
}

// Capture returns the evidence for a finding.
func (s *State) Capture(f *Finding) *Capture { return s.captures[f.CaptureID] }

// Find returns the finding whose id, or whose mutant's id, has the given prefix.
func (s *State) Find(id string) (*Finding, error) {
	prefix := strings.ToLower(id)
	all, _ := s.Consolidated()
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
