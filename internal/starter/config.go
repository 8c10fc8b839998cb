package starter

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/naysay/naysay/internal/plural"
)

// maxIncludes is how many paths the suggested "include" line may have.
const maxIncludes = 8

// Config returns a naysay.toml for a project. Each line that starts "# key = " is a valid setting once it
// is uncommented. skip may be empty.
func Config(s Survey, skip string) []byte {
	var out strings.Builder
	refusals, sites := s.totals()
	skipping := `# skip = "slow|network"`
	if skip != "" {
		skipping = skipSetting(skip)
	}
	fmt.Fprintf(&out, `# Settings for naysay. Every key is optional, and flags override them.
version = 1

[sweep]
# What to mutate. "refusal" removes each check (%s today); "all" also
# changes comparisons, logic and arithmetic (%d).
ops = ["refusal"]

# The least share of mutants that the tests must catch: 1 is all of them.
min_score = 1

# Tests to leave out, such as slow ones, as a regular expression.
%s
`, plural.Count(refusals, "site"), sites, skipping)
	if names := includes(s.Optional); len(names) > 0 {
		fmt.Fprintf(&out, `
# Shell scripts and SQL files are swept only when named. Name those that tests use.
# include = %s
`, list(names))
	}
	// [python] applies to every Python project, so suggest a runner only if they all use the same.
	if runners := runnersOf(s.in("python")); len(runners) == 1 && runners[0] != "" {
		fmt.Fprintf(&out, `
[python]
# The runner that naysay finds by itself, and arguments for it.
# runner = %s
# test_args = ["-k", %s]
`, quote(runners[0]), map[bool]string{true: `"not slow"`, false: `"test"`}[runners[0] == "pytest"])
	}
	if p, ok := projectToBuild(s); ok {
		why, off := "The tests import built code, so naysay must build it from the mutated source.", ""
		if !p.NeedsBuild || len(s.in("javascript")) > 1 {
			why, off = "Turn this on if the tests import built code; a sweep then says code-not-loaded.", "# "
		}
		fmt.Fprintf(&out, "\n[javascript]\n# %s\n%sbuild = %s\n", why, off, list(p.Build))
	}
	return []byte(out.String())
}

func skipSetting(skip string) string { return "skip = " + quote(skip) }

func runnersOf(projects []Project) (runners []string) {
	for _, p := range projects {
		runners = append(runners, p.Runner)
	}
	return slices.Compact(runners)
}

// projectToBuild returns the project that is likeliest to need its build command, if any has one.
func projectToBuild(s Survey) (best Project, ok bool) {
	for _, p := range s.Projects {
		if len(p.Build) > 0 && canQuote(strings.Join(p.Build, " ")) && (!ok || p.NeedsBuild && !best.NeedsBuild) {
			best, ok = p, true
		}
	}
	return best, ok
}

// includes returns the paths for the "include" line: the files or, if there are too many, their folders.
func includes(files []Optional) (names []string) {
	for _, f := range files {
		name := f.Path
		if dir := path.Dir(name); len(files) > maxIncludes && dir != "." {
			name = dir
		}
		// Skip a path that the config could not hold: it refuses control characters, and reads a backslash
		// as a slash.
		if canQuote(name) && !strings.ContainsFunc(name, func(r rune) bool { return r == '\\' || unicode.IsControl(r) }) {
			names = append(names, name)
		}
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	return names[:min(len(names), maxIncludes)]
}

func list(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
