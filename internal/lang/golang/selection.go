package golang

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// runPattern returns a value for -test.run that matches just the chosen tests. Each name is cut to the
// shortest prefix that no unchosen test has, because a test binary takes longer to compile a pattern of a
// hundred full names than to start.
func runPattern(chosen, all []string) string {
	chosen = slices.Sorted(slices.Values(chosen))
	others := slices.DeleteFunc(slices.Sorted(slices.Values(all)), func(name string) bool {
		_, is := slices.BinarySearch(chosen, name)
		return is
	})
	prefixes := make([]string, len(chosen))
	for i, name := range chosen {
		// In sorted order, a name's neighbours share the longest prefix with it.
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
