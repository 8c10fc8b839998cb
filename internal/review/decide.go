package review

import (
	"cmp"
	"strings"

	"github.com/naysay/naysay/internal/usage"
)

// A Choice is a person's decision on a finding.
type Choice string

// The choices.
const (
	Accepted  Choice = "accepted"
	Dismissed Choice = "rejected"
	Undecided Choice = "needs_review"
)

// A Class says why a mutant is not caught.
type Class string

// The classes.
const (
	TestGap    Class = "test_gap"
	Equivalent Class = "equivalent"
	DeadCode   Class = "dead_code"
)

// A Decision is a person's ruling on a finding. It is stored alongside the models' verdicts, and does not
// alter them.
type Decision struct {
	FindingID string `json:"finding_id"`
	Decision  Choice `json:"decision"`
	Class     Class  `json:"class,omitempty"`
	Actor     string `json:"actor"`
	Reason    string `json:"reason"`
}

// Words lists what a user may give as a decision: a Choice, or a Class, which implies a Choice.
var Words = []string{string(Accepted), string(Dismissed), string(Undecided), string(TestGap), string(Equivalent), string(DeadCode)}

var meanings = map[string]Decision{
	"accepted": {Decision: Accepted}, "accept": {Decision: Accepted}, "rejected": {Decision: Dismissed}, "reject": {Decision: Dismissed}, "needs_review": {Decision: Undecided},
	"test_gap": {Decision: Accepted, Class: TestGap}, "equivalent": {Decision: Dismissed, Class: Equivalent}, "dead_code": {Decision: Dismissed, Class: DeadCode},
}

// Decide records a person's decision, given as one of [Words]. Nothing else accepts a finding.
func (l *Ledger) Decide(f *Finding, word, actor, reason string) (*Decision, error) {
	d, known := meanings[strings.ReplaceAll(strings.ToLower(word), "-", "_")]
	switch {
	case !known:
		return nil, usage.Errorf("unknown decision %q", word).Suggest(word, Words)
	case d.Class != "" && f.Mutant == "":
		return nil, usage.Errorf("only an uncaught mutant can be classed as %s", d.Class).WithHint("say accepted, rejected or needs_review")
	case blank(actor):
		return nil, usage.Errorf("a decision needs the name of who makes it").WithHint("give --actor")
	case blank(reason):
		return nil, usage.Errorf("a decision needs a reason").WithHint("give --reason")
	case f.Mutant != "" && d.Decision == Accepted:
		d.Class = cmp.Or(d.Class, TestGap)
	}
	d.FindingID, d.Actor, d.Reason = f.ID, trimmed(actor), trimmed(reason)
	return &d, l.update(func(p *transaction) { p.add(entry{Decision: &d}) })
}
