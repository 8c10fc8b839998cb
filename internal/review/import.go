package review

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/redact"
	"github.com/naysay/naysay/internal/usage"
)

// The kinds of finding that naysay's own results give.
const uncaughtMutant, forgery, counterexample = "uncaught_mutant", "forgery", "counterexample"

// gone is the resolution of a finding that its tool looked for again and did not find.
const gone = "gone"

// A candidate is a finding that has not been checked. Its severity is in Original.
type candidate struct {
	Claim
	// capture is nil if the finding refers to no valid capture in its file.
	capture *Capture
	// request is set if the request that produced the capture is on record, so that it could be repeated.
	request bool
	// noEvidence is set if the tool gave no evidence at all. The finding then needs no quote.
	noEvidence bool
}

// A Batch holds the candidate findings of one file.
type Batch struct {
	name, sha256 string
	candidates   []candidate
	// resolution says how this run shows a known finding, which it does not report, to be resolved. It
	// returns "" if the run does not show that.
	resolution func(f *Finding, c *Capture) string
	// dependsOnSource is set if the findings' ids depend on the project's source, so that importing the
	// same file after an edit could give new ids.
	dependsOnSource bool
	// external is set if another tool wrote the file, so that nothing has redacted it yet.
	external bool
	// unread counts the findings whose source file is missing, or differs from the one measured.
	unread int
	alike  map[string]int
}

// uniqueID returns an id for some fields. Findings with equal fields are told apart by their order.
func (b *Batch) uniqueID(fields map[string]any) string {
	alike := digest(fields)
	b.alike[alike]++
	return digest(map[string]any{"alike": alike, "nth": b.alike[alike]})
}

// Sources looks up a path named in a report. It returns the path relative to the project's root, and the
// content if the file belongs to the project.
type Sources func(path string) (fromRoot string, content []byte)

// A file is a report that is being imported.
type file struct {
	name    string
	text    []byte
	sources Sources
}

func (f file) decode(into any) error {
	if err := config.DecodeJSON(f.name, f.text, into); err != nil {
		return err.WithHint("give the file as its tool wrote it")
	}
	return nil
}

// ReadBatch reads a result of sweep, forge or prove, SARIF, or captures and findings. Messages call it name.
func ReadBatch(name string, text []byte, sources Sources) (*Batch, error) {
	b, f := &Batch{name: name, sha256: fmt.Sprintf("%x", sha256.Sum256(text)), alike: map[string]int{}}, file{name, text, sources}
	if bytes.HasPrefix(text, []byte(`{"format":"naysay.ledger/`)) {
		return nil, usage.Errorf("%s is a ledger, and an import brings no verdicts or decisions", name).WithHint("`naysay review merge` joins two ledgers")
	}
	var head struct {
		Format   string          `json:"format"`
		Valid    bool            `json:"valid"`
		Invalid  *mutant.Invalid `json:"invalid"`
		Runs     jsontext.Value  `json:"runs"`
		Captures jsontext.Value  `json:"captures"`
	}
	if err := f.decode(&head); err != nil {
		return nil, err
	}
	read := map[string]func(*Batch) error{mutant.Format("sweep"): f.sweep, mutant.Format("forge"): f.forge, mutant.Format("prove"): f.proof}[head.Format]
	switch {
	case read != nil && !head.Valid:
		return nil, mutant.Invalidf(mutant.NoEvidence, "%s records a run that was not valid (%v), so it shows nothing", name, head.Invalid).
			WithHint("fix what made that run invalid, and run it again")
	case read != nil:
	case head.Format != "":
		return nil, usage.Errorf("%s has the format %.80q, from which this naysay reads no findings", name, head.Format).WithHint("give the --json of sweep, forge or prove")
	case head.Runs != nil:
		read, b.external = f.sarif, true
	case head.Captures != nil:
		read, b.external = f.captures, true
	default:
		return nil, usage.Errorf(`%s is not a naysay result, and has neither SARIF's "runs" nor "captures"`, name).
			WithHint("give the --json of sweep, forge or prove, or a tool's SARIF")
	}
	return b, read(b)
}

// The rules by which a finding is refused.
const noCapture, unquoted, malformed = "no-capture", "quote-not-in-capture", "malformed-finding"

// validate checks a candidate, and grades its evidence. It may lower the severity, but never raises it.
func (c candidate) validate() (*Claim, *Refusal) {
	switch {
	case c.capture == nil:
		return nil, refusal(noCapture, "it names no capture that is in the file and has a body, an action, and a status from 100 to 599")
	case !c.noEvidence && (blank(c.Quote) || !strings.Contains(c.capture.Body, c.Quote)):
		return nil, refusal(unquoted, "its quote %.200q does not occur verbatim in its own capture", redact.Text(c.Quote))
	case blank(c.Kind) || blank(c.Title):
		return nil, refusal(malformed, "it has no kind, or no title")
	case c.Original.rank() < 0:
		return nil, refusal(malformed, "its severity %.80q is none of %v", c.Original, severities)
	}
	claim := c.Claim
	claim.CaptureID, claim.Grade = c.capture.ID, grade(c.request, c.capture.Body)
	claim.Severity = c.Original.atMost(ceilings[claim.Grade].hold)
	return &claim, nil
}

// redactFinding takes the secrets out of a validated claim, and returns a copy of its capture without
// them. The claim keeps its id, so a later import knows the finding whatever is secret then.
func redactFinding(claim *Claim, c *Capture) *Capture {
	clean := newCapture(c.Run, redact.Text(c.Action), c.Status, redact.Text(c.Body))
	claim.CaptureID, claim.Title, claim.Quote = clean.ID, redact.Text(claim.Title), redact.Text(claim.Quote)
	if clean.Body != c.Body && !strings.Contains(clean.Body, claim.Quote) {
		claim.Quote = redact.Mark // it quoted only a part of a secret
	}
	return clean
}

// Imported sums up the import of one file.
type Imported struct {
	File  string `json:"file"`
	Added int    `json:"added"`
	Known int    `json:"known"`
	// Unread counts the findings whose source file is missing or has changed, which weakens their
	// evidence.
	Unread int `json:"unread"`
	// Fixed and Reopened count the known findings that are now gone, or back.
	Fixed    int `json:"fixed"`
	Reopened int `json:"reopened"`
	// Merged counts the verdicts and decisions that were taken from another ledger.
	Merged int `json:"merged"`
	// Conflicts has the findings that the two ledgers decide differently. They are open again.
	Conflicts []string  `json:"conflicts,omitempty"`
	Refused   []Refusal `json:"refused"`
}

// Import adds what is new in a batch. A finding that is known stays as it is, with its verdicts.
func (l *Ledger) Import(b *Batch) (Imported, error) {
	done := Imported{File: b.name, Unread: b.unread, Refused: []Refusal{}}
	err := l.update(func(tx *transaction) {
		// Importing an old file again must not undo what a later file showed.
		before, again, reported := len(tx.entries), tx.imported[b.sha256], map[string]bool{}
		for _, c := range b.candidates {
			claim, refused := c.validate()
			if refused != nil {
				refused.FindingID, refused.Title = c.ID, fmt.Sprintf("%.200s", redact.Text(c.Title))
			} else if b.external {
				c.capture = redactFinding(claim, c.capture)
			}
			// On a repeated import, earlier refusals are reported again. A finding that looks new only
			// because the source has changed since counts as known.
			switch reported[c.ID] = true; {
			case again && (refused == nil || b.dependsOnSource && !slices.Contains(tx.refusals, *refused)):
				done.Known++
			case refused != nil:
				done.Refused = append(done.Refused, *refused)
				tx.addRefusal(refused)
			default:
				tx.addFinding(claim, c.capture, &done)
				tx.addFix(fix{FindingID: c.ID}, &done)
			}
		}
		for _, f := range tx.findings {
			if !again && !reported[f.ID] && f.Fixed == "" && b.resolution != nil {
				tx.addFix(fix{f.ID, b.resolution(f, tx.Capture(f))}, &done)
			}
		}
		if len(tx.entries) > before || b.dependsOnSource && !again {
			tx.add(entry{Imported: b.sha256})
		}
	})
	return done, err
}

func (tx *transaction) addRefusal(r *Refusal) (fresh bool) {
	if fresh = !slices.Contains(tx.refusals, *r); fresh {
		tx.add(entry{Refusal: r})
	}
	return fresh
}

func (tx *transaction) addFinding(claim *Claim, capture *Capture, done *Imported) {
	if tx.byID[claim.ID] != nil {
		done.Known++
		return
	}
	if tx.captures[capture.ID] == nil {
		tx.add(entry{Capture: capture})
	}
	tx.add(entry{Finding: claim})
	done.Added++
}

func (tx *transaction) addFix(x fix, done *Imported) {
	if f := tx.byID[x.FindingID]; f == nil || (f.Fixed == "") == (x.How == "") {
		return
	}
	if tx.add(entry{Fix: &x}); x.How == "" {
		done.Reopened++
	} else {
		done.Fixed++
	}
}
