package sweep

import "slices"

// A selection is some of a suite's tests, as sorted indexes. nil means the whole suite.
type selection []int

func (a selection) union(b selection) selection {
	if a == nil || b == nil {
		return nil
	}
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}

func (a selection) equal(b selection) bool { return (a == nil) == (b == nil) && slices.Equal(a, b) }

// firstTests returns a selection of the first n tests.
func firstTests(n int) selection {
	tests := make(selection, n)
	for i := range tests {
		tests[i] = i
	}
	return tests
}

func (a selection) has(test int) bool {
	_, in := slices.BinarySearch(a, test)
	return in || a == nil
}

func (a selection) overlaps(b selection) bool { return a == nil || slices.ContainsFunc(a, b.has) }
