package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/plural"
	"github.com/naysay/naysay/internal/review"
)

func shortID(id string) string { return fmt.Sprintf("%.12s", id) }

// severityChange shows a finding's severity, as "old → new" if it has changed.
func severityChange(f *review.Finding) string {
	if f.Severity != f.Original {
		return fmt.Sprintf("%s → %s", f.Original, f.Severity)
	}
	return string(f.Severity)
}

func statusText(f *review.Finding) string {
	var words []string
	if f.Status != review.Governed && f.Status != review.Absorbed {
		words = append(words, map[review.Status]string{review.Rejected: "a model rejected it", review.NeedsReview: "a model passed it on"}[f.Status])
	}
	if f.ConsolidatedInto != "" {
		words = append(words, "absorbed by "+shortID(f.ConsolidatedInto))
	}
	if f.AffectedHosts != nil {
		words = append(words, "on "+strings.Join(f.AffectedHosts, ", "))
	}
	if f.Decision != nil {
		d := f.Decisions[len(f.Decisions)-1]
		words = append(words, cmp.Or(string(d.Class), string(d.Decision))+", says "+d.Actor)
	}
	if f.Fixed != "" {
		words = append(words, "now "+f.Fixed)
	}
	return strings.Join(words, "; ")
}

const forAPerson, forATest, closedFindings = "Waiting for a person", "Waiting for a test", "Closed"

func headingOf(f *review.Finding) string {
	switch {
	case f.NeedsDecision():
		return forAPerson
	case f.Open:
		return forATest
	}
	return closedFindings
}

// Findings lists them all, the open ones first.
func (t *Terminal) Findings(r *review.Result) {
	for _, heading := range []string{forAPerson, forATest, closedFindings} {
		part := slices.DeleteFunc(slices.Clone(r.Findings), func(f *review.Finding) bool { return headingOf(f) != heading })
		if len(part) == 0 {
			continue
		}
		t.line("%s", t.paint(bold, heading))
		for _, f := range part {
			t.line("  %s  %-17s %-8s  %s", t.paint(faint, shortID(f.ID)), severityChange(f), string(f.Grade), brief(f.Title, codeWidth))
			if more := strings.TrimSpace(f.Place() + "  " + statusText(f)); more != "" {
				t.line("  %12s  %s", "", t.paint(faint, more))
			}
		}
		t.line("")
	}
	t.ReviewSums(r)
}

// ReviewSums prints what a review command did, and the ledger's totals.
func (t *Terminal) ReviewSums(r *review.Result) {
	titles := map[string]string{}
	counts := map[string]int{}
	for _, f := range r.Findings {
		titles[f.ID] = brief(f.Title, 60)
		counts[headingOf(f)]++
	}
	waiting := fmt.Sprintf("%d wait for a person", counts[forAPerson])
	if counts[forATest] > 0 {
		waiting += fmt.Sprintf(" and %d for a test", counts[forATest])
	}
	for _, done := range r.Imported {
		sums := fmt.Sprintf("%s: %d added, %d known, %d refused", done.File, done.Added, done.Known, len(done.Refused))
		for i, n := range []int{done.Fixed, done.Reopened, done.Merged} {
			if n > 0 {
				sums += fmt.Sprintf(", %d %s", n, []string{"closed", "open again", "verdicts and decisions"}[i])
			}
		}
		t.rows("imported", sums)
		if done.Unread > 0 && done.Added > 0 {
			t.rows("", fmt.Sprintf("for %d of them the source was not found as the tool saw it, so their evidence is weaker", done.Unread))
		}
		for _, refusal := range done.Refused {
			t.rows("refused", fmt.Sprintf("%q: %s", cmp.Or(refusal.Title, titles[refusal.FindingID]), refusal.Reason))
		}
		for _, id := range done.Conflicts {
			t.rows("conflict", fmt.Sprintf("%s  %s: the ledgers decide it differently, so it is open again", shortID(id), titles[id]))
		}
	}
	if round := r.Round; round != nil {
		for _, v := range round.Applied {
			t.rows("applied", fmt.Sprintf("%s  %s: %s", shortID(v.FindingID), titles[v.FindingID], verdictText(v)))
		}
		for _, refusal := range round.Refused {
			t.rows("refused", fmt.Sprintf("%s  %s: %s", shortID(refusal.FindingID), titles[refusal.FindingID], brief(refusal.Reason, 300)))
		}
		t.rows("model", fmt.Sprintf("%s: %d due, %s, %d applied, %d refused", round.By, round.Due, plural.Count(round.Calls, "call"), len(round.Applied), len(round.Refused)))
	}
	if r.Ledger != nil {
		t.rows("findings", fmt.Sprintf("%d, of which %s; %s and %s in %s", len(r.Findings), waiting, plural.Count(len(r.Groups), "group"), plural.Count(len(r.Refusals), "refusal"), r.Ledger.Path))
	}
}

func verdictText(v review.Verdict) string {
	text := v.Verdict
	if v.Before != v.After {
		text += fmt.Sprintf(", %s → %s", v.Before, v.After)
	}
	return text + ": " + brief(v.Reason, 400)
}

// Finding prints a result's only finding, with its capture and its history.
func (t *Terminal) Finding(r *review.Result) {
	f := r.Findings[0]
	t.line("%s", t.paint(bold, f.Title))
	t.rows("id", f.ID)
	t.rows("about", strings.TrimSpace(f.Kind+"  "+cmp.Or(f.Place(), r.Capture.Action)))
	evidence := fmt.Sprintf("%s, on %s evidence", severityChange(f), f.Grade)
	if f.CeilingEnforced {
		evidence += ", which caps it there"
	}
	t.rows("severity", evidence)
	if f.Mutant == "" && f.Quote != "" {
		t.rows("quote", brief(f.Quote, 400))
	}
	t.diff("  | ", r.Capture.Body)
	for _, v := range f.Verdicts {
		t.rows("verdict", v.By+": "+verdictText(v))
	}
	for _, refusal := range r.Refusals {
		t.rows("refused", strings.TrimPrefix(refusal.By+": ", ": ")+brief(refusal.Reason, 300))
	}
	for _, d := range f.Decisions {
		t.rows("decision", decisionText(d))
	}
	if text := statusText(f); text != "" {
		t.rows("status", text)
	}
}

func decisionText(d review.Decision) string {
	return fmt.Sprintf("%s: %s: %s", d.Actor, strings.TrimSuffix(string(d.Decision)+" as "+string(d.Class), " as "), d.Reason)
}

// Decision prints the decision that was just made, and its exclusion, if any.
func (t *Terminal) Decision(r *review.Result) {
	f := r.Findings[0]
	t.rows("decided", shortID(f.ID)+"  "+decisionText(f.Decisions[len(f.Decisions)-1]))
	if f.Class == review.TestGap && f.Open {
		t.rows("", "it stays open until you import a sweep that sees it caught; `naysay fix "+f.Mutant+"` may write the test")
	}
	if r.Exclusion != "" {
		t.line("\n%s\n", map[bool]string{true: "naysay.toml now takes it out of the score:", false: "To take it out of the score, add this to naysay.toml:"}[r.Excluded])
		for line := range strings.Lines(r.Exclusion) {
			t.line("%s", strings.TrimSuffix(line, "\n"))
		}
	}
}
