package sweep

import (
	"regexp"
	"slices"
	"strings"
)

// fewTests is how many failing tests of one group a hint names. If there are more and none passes, it names the group.
const fewTests = 3

// groupEnd matches what ends the name of a group of tests: pytest's file, class or function with cases, or a describe block.
var groupEnd = regexp.MustCompile(`::| > |\[`)

// groupsOf returns the start of a test's name for each group that holds it, outermost first.
func groupsOf(test string) (groups []string) {
	for _, at := range groupEnd.FindAllStringIndex(test, -1) {
		groups = append(groups, test[:at[1]])
	}
	return groups
}

// patterns returns regular expressions for the failing tests, which match no test of another suite and none that passes.
func (r *redSuite) patterns() (patterns []string) {
	failures := map[string]int{}
	for _, test := range r.failing {
		for _, group := range groupsOf(test) {
			failures[group]++
		}
	}
	for _, test := range r.passing {
		for _, group := range groupsOf(test) {
			delete(failures, group)
		}
	}
	for _, test := range r.failing {
		pattern, groups := regexp.QuoteMeta(test), groupsOf(test)
		if i := slices.IndexFunc(groups, func(group string) bool { return failures[group] > fewTests }); i >= 0 && r.whole {
			pattern = regexp.QuoteMeta(groups[i]) + ".*"
		}
		if r.suite.traits.Qualifies && test != r.suite.Name() {
			pattern = regexp.QuoteMeta(r.suite.Name()) + " > " + pattern
		}
		patterns = append(patterns, pattern)
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

// skipFlag returns the flag that leaves out the tests that match some patterns, as well as those that are left out already.
func (e *engine) skipFlag(patterns []string) string {
	all := strings.NewReplacer("\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(strings.Join(patterns, "|"))
	// Go's -skip takes a slash for the start of a subtest's name, except within brackets.
	if len(patterns) > 1 || strings.Contains(all, "/") {
		all = "(" + all + ")"
	}
	return "--skip '" + strings.ReplaceAll(strings.TrimPrefix(e.Skip+"|^"+all+"$", "|"), "'", `'\''`) + "'"
}
