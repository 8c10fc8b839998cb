package risk

import (
	"slices"
	"testing"

	"github.com/naysay/naysay/internal/mutant"
)

func TestTheOrderOfSomeTypicalChecks(t *testing.T) {
	worstFirst := []*mutant.Mutant{
		{Operator: mutant.DeclaredOperator, Invariant: "only admins approve"},
		{Operator: "refusal.return", Function: "Method.Verify", Original: "return ErrVerification", Replacement: "if false { return ErrVerification }; return nil"},
		{Operator: "refusal.return", Function: "Method.Verify", Guard: "if len(sig) != size", Original: "return ErrVerification"},
		{Operator: "refusal.http", Function: "show", Guard: "if not user.is_admin", Original: "abort(403)"},
		{Operator: "refusal.raise", Function: "extract", Guard: `if "../" in name`, Original: `raise ValueError(name)`},
		{Operator: "refusal.return", Function: "readFrame", Guard: "if n > maxFrame", Original: "return errFrame"},
		{Operator: "refusal.return", Function: "Colour", Guard: "if hue < 0", Original: "return errHue"},
		{Operator: "refusal.throw", Function: "paint", Guard: `if (typeof hue !== "number")`, Original: "throw new TypeError()"},
		{Operator: "refusal.pass", Function: "Save", Guard: "if err != nil", Original: "return err"},
		{Operator: "refusal.pass", Function: "Save", Guard: "if err != nil", Original: "return err", File: "examples/a.go", Language: "go"},
	}
	Assess(worstFirst)
	for i, m := range worstFirst {
		if m.Risk < 1 || m.Risk > 100 || len(m.RiskReasons) == 0 || i > 0 && m.Risk >= worstFirst[i-1].Risk {
			t.Errorf("number %d has the risk %d, for %q", i, m.Risk, m.RiskReasons)
		}
	}
	if want := []string{"it protects a signature", "it is the code's own decision", "without it the call succeeds", "outside input reaches it"}; worstFirst[1].Risk != 88 || !slices.Equal(worstFirst[1].RiskReasons, want) {
		t.Errorf("got %d, for %q", worstFirst[1].Risk, worstFirst[1].RiskReasons)
	}
}

func FuzzAssess(f *testing.F) {
	f.Add("refusal.return", "a/b.go", "T.f", "if x", "return err")
	f.Fuzz(func(t *testing.T, operator, file, function, guard, original string) {
		m := &mutant.Mutant{Operator: operator, File: file, Function: function, Guard: guard, Original: original, Language: "go"}
		if Assess([]*mutant.Mutant{m, nil}); m.Risk < 1 || m.Risk > 100 || len(m.RiskReasons) == 0 {
			t.Errorf("got %d, for %q", m.Risk, m.RiskReasons)
		}
	})
}
