package review

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/naysay/naysay/internal/mutant"
)

func TestAVerifierGetsOneFindingAndItsCaptureAndNothingElse(t *testing.T) {
	l := ledgerOf(t, seen{"a.example", "first", low, true}, seen{"b.example", "second", high, true})
	must(t, says(l, l.findings[1], adjust(medium, "")))
	var packets []string
	_, err := l.Run(t.Context(), model(func(packet string) (string, error) {
		packets = append(packets, packet)
		return verdict(accept), nil
	}), nil, true, quiet{})
	must(t, err)
	var packet map[string]map[string]any
	must(t, json.Unmarshal([]byte(packets[0]), &packet))
	keys := map[string][]string{}
	for name, part := range packet {
		keys[name] = slices.Sorted(maps.Keys(part))
	}
	if fmt.Sprint(keys) != "map[capture:[body capture_id status] finding:[finding_id kind quote severity title] verdict_schema:[quote reason severity verdict]]" {
		t.Error(keys)
	}
	// It has the severity against which a raise will be judged, and not what a verifier said before.
	if len(packets) != 2 || packet["finding"]["severity"] != "medium" || !strings.Contains(packets[0], "capture number 1") || strings.Contains(packets[0], "number 0") || strings.Contains(packets[0], "because") {
		t.Error(packets)
	}
}

func TestWhatEachVerdictDoes(t *testing.T) {
	for reply, want := range map[string]string{
		verdict(accept):         "high governed false",
		verdict(reject):         "high rejected true",
		verdict(needsReview):    "medium needs_review false",
		adjust(info, ""):        "info governed false",
		adjust(high, ""):        "high governed false",
		adjust(critical, proof): "critical governed false",
		` {"verdict":"accept","reason":"r","severity":"critical","quote":null}` + "\n": "high governed false",
	} {
		l, f := single(t, high, true)
		must(t, says(l, f, reply))
		if got := fmt.Sprint(f.Severity, " ", f.Status, " ", f.FalsePositive); got != want || f.Verdicts[0].Raised != (f.Severity == critical) {
			t.Errorf("%s: got %s, want %s", reply, got, want)
		}
	}
	l, f := single(t, low, true)
	if must(t, says(l, f, verdict(needsReview))); f.Severity != low {
		t.Errorf("needs_review made a low finding %s", f.Severity)
	}
}

func changesNothing(t *testing.T, replies map[string]string) {
	t.Helper()
	for reply, want := range replies {
		l, f := single(t, medium, false)
		before := l.state()
		failsWith(t, says(l, f, reply), want)
		if again := opened(t, filepath.Dir(l.dir)); again.state() != before || len(again.refusals) != 1 || again.refusals[0].FindingID != f.ID {
			t.Errorf("%.100s changed the finding, or left no record: %s", reply, again.state())
		}
	}
}

func TestAnUnknownVerdictChangesNothing(t *testing.T) {
	changesNothing(t, map[string]string{verdict("CONFIRMED"): `unusable-reply: the verdict "CONFIRMED"`, verdict("Reject"): `"Reject" is none of`, verdict("accepted"): "is none of", `{}`: `the verdict ""`})
}

func TestAnUnknownFieldChangesNothing(t *testing.T) {
	changesNothing(t, map[string]string{
		`{"verdict":"reject","reason":"r","status":"accepted"}`: `unusable-reply: the reply does not fit the schema: the key "status" is unknown`,
		`{"Verdict":"reject","reason":"r"}`:                     `the key "Verdict" is unknown`,
	})
}

var unparsable = map[string]string{
	``:                                  "is not a JSON object",
	`null`:                              "is not a JSON object",
	"[" + verdict(reject) + "]":         "is not a JSON object",
	"Sure! " + verdict(reject):          "is not a JSON object",
	verdict(reject) + verdict(reject):   "not valid JSON",
	`{"verdict":"reject","reason":"r"`:  "not valid JSON",
	`{"verdict":"reject","reason":NaN}`: "not valid JSON",
	"{\"verdict\":\"reject\",\"reason\":\"\xff\"}":         "not valid JSON",
	`{"verdict":"accept","verdict":"reject","reason":"r"}`: "duplicate",
	`{"verdict":"reject","reason":["r"]}`:                  `the value at "/reason" has the wrong type`,
	`{"verdict":"reject","reason":" \u001f"}`:              "gives no reason",
	adjust("High", proof):                                  `needs a severity, and "High" is none`,
	verdict(reject) + strings.Repeat(" ", 4096):            "the limit is 4096",
}

func TestAReplyThatDoesNotParseChangesNothing(t *testing.T) { changesNothing(t, unparsable) }

func TestAProviderErrorChangesNothing(t *testing.T) {
	for _, c := range []struct {
		err            error
		calls, records int
		want           string
	}{
		{errors.New("too long"), 2, 2, "none of the replies could be used"},
		{mutant.Invalidf(mutant.ProviderFailed, "wrong key"), 1, 1, "wrong key"},
		{mutant.Invalidf(mutant.BudgetSpent, "no more"), 1, 0, "budget-spent"},
	} {
		l, calls := ledgerOf(t, seen{"a.example", "a", low, true}, seen{"a.example", "b", low, true}), 0
		before := l.state()
		_, err := l.Run(t.Context(), model(func(string) (string, error) { calls++; return verdict(reject), c.err }), nil, false, quiet{})
		if failsWith(t, err, c.want); l.state() != before || calls != c.calls || len(l.refusals) != c.records || c.records > 0 && l.refusals[0].Rule != providerError {
			t.Errorf("%v: %d calls, %v, %s", c.err, calls, l.refusals, l.state())
		}
	}
}

func TestAnInterruptedRunRecordsNothing(t *testing.T) {
	l, _ := single(t, low, true)
	ctx, cancel := context.WithCancel(t.Context())
	_, err := l.Run(ctx, model(func(string) (string, error) { cancel(); return "", ctx.Err() }), nil, false, quiet{})
	if !errors.Is(err, context.Canceled) || len(l.refusals) > 0 {
		t.Error(err, l.refusals)
	}
}

func TestARaiseNeedsAVerbatimQuoteOf16Characters(t *testing.T) {
	changesNothing(t, map[string]string{
		adjust(high, ""):                     "unproven-raise: a raise needs a quote of 16 characters",
		adjust(high, proof[:15]):             "16 characters",
		adjust(high, proof[3:19]):            "16 characters", // it has 16, with a space at each end
		adjust(high, strings.ToUpper(proof)): "does not occur verbatim",
		adjust(high, "éééééééé"):             "16 characters",
	})
	l := ledgerOf(t, seen{"a.example", "a", low, true}, seen{"a.example", "b", low, true})
	failsWith(t, says(l, l.findings[0], adjust(high, "only in capture number 1")), "own capture")
	must(t, says(l, l.findings[0], adjust(high, proof[:16])))
}

func TestARaiseMustFitTheGrade(t *testing.T) {
	changesNothing(t, map[string]string{adjust(critical, proof): "above-ceiling: the evidence is moderate, which caps a raise at high"})
	l, f := single(t, medium, false)
	must(t, says(l, f, adjust(high, proof)))
	// Raising a lowered severity again needs a quote too.
	must(t, says(l, f, adjust(low, "")))
	failsWith(t, says(l, f, adjust(medium, "")), unprovenRaise)
}

func TestRejectedAndLoweredFindingsStayVisible(t *testing.T) {
	l := ledgerOf(t, seen{"a.example", "a", high, true}, seen{"a.example", "b", critical, true})
	must(t, errors.Join(says(l, l.findings[0], verdict(reject)), says(l, l.findings[1], adjust(info, ""))))
	r := NewResult()
	l.Fill(r)
	if a, b := r.Findings[0], r.Findings[1]; !a.Open || !b.Open || l.Capture(a).Body == "" || b.Original != critical || b.Verdicts[0].Before != critical || b.Verdicts[0].After != info {
		t.Error(l.state())
	}
}

func TestAVerdictNeverFollowsARejectionOrADecision(t *testing.T) {
	for name, settle := range map[string]func(*Ledger, *Finding) error{
		"rejected":     func(l *Ledger, f *Finding) error { return says(l, f, verdict(reject)) },
		"needs review": func(l *Ledger, f *Finding) error { return says(l, f, verdict(needsReview)) },
		"decided":      func(l *Ledger, f *Finding) error { _, err := l.Decide(f, "accepted", "me", "true"); return err },
		"lowered":      func(l *Ledger, f *Finding) error { return says(l, f, adjust(low, "")) },
	} {
		// Another process settles both findings while the model thinks about the first.
		l := ledgerOf(t, seen{"a.example", "a", medium, true}, seen{"a.example", "b", medium, true})
		other, calls := opened(t, filepath.Dir(l.dir)), 0
		round, err := l.Run(t.Context(), model(func(string) (string, error) {
			if calls++; calls > 1 {
				return "", nil
			}
			return adjust(medium, ""), errors.Join(settle(other, other.findings[0]), settle(other, other.findings[1]))
		}), nil, false, quiet{})
		if err != nil || round.Refused[0].Rule != notOpen || l.state() != other.state() || (calls == 1) == (name == "lowered") {
			t.Errorf("%s: %v %v, after %d calls", name, err, round, calls)
		}
	}
}

func TestARunSparesWhatItsModelHasJudged(t *testing.T) {
	l := opened(t, t.TempDir())
	accepting := model(func(string) (string, error) { return verdict(accept), nil })
	_, err := l.Run(t.Context(), accepting, nil, false, quiet{})
	failsWith(t, err, "has no findings")
	imported(t, l, capturesOf(seen{"a.example", "a", low, true}), noSources)
	for i, want := range []int{1, 0, 1} {
		if round, err := l.Run(t.Context(), accepting, nil, i == 2, quiet{}); err != nil || len(round.Applied) != want {
			t.Errorf("run %d: %v %v", i, round, err)
		}
	}
	must(t, os.WriteFile(l.path(), []byte(l.text()+"edited\n"), 0o600))
	_, err = l.Run(t.Context(), accepting, nil, true, quiet{})
	failsWith(t, err, "ledger-edited")
}

func TestAFindingThatIsNamedButTakesNoVerdictIsAnError(t *testing.T) {
	l, f := single(t, low, true)
	must(t, says(l, f, verdict(reject)))
	failsWith(t, says(l, f, verdict(accept)), "takes no more verdicts")
}

func TestWhatAModelFailedOnComesLast(t *testing.T) {
	l := ledgerOf(t, seen{"a.example", "a", low, true}, seen{"a.example", "b", medium, true}, seen{"a.example", "c", high, true})
	_ = says(l, l.findings[2], "junk")
	if due := l.due("model", nil, false); due[0].Title+due[1].Title+due[2].Title != "bac" {
		t.Error(due)
	}
}

func TestOnlyDecideAccepts(t *testing.T) {
	l, f := single(t, high, true)
	if must(t, says(l, f, verdict(accept))); f.Decision != nil || !f.Open || strings.Contains(l.state(), `"accepted"`) {
		t.Error(l.state())
	}
	_, err := l.Decide(f, "Accept", " me ", "it is real")
	if must(t, err); *f.Decision != Accepted || f.Open || f.Status != Governed || f.Decisions[0].Actor != "me" {
		t.Error(l.state())
	}
	_, err = l.Decide(f, "needs-review", "me", "on second thoughts")
	if must(t, err); !f.Open || len(f.Decisions) != 2 {
		t.Error(l.state())
	}
}

func TestDecideRefusesWithoutAnActorAndAReason(t *testing.T) {
	l, f := single(t, high, true)
	before := l.text()
	for want, args := range map[string][3]string{
		"needs the name":           {"accepted", " \t", "why"},
		"needs a reason":           {"accepted", "me", "\n"},
		`unknown decision "maybe"`: {"maybe", "me", "why"},
		"only an uncaught mutant":  {"equivalent", "me", "why"},
	} {
		_, err := l.Decide(f, args[0], args[1], args[2])
		failsWith(t, err, want)
	}
	if l.text() != before {
		t.Error(l.text())
	}
	must(t, os.WriteFile(l.path(), []byte(before+"edited\n"), 0o600))
	_, err := l.Decide(f, "accepted", "me", "why")
	failsWith(t, err, "ledger-edited")
}

func TestFindByAnyStartOfAnID(t *testing.T) {
	var many []seen
	for range 17 {
		many = append(many, seen{"a.example", "a", low, true})
	}
	l, ambiguous := ledgerOf(t, many...), 0
	for _, f := range l.findings {
		if found, err := l.Find(strings.ToUpper(f.ID[:10])); err != nil || found.ID != f.ID {
			t.Error(found, err)
		}
		if _, err := l.Find(f.ID[:1]); err != nil {
			failsWith(t, err, "findings have an id that starts with")
			ambiguous++
		}
	}
	if _, err := l.Find(""); ambiguous == 0 || err == nil || !strings.Contains(err.Error(), "no finding has the id") {
		t.Error(ambiguous, err)
	}
}

func TestNoRepliesGetPastTheRules(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		root, err := os.MkdirTemp(dir, "")
		must(t, err)
		l, original := opened(t, root), rapid.SampledFrom(severities).Draw(t, "severity")
		imported(t, l, capturesOf(seen{"a.example", "a", original, rapid.Bool().Draw(t, "request")}), noSources)
		f := l.findings[0]
		for range 4 {
			before, status, quote := f.Severity, f.Status, rapid.SampledFrom([]string{"", "wide", proof, "made up, and long enough"}).Draw(t, "quote")
			reply := strings.Replace(adjust(rapid.SampledFrom(severities).Draw(t, "to"), quote), adjustSeverity, rapid.SampledFrom(append([]string{adjustSeverity, "x"}, verdicts...)).Draw(t, "verdict"), 1)
			_ = says(l, f, reply)
			raised := f.Severity.rank() > before.rank()
			if raised && (quote != proof || f.Grade == moderate && f.Severity == critical) || status != Governed && (f.Status != status || f.Severity != before) ||
				f.FalsePositive != (f.Status == Rejected) || f.Decision != nil || f.Original != original {
				t.Fatalf("%s made %s of %s %s", reply, l.state(), before, status)
			}
		}
		if again := opened(t, root); again.state() != l.state() {
			t.Fatalf("%s reads back as %s", l.state(), again.state())
		}
	})
}

func FuzzReply(f *testing.F) {
	for reply := range unparsable {
		f.Add(reply)
	}
	f.Add(adjust(high, proof))
	f.Fuzz(func(t *testing.T, text string) {
		var plain map[string]any
		if r, refused := parseReply([]byte(text)); refused == nil && (json.Unmarshal([]byte(text), &plain) != nil || plain["verdict"] != r.Verdict || len(plain) > 4) {
			t.Errorf("%q was read as %+v", text, r)
		}
	})
}
