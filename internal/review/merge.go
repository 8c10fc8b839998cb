package review

import (
	"slices"

	"github.com/naysay/naysay/internal/mutant"
)

// Merge adds the entries that only another branch's ledger has. Its findings and verdicts are checked
// against the rules again, given this ledger's state.
func (l *Ledger) Merge(name string, text []byte) (Imported, error) {
	done, other := Imported{File: name, Refused: []Refusal{}}, chain{State: newState(), name: name}
	if _, err := other.read(text); err != nil {
		return done, err
	}
	if len(other.entries) == 0 {
		return done, mutant.Invalidf(mutant.NoEvidence, "%s has no entries", name).
			WithHint("save the other branch's ledger with `git show MERGE_HEAD:.naysay/review.jsonl`")
	}
	err := l.update(func(tx *transaction) { tx.merge(other.entries, &done) })
	return done, err
}

func (tx *transaction) merge(theirs []entry, done *Imported) {
	// onlyOurs counts how often each fix and decision occurs in our ledger without a match in theirs. It
	// is a count because a person may make the same decision twice.
	captures, onlyOurs, contested := map[string]*Capture{}, map[any]int{}, map[string]Decision{}
	for _, e := range tx.entries {
		if e.Fix != nil {
			onlyOurs[*e.Fix]++
		} else if e.Decision != nil {
			onlyOurs[*e.Decision]++
		}
	}
	for _, e := range theirs {
		id, changes := e.findingID()
		switch f := tx.byID[id]; {
		case changes && f == nil: // its finding was refused
		case e.Verdict != nil:
			tx.mergeVerdict(f, *e.Verdict, done)
		case e.Decision != nil:
			if onlyOurs[*e.Decision]--; onlyOurs[*e.Decision] >= 0 {
				continue
			}
			if _, noted := contested[f.ID]; !noted && f.Decision != nil {
				contested[f.ID] = f.Decisions[len(f.Decisions)-1]
			}
			tx.add(entry{Decision: e.Decision})
			done.Merged++
		case e.Fix != nil:
			if onlyOurs[*e.Fix]--; onlyOurs[*e.Fix] < 0 {
				tx.addFix(*e.Fix, done)
			}
		case e.Capture != nil:
			captures[e.Capture.ID] = newCapture(e.Capture.Run, e.Capture.Action, e.Capture.Status, e.Capture.Body)
		case e.Finding != nil:
			c := candidate{Claim: *e.Finding, capture: captures[e.Finding.CaptureID], request: e.Finding.Grade == strong, noEvidence: e.Finding.Grade == thin && e.Finding.Quote == ""}
			if claim, refused := c.validate(); refused == nil {
				tx.addFinding(claim, c.capture, done)
			} else {
				refused.FindingID, done.Refused = c.ID, append(done.Refused, *refused)
				tx.addRefusal(refused)
			}
		case e.Refusal != nil:
			tx.addRefusal(e.Refusal)
		case e.Imported != "" && !tx.imported[e.Imported]:
			tx.add(entry{Imported: e.Imported})
		}
	}
	// contested holds our last decision on each finding to which they added one. If their ledger lacks
	// that decision and theirs differs, the finding is reopened.
	for _, f := range tx.findings {
		if ours := contested[f.ID]; onlyOurs[ours] > 0 && (ours.Decision != *f.Decision || ours.Class != f.Class) {
			tx.add(entry{Decision: &Decision{FindingID: f.ID, Decision: Undecided, Actor: "naysay review merge", Reason: "the two ledgers decide it differently"}})
			done.Conflicts = append(done.Conflicts, f.ID)
		}
	}
}

func (tx *transaction) mergeVerdict(f *Finding, v Verdict, done *Imported) {
	if slices.Contains(f.Verdicts, v) {
		return
	}
	again, refused := tx.judge(f, v.Before, reply{v.Verdict, v.Reason, v.Quote, v.After})
	if refused != nil {
		if refused.FindingID, refused.By = f.ID, v.By; tx.addRefusal(refused) {
			done.Refused = append(done.Refused, *refused)
		}
		return
	}
	again.By = v.By
	tx.add(entry{Verdict: again})
	done.Merged++
}
