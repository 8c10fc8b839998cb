package report

import (
	"fmt"
	"strings"

	"github.com/naysay/naysay/internal/evidence/bundle"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/plural"
	"github.com/naysay/naysay/vac"
)

// Verification prints the result of verify or seal. The VAC format specifies the FAIL lines and the
// verdict line. Any other line with the issuer's text starts with a label or a space, so that it cannot
// imitate those.
func (t *Terminal) Verification(r *bundle.Result) {
	t.sealed(r.Sealed)
	if r.Receipt != nil {
		defer t.Sandbox(r.Receipt.ReplaySandbox)
	}
	if !r.Valid {
		return
	}
	t.failures(r.Reasons)
	if !r.OK {
		t.line("structural verification: %s (%s)", t.paint(red, "FAIL"), plural.Count(len(r.Reasons), "reason"))
		return
	}
	t.line("structural verification: %s", t.paint(green, "PASS"))
	t.rows("claim", r.Claim.Capability)
	t.rows("scope", r.Claim.Scope)
	t.rows("limits", r.Claim.Limitations...)
	t.rows("bound", boundRows(r.Bound)...)
	unbound := []string{"nothing"}
	for i, claim := range r.Unbound {
		unbound = append(unbound[:i], claim.Pointer+": "+claim.Detail)
	}
	t.rows("unbound", unbound...)
	if r.Receipt != nil {
		t.receipt(r.Receipt)
	} else {
		t.rows("signer", "nobody's signature was checked")
	}
	if r.Receipt == nil || len(r.Receipt.Replayed) == 0 {
		t.rows("replay", "no replay was done, so the rows are only the issuer's claim. The issuer also wrote these commands; read them before you run them:")
		for _, command := range r.Claim.Commands {
			t.line("%10s$ %s", "", command)
		}
		t.rows("expected", r.Claim.Expected)
	}
}

func (t *Terminal) failures(reasons []vac.Reason) {
	for _, reason := range reasons {
		t.line("%s %s", t.paint(red, "FAIL"), strings.ReplaceAll(reason.Error(), "\t", `\t`))
	}
}

// boundRows returns a row for each verified number of the summary. The numbers that checks expect are only
// counted, by file.
func boundRows(bound []vac.Claim) (rows []string) {
	var files []string
	expected := map[string]int{}
	for _, claim := range bound {
		if !strings.HasPrefix(claim.Pointer, "/results/checks/") {
			rows = append(rows, fmt.Sprintf("%s = %s, from %s: %s", claim.Pointer, claim.Value, claim.Evidence, claim.Detail))
		} else if expected[claim.Evidence]++; expected[claim.Evidence] == 1 {
			files = append(files, claim.Evidence)
		}
	}
	for _, file := range files {
		rows = append(rows, fmt.Sprintf("%s under expect, from %s", plural.Count(expected[file], "number"), file))
	}
	return rows
}

func (t *Terminal) receipt(r *bundle.Receipt) {
	gate := t.paint(green, "passed")
	if !r.Gate.Passed {
		gate = t.paint(red, "MISSED")
	}
	left := ""
	if n := r.Uncounted(); n > 0 {
		left = fmt.Sprintf("%d excluded or unviable", n)
	}
	t.line("%s %s; the gate was %s, with a minimum of %s%s", t.paint(faint, "receipt  "), fraction(r.Score), gate, mutant.Percent(r.Gate.MinScore), notCounting(left))
	for _, floor := range r.Gate.Floors {
		t.line("%s %s: %s", t.paint(faint, "floor    "), floor.Path, t.judged(floor.Score, floor.MinScore, floor.Passed))
	}
	switch {
	case r.Signer != nil:
		t.rows("signer", r.Signer.Principals+", with the key "+r.Signer.Fingerprint)
	case r.Signed:
		t.rows("signer", "nobody's signature was checked; it has one, and --signers FILE checks it")
	default:
		t.rows("signer", "nobody's signature was checked; it has none")
	}
	switch {
	case !r.SourceChecked:
		t.rows("source", "not checked; --source DIR compares a checkout of "+r.Commit)
	case r.SourceCommit != r.Commit:
		t.rows("source", "the files are those of the receipt, but nothing shows them to be the commit "+r.Commit)
	default:
		t.rows("source", "the files and the commit are those of the receipt: "+r.Commit)
	}
	if len(r.PassedOver) > 0 {
		t.rows("", "naysay's own later files were not compared: "+strings.Join(firstFew(r.PassedOver), ", "))
	}
	if len(r.Replayed) > 0 {
		t.rows("replay", fmt.Sprintf("the source has the same %s; %d ran again, with the same outcome", plural.Count(r.Mutants, "mutant"), len(r.Replayed)))
	}
	if r.FirstOperators {
		t.rows("", "the receipt is older than naysay's operators for attachments, scopes and other kinds of guard, so its score leaves those out")
	}
}

func (t *Terminal) sealed(s *bundle.Sealed) {
	if s == nil {
		return
	}
	if s.Drafted {
		t.rows("drafted", vac.ManifestName+": answer each TODO( in it, then seal again")
	}
	t.rows("pinned", firstFew(s.Added)...)
	t.rows("repinned", firstFew(s.Repinned)...)
	t.rows("dropped", s.Dropped...)
	if s.Key != "" {
		t.rows("signed", "with the key "+s.Key)
	}
}
