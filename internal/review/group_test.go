package review

import (
	"fmt"
	"testing"
)

func TestGroupsNeedTwoHosts(t *testing.T) {
	l := ledgerOf(t,
		seen{"a.example", "TLS 1.0  supported", low, true}, seen{"A.example", "tls 1.2 supported", high, true}, seen{"b.example", "TLS ١.٣ supported", medium, true},
		seen{"a.example", "alone", low, true}, seen{"a.example", "alone", low, true},
		seen{"a.example", "a tie", low, true}, seen{"b.example", "a tie", low, true},
	)
	all := l.findings
	must(t, says(l, all[2], verdict(needsReview)))
	findings, groups := l.Consolidated()
	if len(groups) != 2 || groups[0].PrimaryID != max(all[5].ID, all[6].ID) || groups[1].PrimaryID != all[1].ID || fmt.Sprint(groups[1].Signature, groups[1].AffectedHosts) != "[header tls . supported] [a.example b.example]" {
		t.Fatal(groups)
	}
	// Absorbed findings keep their evidence and their own status.
	for i, want := range map[int]Status{0: Absorbed, 2: NeedsReview} {
		if f := findings[i]; f.Status != want || f.ConsolidatedInto != all[1].ID || f.FalsePositive || l.Capture(f) == l.Capture(findings[1]) || !f.Open {
			t.Errorf("%+v", f)
		}
	}
	must(t, says(l, all[5], verdict(reject)))
	if findings, groups = l.Consolidated(); len(groups) != 1 || findings[6].Status != Governed {
		t.Error(l.state())
	}
	_, err := l.Decide(all[1], "rejected", "me", "why")
	if _, groups = l.Consolidated(); err != nil || groups[0].PrimaryID != all[2].ID {
		t.Error(err, groups)
	}
	r := NewResult()
	l.Fill(r)
	if l.Focus(r, all[0].ID); len(r.Findings) != 1 || len(r.Groups) != 1 || r.Capture.ID != all[0].CaptureID {
		t.Error(r)
	}
}

func TestCodeFindingsNeverGroup(t *testing.T) {
	l := opened(t, t.TempDir())
	result := `{"ruleId":"r","message":{"text":"the same"},"locations":[{"physicalLocation":{"artifactLocation":{"uri":"https://%s/a.go"}}}]}`
	imported(t, l, sarifOf(fmt.Sprintf(result, "a.example"), fmt.Sprintf(result, "b.example")), noSources)
	imported(t, l, sweepOf(survivor("aa", "survived"), survivor("bb", "survived")), noSources)
	if findings, groups := l.Consolidated(); len(findings) != 4 || len(groups) != 0 {
		t.Error(l.state())
	}
}
