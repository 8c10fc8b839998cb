// Package review tracks findings, such as uncaught mutants, from their import to a person's decision. A
// language model may give a verdict on a finding, but its reply takes effect only if it passes the rules
// here, and no verdict accepts a finding: only a person does.
//
// Every event is appended as an entry to a [Ledger]. Applying the entries in order gives the [State].
package review

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A Severity is one of severities.
type Severity string

const (
	info     Severity = "info"
	low      Severity = "low"
	medium   Severity = "medium"
	high     Severity = "high"
	critical Severity = "critical"
)

var severities = []Severity{info, low, medium, high, critical}

// rank is -1 for an unknown severity.
func (s Severity) rank() int { return slices.Index(severities, s) }

func (s Severity) atMost(ceiling Severity) Severity {
	if s.rank() > ceiling.rank() {
		return ceiling
	}
	return s
}

// A Grade says how good a finding's evidence is.
type Grade string

const (
	thin     Grade = "thin"
	moderate Grade = "moderate"
	strong   Grade = "strong"
)

// ceilings gives, for each grade of evidence, the highest severity that a finding may have when imported
// (hold), and the highest to which a model may raise it (raise).
var ceilings = map[Grade]struct{ hold, raise Severity }{
	thin: {medium, medium}, moderate: {critical, high}, strong: {critical, critical},
}

// grade rates evidence: thin without a captured body, strong if the request that produced the body is on
// record too, and otherwise moderate.
func grade(request bool, body string) Grade {
	switch {
	case blank(body):
		return thin
	case request:
		return strong
	}
	return moderate
}

// A Status is the effect of verdicts and grouping on a finding. There is no status "accepted": that takes
// a person's Decision.
type Status string

// The statuses. A finding starts as Governed. A model's verdict can make it Rejected or NeedsReview. An
// Absorbed finding is represented by another in its Group.
const (
	Governed    Status = "governed"
	Rejected    Status = "rejected"
	NeedsReview Status = "needs_review"
	Absorbed    Status = "absorbed"
)

// A Capture is the evidence for a finding: what a tool observed. Its id is the digest of its other fields.
type Capture struct {
	ID  string `json:"capture_id"`
	Run string `json:"run_id,omitempty"`
	// For an HTTP request, Action is "tool -> URL" and Status is the response's status code. For a finding
	// in code, Action names the tool and Status is 0.
	Action string `json:"action_id"`
	Status int    `json:"status"`
	Body   string `json:"body"`
}

func newCapture(run, action string, status int, body string) *Capture {
	body = strings.ToValidUTF8(body, "\ufffd")
	return &Capture{digest(map[string]any{"run_id": run, "action_id": action, "status": status, "body": body}), run, action, status, body}
}

// A Claim is a finding as it was imported.
type Claim struct {
	ID        string   `json:"finding_id"`
	CaptureID string   `json:"capture_id"`
	Kind      string   `json:"kind"`
	Title     string   `json:"title"`
	Quote     string   `json:"quote"`
	Original  Severity `json:"original_severity"`
	// Severity is Original, lowered to the ceiling for the grade of evidence.
	Severity Severity `json:"severity"`
	Grade    Grade    `json:"evidence_grade"`
	// Tool names what reported the finding. For forge it includes the verifier's command, and for prove
	// the theorem.
	Tool string `json:"tool,omitempty"`
	// A finding is located in a File (relative to the project's root), or on a Host, or nowhere.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitzero"`
	Col  int    `json:"col,omitzero"`
	Host string `json:"host,omitempty"`
	// Mutant is the id of the uncaught mutant, if the finding is about one.
	Mutant string `json:"mutant,omitempty"`
	// Operator is that mutant's operator.
	Operator string `json:"operator,omitempty"`
}

// Place returns the finding's location: file:line:col, a file, a host or "".
func (c Claim) Place() string {
	if c.Line > 0 {
		return fmt.Sprintf("%s:%d:%d", c.File, c.Line, c.Col)
	}
	return c.File + c.Host
}

// A Finding is a Claim with its current status, verdicts and decisions.
type Finding struct {
	Claim
	// Open is set while the finding awaits a person's decision or, as a confirmed test gap, a sweep that sees it caught.
	// A model's verdict never closes it.
	Open            bool   `json:"open"`
	CeilingEnforced bool   `json:"ceiling_enforced"`
	Status          Status `json:"status"`
	FalsePositive   bool   `json:"false_positive"`
	// Decision and Class are those of the last of Decisions.
	Decision  *Choice    `json:"decision"`
	Class     Class      `json:"class,omitempty"`
	Decisions []Decision `json:"decisions"`
	// Verdicts has those that were applied.
	Verdicts []Verdict `json:"verdicts"`
	// Fixed says how a later run of the same tool showed the finding to be resolved.
	Fixed            string   `json:"fixed,omitempty"`
	AffectedHosts    []string `json:"affected_hosts,omitempty"`
	ConsolidatedInto string   `json:"consolidated_into,omitempty"`
}

// isSpace matches Python's str.isspace, which the published ledger format uses.
func isSpace(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f }

func trimmed(text string) string { return strings.TrimFunc(text, isSpace) }

func blank(text string) bool { return trimmed(text) == "" }

// NeedsDecision reports whether the finding waits for a person, and not for a test.
func (f *Finding) NeedsDecision() bool { return f.Open && f.Class != TestGap }
