package golang

import "testing"

func TestASkipThatNamesAPackageHoldsOnlyThere(t *testing.T) {
	const skip = `example.com/m > TestA|^(example\.com/m > TestB|example\.com/m/sub > TestC|x/example\.com/m > TestD)$`
	if got, want := unqualified(skip, "example.com/m"), `TestA|^(TestB|example\.com/m/sub > TestC|x/example\.com/m > TestD)$`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for pattern, want := range map[string]bool{`TestA/sub`: true, `(a)/b`: true, `\(/`: true, `^(a/b > TestA)$`: false, `[/(]`: false, `a\/b`: false} {
		if filtersSubtests(pattern) != want {
			t.Errorf("%s: want %v", pattern, want)
		}
	}
}
