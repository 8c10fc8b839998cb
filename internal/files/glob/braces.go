package glob

import "strings"

// alternatives expands the braces of a valid pattern: "{a,b}/c" gives "a/c" and "b/c". This must happen
// before the pattern is split at slashes, since braces may contain slashes and leading dots.
func alternatives(pattern string) []string {
	var cuts []int
	depth := 0
	for i := 0; i < len(pattern); i++ {
		switch pattern[i] {
		case '\\':
			i++
		case '[':
			i += max(0, strings.IndexByte(pattern[i:], ']'))
		case '{':
			if depth++; depth == 1 {
				cuts = append(cuts, i)
			}
		case ',':
			if depth == 1 {
				cuts = append(cuts, i)
			}
		case '}':
			if depth--; depth == 0 {
				return choices(pattern, append(cuts, i))
			}
		}
	}
	return []string{pattern}
}

// choices expands one pair of braces. cuts holds the offsets of the braces and of the commas between them.
func choices(pattern string, cuts []int) []string {
	before, after := pattern[:cuts[0]], pattern[cuts[len(cuts)-1]+1:]
	var all []string
	for i := 1; i < len(cuts); i++ {
		all = append(all, alternatives(before+pattern[cuts[i-1]+1:cuts[i]]+after)...)
	}
	return all
}
