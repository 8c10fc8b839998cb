package population

import (
	"fmt"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/mutant"
)

// only returns a population of one site, given as "file|function|operator|guard|text".
func only(root, id, description string) *Population {
	parts := strings.Split(description, "|")
	p := subject(root)
	p.Files = []string{"a.go", "b.go"}
	p.Mutants = []*mutant.Mutant{{ID: id, File: parts[0], Function: parts[1], Operator: "refusal." + parts[2], Guard: parts[3], Original: parts[4]}}
	p.Mutants[0].Status = mutant.Survived
	return p
}

func TestWhichSiteIsTheSameCheck(t *testing.T) {
	const (
		same, edited, gone = "the same", "edited", "gone"

		negative = `a.go|Check|return|if n < 0|return errors.New("negative")`
		loading  = `a.go|Check|pass|err := load(x); if err != nil|return err`
		checking = `a.go|Check|pass|err := verify(x, y); if err != nil|return err`
		signed   = `a.go|Check|return|if !ed25519.Verify(key, r.Body, r.Signature)|return ErrInvalid`
		// A lock need not record a guard.
		bare = `a.go|Check|return||return errors.New("bad signature")`
	)
	for _, c := range [][3]string{
		{negative, `b.go|Check|return|if n < 0|return errors.New("negative")`, same},
		{negative, `b.go|positive|return|if (n<0)|return errors.New('negative',)`, same},
		{negative, `a.go|Check|return|if n < 0|return fmt.Errorf("%d is below zero", n)`, same},
		{negative, `b.go|Check|pass|if n < 0|return ErrSign`, same},
		{`a.go|Old|return|if n < 0|return ErrA`, `a.go|New|return|if n < 0|return ErrB`, same},
		{negative, `a.go|Check|return|if n <= 0|return errors.New("negative")`, edited},
		{negative, `a.go|Check|return|if size < 0|return errors.New("negative")`, edited},
		{`a.go|Check|return|if n < 0|return bad(n)`, `a.go|Check|return|if size < 0|return bad(size)`, edited},
		{negative, `a.go|Check|return|if n > 99|return errors.New("too big")`, gone},
		{negative, `a.go|Check|return|if name == ""|return errors.New("negative")`, gone},
		{negative, `a.go|Other|return|if n < 0|return errors.New("no size")`, gone},

		{loading, `a.go|Check|pass|err := read(x); if err != nil|return err`, same},
		{loading, `b.go|Check|pass|err := read(x); if err != nil|return fmt.Errorf("reading: %w", err)`, same},
		{loading, `a.go|Check|pass|err := load(x, y); if err != nil|return err`, edited},
		{`a.go|Check|pass|err := parse(x); if err != nil|return err`, `a.go|Check|pass|err := decode(x); if err != nil|return err`, same},
		{`a.go|Check|return|if !isAdmin(u)|return errors.New("forbidden")`, `a.go|Check|return|if !nonEmpty(u)|return errors.New("no name")`, gone},
		{`a.go|Old|return|if n < 0|return ErrA`, `b.go|New|return|if n < 0|return ErrB`, same},
		{loading, `a.go|Check|pass|err := save(y); if err != nil|return err`, gone},
		{checking, `a.go|Check|pass|err := measure(x, y); if err != nil|return err`, gone},

		{signed, `a.go|Check|return|if !ed25519.Verify(key, r.Body[:], r.Signature)|return ErrInvalid`, edited},
		{signed, `a.go|Check|return|if len(r.Body) == 0|return ErrInvalid`, gone},
		{signed, `a.go|Check|return|if !ed25519.Verify(key, r.Body, r.Signature)|return ErrForged`, same},

		{bare, `b.go|Verify|return|if !ok|return errors.New("bad signature")`, same},
		{bare, `a.go|Check|return|if !ok|return errors.New("the signature is wrong")`, same},
		{bare, `a.go|Check|return|if n > 9|return errors.New("bad size")`, gone},
		{`a.go|Check|return||deny(w)`, `a.go|Check|return|if !ok|reject(w)`, same},
		{`a.go|verifyMac|return||return ErrMacInvalid`, `b.go|checkMac|return||return ErrMacInvalid`, same},
		{`a.go|Check|return||return ErrMacInvalid`, `a.go|Check|return||return errors.New("forged")`, same},
		{`a.go|Check|return||return ErrInvalid`, `b.go|Other|return||return ErrInvalid`, gone},
		{`a.go|Check|pass||return err`, `b.go|Other|pass|if err != nil|return err`, gone},
		{`a.go|Check|return||assert age >= limit`, `a.go|Check|return||assert age > limit + 1`, edited},
		{`a.go|Check|return||assert signed`, `a.go|Check|return||assert short`, gone},
		{`a.go|users|return|email notnull|NOT NULL`, `a.go|users|return|name notnull|NOT NULL`, gone},
		{`a.go|Check|return|if not user.is_admin|return False`, `a.go|Check|return|if not user.is_active|return False`, gone},
	} {
		root := t.TempDir()
		write(t, root, "a.go", "func Check(signed) {}\nfunc (v *V) verify(n, email) {}\nfunc parse(x) {\n\treturn decode(x)\n}\n")
		mustPin(t, only(root, "old", c[0]).PinUncaught)
		now, got := only(root, "new", c[1]), edited
		known, err := now.Ratchet()
		if err != nil {
			t.Fatal(err)
		}
		if _, err := now.CheckLock(false); strings.Contains(fmt.Sprint(err), "gone: old") && !known("new") {
			got = gone
		} else if err == nil && known("new") {
			got = same
		}
		if got != c[2] {
			t.Errorf("%s\n%s\nis %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestAPlainPinKeepsTheMarkOfAGapThatMoved(t *testing.T) {
	root := t.TempDir()
	mustPin(t, only(root, "old", `a.go|Check|return|if n < 0|return ErrA`).PinUncaught)
	moved := only(root, "new", `b.go|Check|return|if n < 0|return ErrB`)
	mustPin(t, moved.Pin)
	if known, err := moved.Ratchet(); err != nil || !known("new") {
		t.Errorf("the mark is lost: %v", err)
	}
}
