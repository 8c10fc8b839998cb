package selfproof

import (
	"flag"
	"testing"
	"testing/fstest"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/evidence/bundle"
	"github.com/naysay/naysay/prove"
	"github.com/naysay/naysay/vac"
)

var update = flag.Bool("update", false, "write the certificate")

const certificate = "../../../docs/vac-proof.json"

// verifies is what naysay verify does with a folder that it has opened.
func verifies(files map[string][]byte, strict bool) bool {
	folder := fstest.MapFS{}
	for name, content := range files {
		folder[name] = &fstest.MapFile{Data: content}
	}
	result := bundle.NewResult("verify")
	if result.Fail(result.VerifyFS(folder, bundle.Options{Options: vac.Options{Strict: strict}}, nil)); !result.Valid {
		panic(result.Invalid)
	}
	return result.OK
}

func TestTheVerifierIsSound(t *testing.T) {
	testtree.Long(t)
	liar := newLiar(t)
	over := func(predicate func(map[string][]byte, bool) bool) func(prove.JSON) bool {
		return func(state prove.JSON) bool { return predicate(liar.issue(state)) }
	}
	c := prove.Test(t, prove.Model[prove.JSON]{
		Theorem:  "if naysay verify passes a rows-aggregate-v1 bundle or a receipt, each number that it claims is true of its rows",
		Verifier: over(verifies),
		Honest:   over(honest),
		Controls: map[string]func(prove.JSON) bool{"integrity-only": over(integrityOnly), "skips-absent": over(skipsAbsent)},
		DoesNotProve: []string{
			"That the rows are true, or that a recipe's name describes it.",
			"Anything about the other six profiles, archives, signatures or the file system.",
			"That faults from different universes cannot combine. Each varies some parts of a bundle, and holds the rest valid.",
			"Anything about a number in prose; nor, in version 0.1 without --strict, that a number in the summary is the one of its name.",
		},
	}, append(bundles(), receipts()...)...)
	if *update {
		if err := c.Write(certificate); err != nil {
			t.Fatal(err)
		}
	}
	if err := c.Check(certificate); err != nil {
		t.Errorf("%v\nif that is intended: go test ./internal/checks/selfproof -update", err)
	}
}
