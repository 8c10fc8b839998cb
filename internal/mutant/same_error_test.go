package mutant

import "testing"

func TestSameError(t *testing.T) {
	for _, c := range []struct {
		language, a, b string
		want           bool
	}{
		{"go", `return ErrInvalid`, `return User{a, b}, "", ErrInvalid`, true},
		{"go", `return fmt.Errorf("bad, %d", n)`, "return nil, fmt.Errorf(\n\t\"bad, %d\", n)", true},
		{"go", `return fmt.Errorf("short: %d", n)`, `return fmt.Errorf("long: %d", n)`, false},
		{"go", `return errors.New("a b")`, `return errors.New("ab")`, false},
		{"go", `return false`, `return false`, true},
		{"go", `return nil, err`, `return err`, false},
		{"go", `return Denied, nil`, `return Expired, nil`, false},
		{"go", `return`, `return`, false},
		{"python", `raise Forbidden('no')`, `raise Forbidden("no")`, true},
		{"python", `return "late", 400`, `return "early", 400`, false},
		{"python", `raise`, `raise`, false},
		{"javascript", `throw new Error('no');`, `throw new Error("no")`, true},
		{"javascript", `throw new TypeError('no')`, `throw new RangeError('no')`, false},
		{"shell", `die "no"`, `die "no"`, true},
		{"shell", `die can\'t`, `die can\'t`, true},
		{"shell", `exit 1`, `exit 1`, false},
		{"go", ``, ``, false},
	} {
		if got := SameError(&Mutant{Language: c.language, Original: c.a}, &Mutant{Language: c.language, Original: c.b}); got != c.want {
			t.Errorf("%s and %s: got %v", c.a, c.b, got)
		}
	}
	if passed := (&Mutant{Operator: PassOperator, Original: "return cause"}); SameError(passed, passed) {
		t.Error("an error that is passed on may be any")
	}
}
