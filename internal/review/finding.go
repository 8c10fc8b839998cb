// Package review takes findings to a person's decision. A model may give a
// verdict on one, but only the rules here change it, and none of them accepts it.
//
// All that happens is an entry in a [Ledger], and a [Book] is what the entries add up to.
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

// ceilings has the severity that a finding of each grade may hold, and that to which it may be raised.
var ceilings = map[Grade]struct{ hold, raise Severity }{
	thin: {medium, medium}, moderate: {critical, high}, strong: {critical, critical},
}

// grade needs no rule for a long quote: there is no quote without a body.
func grade(request bool, body string) Grade {
	switch {
	case blank(body):
		return thin
	case request:
		return strong
	}
	return moderate
}

// A Status says what the rules have made of a finding. None of them is "accepted".
type Status string

// The statuses.
const (
	Governed    Status = "governed"
	Rejected    Status = "rejected"
	NeedsReview Status = "needs_review"
	Absorbed    Status = "absorbed"
)

// A Capture is what was observed. Its id is the digest of the rest.
type Capture struct {
	ID  string `json:"capture_id"`
	Run string `json:"run_id,omitempty"`
	// Action is "tool -> URL" if a host was asked, and Status the answer's. Both may be of other kinds for code.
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
	// Severity is Original, or less if the grade cannot hold that.
	Severity Severity `json:"severity"`
	Grade    Grade    `json:"evidence_grade"`
	// Tool is what reported it: for forge with the command, and for prove with the theorem.
	Tool string `json:"tool,omitempty"`
	// It is in a File, whose path starts at the project's root, or on a Host, or neither.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitzero"`
	Col  int    `json:"col,omitzero"`
	Host string `json:"host,omitempty"`
	// Mutant is the id of the uncaught mutant that it is about.
	Mutant string `json:"mutant,omitempty"`
	// Operator is the mutant's.
	Operator string `json:"operator,omitempty"`
}

// Place returns where it is, as far as that is known.
func (c Claim) Place() string {
	if c.Line > 0 {
		return fmt.Sprintf("%s:%d:%d", c.File, c.Line, c.Col)
	}
	return c.File + c.Host
}

// A Finding is a claim, and what has become of it.
type Finding struct {
	Claim
	// Open is set while it waits for a person. No model's verdict changes that.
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
	// Fixed says how a later run of its tool disposed of it.
	Fixed            string   `json:"fixed,omitempty"`
	AffectedHosts    []string `json:"affected_hosts,omitempty"`
	ConsolidatedInto string   `json:"consolidated_into,omitempty"`
}

// isSpace is Python's, as the published rules have it.
func isSpace(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f }

func trimmed(text string) string { return strings.TrimFunc(text, isSpace) }

func blank(text string) bool { return trimmed(text) == "" }
