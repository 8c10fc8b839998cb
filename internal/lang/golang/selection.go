package golang

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// selecting returns a regular expression for the chosen of all tests. A test
// binary takes longer to compile one that spells out a hundred names than to
// start, so each is cut to the shortest prefix that no other test has.
func selecting(chosen, all []string) string {
	chosen = slices.Sorted(slices.Values(chosen))
	others := slices.DeleteFunc(slices.Sorted(slices.Values(all)), func(name string) bool {
		_, is := slices.BinarySearch(chosen, name)
		return is
	})
	prefixes := make([]string, len(chosen))
	for i, name := range chosen {
		// Of sorted names, the neighbours have most in common with it.
		at, _ := slices.BinarySearch(others, name)
		stage := 0
		for _, other := range others[max(at-1, 0):min(at+1, len(others))] {
			for stage < len(name) && strings.HasPrefix(other, name[:stage+1]) {
				stage++
			}
		}
		end := stage + 1
		for end < len(name) && !utf8.RuneStart(name[end]) {
			end++
		}
		if prefixes[i] = name + "$"; end <= len(name) {
			prefixes[i] = name[:end]
		}
	}
	return "^(?:" + strings.Join(slices.Compact(prefixes), "|") + ")"
}
