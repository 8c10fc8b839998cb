package sweep

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// controlSyntax stops the sweep if an edit that the user wrote, in a rule or a declared mutant, may
// have been caught only because it broke the file's syntax. It is for files that naysay cannot parse.
// It puts a deliberate syntax error at the same place, and compares the two failures.
func (e *engine) controlSyntax(ctx context.Context) error {
	for _, r := range e.reds() {
		if !e.build.Unparsed[r.mutant] {
			continue
		}
		run, err := e.try(ctx, r.suite, request{Trial: trial.Trial{Mutants: []int{r.mutant}, Edit: trial.SyntaxError, FailFast: true}, exclusive: true})
		if isUnbuilt(err) {
			continue // the build checks this file's syntax, and it accepted the mutant
		}
		if err != nil {
			return err
		}
		if !run.Red() || run.Witness.TopLevel() != r.witness.TopLevel() {
			continue
		}
		m := e.mutants[r.mutant]
		if why := looksBroken(m, r.witness.Output, run.Witness.Output); why != "" {
			return mutant.Invalidf(mutant.DeclaredMismatch, "%s: the edit may break the file's syntax, which any test would catch: %s", m.Place(), why).
				WithHint("make its replacement valid there; if it is, have the tests print which one failed, and the program's errors").WithOutput(r.witness.Output).About(m)
		}
	}
	return nil
}

var (
	syntaxWords = regexp.MustCompile(`(?i)syntax ?error|pars(e|er|ing) ?error|(failed|unable) to parse|unterminated|unexpected (end of (file|input)|EOF|token|symbol)`)
	// noise matches times and folders, which differ between any two runs.
	noise  = regexp.MustCompile(`\d+\.\d+|\d+ ?ms\b|/[^\s"']*/`)
	digits = regexp.MustCompile(`\d+`)
)

// looksBroken says why a mutant's red looks like a syntax error, or returns "". output is that of the
// mutant's run, and broken that of the deliberate syntax error.
func looksBroken(m *mutant.Mutant, output, broken string) string {
	output, broken = noise.ReplaceAllString(output, ""), noise.ReplaceAllString(broken, "")
	blamed := complaintsAbout(m.File, broken)
	switch {
	case nesting(m.Original) != nesting(m.Replacement):
		return "it leaves a bracket or a quote unmatched"
	case syntaxWords.MatchString(output):
		return "the output says " + syntaxWords.FindString(output)
	case slices.ContainsFunc(complaintsAbout(m.File, output), func(start string) bool { return slices.Contains(blamed, start) }):
		return "the output blames a line of the file, as it does for a syntax error"
	case output == broken:
		return "a syntax error gives just the same output"
	}
	return ""
}

// nesting returns how many more brackets of each kind a text opens than it closes. The last number is
// 1 if it leaves a double quote open.
func nesting(text string) (depths [4]int) {
	for i, pair := range []string{"()", "[]", "{}"} {
		depths[i] = strings.Count(text, pair[:1]) - strings.Count(text, pair[1:])
	}
	depths[3] = (strings.Count(text, `"`) - strings.Count(text, `\"`)) % 2
	return depths
}

// complaintsAbout returns the first two words, without digits, of each line of output that names a line of the file.
func complaintsAbout(file, output string) (starts []string) {
	place := regexp.MustCompile(regexp.QuoteMeta(path.Base(file)) + `[:(," ]+(on )?(line )?\d`)
	for line := range strings.Lines(output) {
		if place.MatchString(line) {
			words := strings.Fields(digits.ReplaceAllString(line, ""))
			starts = append(starts, strings.Join(words[:min(2, len(words))], " "))
		}
	}
	return starts
}
