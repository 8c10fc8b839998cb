package fix

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
)

// Rules tells whoever writes a test what the proof demands.
const Rules = `- Change only tests and their fixtures. Only add lines: do not edit, move, skip or delete what existing tests have.
- Go through the public API. Follow the style, the runner and the helpers of the nearest tests.
- Start from a valid input, change one thing, and assert which refusal you get. Name the test for the rule that it guards.
- Each new test must pass now, every time, and fail when one of the checks is taken out. So do not add a test of valid input alone: put that assertion inside a test that catches something.
- A test must run the code. It may not inspect the source text.
- The tests will run with no network, and may write only to temporary folders.
- If no input can show that a check is gone, write nothing for it, and say why.
`

const (
	// A brief has all of a source file of up to wholeFile bytes, and of a longer one the lines around each check.
	wholeFile, linesAround = 8 << 10, 25
	// It keeps this many bytes from each end of a diff or an input, and of a test file.
	sourceKept, exampleKept = 2 << 10, 3 << 10
	nearestListed           = 3
	// It has up to mostDefinitions of the names that the checks use, each with definitionLines.
	mostDefinitions, definitionLines = 4, 15
)

// brief returns what the agent reads on its standard input. refused is why its last try failed, or nil.
func (a *agent) brief(gaps []*Gap, refused *Refusal) string {
	var text strings.Builder
	text.WriteString("# Write the missing tests\n\nThe current folder is a copy of a project. Each check below can be taken out of its code, and no test fails. " +
		"Add tests that would fail. Write them to the files, not in your answer.\n\n## Rules\n\n" + Rules)
	if refused != nil {
		fmt.Fprintf(&text, "\n## Your last try was refused\n\n%s: %s\n\nYour changes are still in the files. Correct them or undo them.\n", refused.Reason, refused.Detail)
		if refused.Output != "" {
			text.WriteString("\n" + fenced("", refused.Output))
		}
	}
	dir := a.copy.inCopy(a.project.Dir)
	// The gaps of one brief are all in one file.
	source, _ := os.ReadFile(filepath.Join(a.project.Dir, gaps[0].File))
	var mutants []*mutant.Mutant
	for _, g := range gaps {
		mutants = append(mutants, g.Mutant)
	}
	shown := Around(source, len(source), mutants...)
	if len(source) > wholeFile {
		shown = Around(source, linesAround, mutants...)
	}
	fmt.Fprintf(&text, "\n## %s\n\n%s", gaps[0].File, fenced("", proc.ClipSource(shown, wholeFile)))
	for _, g := range gaps {
		text.WriteString(a.describe(g, source, dir))
	}
	text.WriteString(a.definitions(mutants))
	nearest := a.project.nearestTests(gaps[0].Mutant, a.copy.mirror.Root)
	text.WriteString("\n## The nearest tests\n\n")
	if len(nearest) == 0 {
		return text.String() + "There are none yet. Start a test file where the project's test runner will find it.\n"
	}
	example, _ := os.ReadFile(filepath.Join(dir, nearest[0]))
	fmt.Fprintf(&text, "%s\n\n%s has:\n\n%s", strings.Join(nearest, ", "), nearest[0], fenced("", proc.ClipSource(string(example), exampleKept)))
	return text.String()
}

func (a *agent) describe(g *Gap, source []byte, dir string) string {
	m := g.Mutant
	var text strings.Builder
	fmt.Fprintf(&text, "\n## %s:%d, in %s (mutant %s)\n\n", m.File, m.Line, cmp.Or(m.Function, "no function"), m.ID)
	if m.End <= len(source) {
		diff, advice := a.Describe(m, source)
		fmt.Fprintf(&text, "No test fails after this edit:\n\n%s\n%s\n", fenced("diff", proc.ClipSource(diff, sourceKept)), advice)
	}
	if ref := m.MaskedBy; ref != nil {
		source, _ := os.ReadFile(filepath.Join(dir, ref.File))
		fmt.Fprintf(&text, "\nWithout it, this later check in %s refuses the tests' input:\n\n%s", ref.File, fenced("", Around(source, 2, &mutant.Mutant{Line: ref.Line})))
	}
	if w := g.WeakTest; w != nil {
		fmt.Fprintf(&text, "\n%s:%d, in %s, already makes it fail. It could assert %s.\n", w.File, w.Line, w.Test, w.Assert)
	}
	if in := g.Input; in != nil {
		fmt.Fprintf(&text, "\nAn input was found: %s. This code, in %s, shows it:\n\n%s", in.Evidence, in.File, fenced("", proc.ClipSource(in.Code, sourceKept)))
	}
	return text.String()
}

var longName = regexp.MustCompile(`[A-Za-z_]\w{3,}`)

// definitions shows where the project's other files define the names that some checks use, such as an imported guard.
func (a *agent) definitions(mutants []*mutant.Mutant) string {
	var names, found []string
	for _, m := range mutants {
		names = append(names, longName.FindAllString(m.Guard+" "+m.Original, -1)...)
	}
	if len(names) == 0 {
		return ""
	}
	defines := regexp.MustCompile(`(?m)^(?:export |async )*(?:func|def|class|function|const|var|type) (?:` + strings.Join(names, "|") + `)\b`)
	for _, file := range (&lang.Scope{}).Walk(a.project.Top) {
		name := a.project.named(fspath.Relative(a.project.Top, file))
		if name == mutants[0].File || path.Ext(name) != path.Ext(mutants[0].File) || a.project.opened.Role(file) != lang.Code {
			continue
		}
		source, _ := os.ReadFile(file)
		for _, at := range defines.FindAllIndex(source, mostDefinitions-len(found)) {
			middle := &mutant.Mutant{Line: bytes.Count(source[:at[0]], []byte("\n")) + 1 + definitionLines/2}
			found = append(found, "\n"+name+" has:\n\n"+fenced("", proc.ClipSource(Around(source, definitionLines/2, middle), sourceKept)))
		}
	}
	if len(found) == 0 {
		return ""
	}
	return "\n## What the checks use\n" + strings.Join(found, "")
}

// Around returns the lines of some mutants and some on each side, with their numbers.
func Around(source []byte, lines int, mutants ...*mutant.Mutant) string {
	var around strings.Builder
	for i, line := range slices.Collect(strings.Lines(string(source))) {
		if slices.ContainsFunc(mutants, func(m *mutant.Mutant) bool { return m.Line-lines <= i+1 && i+1 <= m.LastLine()+lines }) {
			fmt.Fprintf(&around, "%d\t%s", i+1, line)
		}
	}
	return around.String()
}

// fenced returns a Markdown code block that nothing in the text can end.
func fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + language + "\n" + strings.TrimRight(text, "\n") + "\n" + fence + "\n"
}

// NearestTests returns the few test files that say most about how to test a mutant, as paths from Dir.
func (p *Project) NearestTests(m *mutant.Mutant) []string { return p.nearestTests(m, p.Top) }

// nearestTests looks in top, which may hold a copy of the project.
func (p *Project) nearestTests(m *mutant.Mutant, top string) (nearest []string) {
	stem := strings.TrimSuffix(path.Base(m.File), path.Ext(m.File))
	scores := map[string]int{}
	for _, file := range (&lang.Scope{}).Walk(top) {
		if p.opened.Role(p.Top+file[len(top):]) != lang.Test {
			continue
		}
		content, _ := os.ReadFile(file)
		name := p.named(fspath.Relative(top, file))
		for weight, near := range map[int]bool{
			16: slices.ContainsFunc(m.FiredBy, func(test string) bool { return mentions(name, string(content), test) }),
			8:  strings.Contains(path.Base(name), stem),
			4:  m.Function != "" && strings.Contains(string(content), m.Function[strings.LastIndexByte(m.Function, '.')+1:]),
			2:  path.Dir(name) == path.Dir(m.File),
			1:  strings.Contains(string(content), "assert") || strings.Contains(string(content), "expect"),
		} {
			if near {
				scores[name] += weight
			}
		}
		if len(strings.TrimSpace(string(content))) > 0 {
			nearest = append(nearest, name)
		}
	}
	slices.SortStableFunc(nearest, func(a, b string) int { return scores[b] - scores[a] })
	return nearest[:min(len(nearest), nearestListed)]
}

// mentions reports whether a file seems to hold a test.
func mentions(file, content, test string) bool {
	if name, _, found := strings.Cut(test, "::"); found {
		return strings.HasSuffix(file, name)
	}
	return strings.Contains(content, strings.TrimSpace(test[strings.LastIndexAny(test, ".>")+1:]))
}
