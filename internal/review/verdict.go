package review

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/naysay/naysay/internal/files/strictjson"
)

// The verdicts that a verifier may give.
const accept, reject, needsReview, adjustSeverity = "accept", "reject", "needs_review", "adjust_severity"

var verdicts = []string{accept, reject, needsReview, adjustSeverity}

// A Verdict is a verifier's reply that has passed the rules.
type Verdict struct {
	FindingID string   `json:"finding_id"`
	Verdict   string   `json:"verdict"`
	Reason    string   `json:"reason"`
	Before    Severity `json:"before"`
	After     Severity `json:"after"`
	// Raised is set if the verdict raised the severity. Quote is the evidence for that.
	Raised bool   `json:"raised_against_proof,omitzero"`
	Quote  string `json:"quote,omitempty"`
	// By names the model.
	By string `json:"by"`
}

const maxReplyBytes, shortestQuote = 4096, 16

// packet returns all that a verifier is shown. The severity is the current one, against which a raise is judged.
func (s *State) packet(f *Finding) []byte {
	type object = map[string]any
	c := s.Capture(f)
	text, _ := json.Marshal(object{
		"finding": object{"finding_id": f.ID, "kind": f.Kind, "title": f.Title, "severity": f.Severity, "quote": f.Quote},
		"capture": object{"capture_id": c.ID, "status": c.Status, "body": c.Body},
		"verdict_schema": object{
			"verdict":  "required: accept if the capture bears the finding out, reject if it shows that the finding is false, needs_review if it does not settle that, or adjust_severity",
			"reason":   "required: why, in a sentence or two. Reply with one JSON object that has these keys and no other",
			"severity": "only for adjust_severity: info, low, medium, high or critical",
			"quote":    fmt.Sprintf("only to raise the severity: %d characters or more of the capture's body, copied exactly", shortestQuote),
		},
	}, json.Deterministic(true)) // strings and numbers can always be written
	return append(text, '\n')
}

// A reply is what a verifier says. Nothing in it has been checked.
type reply struct {
	Verdict  string   `json:"verdict"`
	Reason   string   `json:"reason"`
	Quote    string   `json:"quote"`
	Severity Severity `json:"severity"`
}

// The rules by which a reply is refused. The first two mean that the model gave no usable answer.
const (
	providerError = "provider-error"
	unusableReply = "unusable-reply"
	notOpen       = "not-open"
	unprovenRaise = "unproven-raise"
	aboveCeiling  = "above-ceiling"
)

func refusal(rule, format string, args ...any) *Refusal {
	return &Refusal{Rule: rule, Reason: fmt.Sprintf("%.700s", fmt.Sprintf(format, args...))}
}

func parseReply(text []byte) (r reply, refused *Refusal) {
	if len(text) > maxReplyBytes {
		return r, refusal(unusableReply, "the reply has %d bytes, and the limit is %d", len(text), maxReplyBytes)
	}
	if jsontext.Value(text).Kind() != '{' {
		return r, refusal(unusableReply, "the reply is not a JSON object: %.80q", text)
	}
	if err := json.Unmarshal(text, &r, json.RejectUnknownMembers(true)); err != nil {
		what, _ := strictjson.Describe(err)
		return r, refusal(unusableReply, "the reply does not fit the schema: %s", what)
	}
	switch {
	case !slices.Contains(verdicts, r.Verdict):
		return r, refusal(unusableReply, "the verdict %.80q is none of %s", r.Verdict, strings.Join(verdicts, ", "))
	case blank(r.Reason):
		return r, refusal(unusableReply, "the reply gives no reason")
	case r.Verdict == adjustSeverity && r.Severity.rank() < 0:
		return r, refusal(unusableReply, "adjust_severity needs a severity, and %.80q is none", r.Severity)
	}
	return r, nil
}

// takesVerdicts reports whether a model may still judge a finding. It may not after a verdict of reject or
// needs_review, a person's decision, or a run that resolved the finding.
func (f *Finding) takesVerdicts() bool {
	return f.Status == Governed && f.Decision == nil && f.Fixed == ""
}

// judge checks a reply against the rules, and returns either a verdict or a refusal. shown is the severity
// that the verifier saw.
func (s *State) judge(f *Finding, shown Severity, r reply) (*Verdict, *Refusal) {
	if !f.takesVerdicts() || f.Severity != shown {
		return nil, refusal(notOpen, "the finding was decided or changed before this reply came")
	}
	v := &Verdict{FindingID: f.ID, Verdict: r.Verdict, Reason: r.Reason, Before: f.Severity, After: f.Severity}
	switch r.Verdict {
	case needsReview:
		v.After = f.Severity.atMost(medium)
	case adjustSeverity:
		v.After = r.Severity
	}
	switch ceiling := ceilings[f.Grade].raise; {
	case v.After.rank() <= v.Before.rank():
		return v, nil
	case utf8.RuneCountInString(trimmed(r.Quote)) < shortestQuote:
		return nil, refusal(unprovenRaise, "a raise needs a quote of %d characters or more", shortestQuote)
	case !strings.Contains(s.Capture(f).Body, r.Quote):
		return nil, refusal(unprovenRaise, "the quote for the raise does not occur verbatim in the finding's own capture")
	case v.After.rank() > ceiling.rank():
		return nil, refusal(aboveCeiling, "the evidence is %s, which caps a raise at %s", f.Grade, ceiling)
	}
	v.Raised, v.Quote = true, r.Quote
	return v, nil
}

// record judges a reply, and adds the verdict or refusal to the ledger. If refused is already set, there
// was no usable reply, and that refusal is added.
func (tx *transaction) record(id, by string, shown Severity, r reply, refused *Refusal) (v *Verdict, _ *Refusal) {
	if refused == nil {
		v, refused = tx.judge(tx.byID[id], shown, r)
	}
	if refused != nil {
		refused.FindingID, refused.By = id, by
	} else {
		v.By = by
	}
	tx.add(entry{Verdict: v, Refusal: refused})
	return v, refused
}
