package report

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/plural"
)

const (
	// commentLimit is the size limit of a comment, in bytes. GitHub allows 65,536 characters, and a
	// workflow may add some of its own.
	commentLimit = 60_000
	// gapsUnfolded is how many gaps are shown before the rest are folded into a <details> element.
	gapsUnfolded = 5
)

// writeMarkdown writes a comment for a pull request: the outcome, as many gaps as fit, and the summary.
func writeMarkdown(d *Document) ([]byte, error) {
	r := d.Sweep
	var out strings.Builder
	fmt.Fprintf(&out, "<!-- %s -->\n", marker)
	if lines := someLoosened(r); len(lines) > 0 {
		fmt.Fprintf(&out, "**%s**\n\n%s\n", loosenedTitle, fenced("text", strings.Join(lines, "\n"), 32_000))
	}
	ending := ""
	if r.Valid {
		sign := map[bool]string{true: "✅", false: "❌"}[r.Gate.Passed]
		if r.Shard != nil && r.Gate.Passed {
			sign = "⏳"
		}
		fmt.Fprintf(&out, "### %s naysay %s\n\n%s\n\n", sign, prose(brief(outcome(r), 1000)), counts(r.Mutants))
		ending = "<details><summary>Controls and scope</summary>\n\n" + fenced("text", plain(func(t *Terminal) { t.summary(r) }), 8000) + "\n</details>\n"
	} else {
		fmt.Fprintf(&out, "### ⚠️ naysay: invalid run, no score\n\n%s\n", fenced("text", problemText(r), 8000))
	}
	all := mutant.Checks(reported(r))
	shown := 0
	for ; shown < len(all); shown++ {
		text := markdownGap(d, all[shown])
		if out.Len()+len(text)+len(ending) > commentLimit-500 {
			break
		}
		if shown == gapsUnfolded {
			fmt.Fprintf(&out, "<details><summary>%d more</summary>\n\n", len(all)-shown)
		}
		out.WriteString(text)
	}
	if shown > gapsUnfolded {
		out.WriteString("</details>\n\n")
	}
	if shown < len(all) {
		fmt.Fprintf(&out, "**%d more of the %d gaps do not fit in a comment.** The HTML report has them all.\n\n", len(all)-shown, len(all))
	}
	return []byte(out.String() + ending), nil
}

func markdownGap(d *Document, gap []*mutant.Mutant) string {
	m := gap[0]
	var diff strings.Builder
	if m.Guard != "" && m.IsRefusal() {
		diff.WriteString("  " + safe(brief(m.Guard, codeWidth)) + "\n")
	}
	for i, side := range []string{m.Original, m.Replacement} {
		lines := strings.Split(safeLines(side), "\n")
		for _, line := range lines[:min(len(lines), 8)] {
			fmt.Fprintf(&diff, "%c %.200s\n", "-+"[i], line)
		}
	}
	text := fmt.Sprintf("**%s.** %s, %s (%s)\n\n%s\n", gapTitle(m), code(fmt.Sprintf("%s:%d:%d", d.fromTop(m.File), m.Line, m.Col)), m.Status, code(m.ID), fenced("diff", diff.String(), 4000))
	if m.Invariant != "" {
		text += "- the invariant: " + prose(brief(m.Invariant, 400)) + "\n"
	}
	for line := range strings.Lines(Advice(m)) {
		text += "- " + prose(brief(line, 400)) + "\n"
	}
	if len(gap) > 1 {
		text += fmt.Sprintf("- the same check has %s more\n", plural.Count(len(gap)-1, "uncaught mutant"))
	}
	return text + "\n"
}

var (
	backticks = regexp.MustCompile("`+")
	plainWord = regexp.MustCompile(`^\(?([\pL'-]*\pL|[0-9]+([./][0-9]+)?%?)[),.:;]*$`)
	// hexWord matches what GitHub might link as a commit id. Some ordinary words do, such as "defaced".
	hexWord = regexp.MustCompile(`[a-f0-9]{7}`)
)

// fence returns at least least backticks, and more than the longest run of them in text.
func fence(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// fenced returns a fenced code block of text, cut to at most most bytes. The text must have been through
// safe.
func fenced(language, text string, most int) string {
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	bar := fence(text, 3)
	return bar + language + "\n" + strings.TrimSuffix(text, "\n") + "\n" + bar + "\n"
}

func code(text string) string {
	if text = safe(brief(text, 400)); strings.Contains(text, "`") {
		text = " " + text + " "
	}
	return fence(text, 1) + text + fence(text, 1)
}

// prose formats a sentence that includes the user's text. Anything but an ordinary word is put in a code
// span, the only place where GitHub makes no link, mention or markup of it.
func prose(text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		// A number that opens a line could start a list.
		if !plainWord.MatchString(word) || hexWord.MatchString(word) || i == 0 && word[0] <= '9' {
			bare := strings.TrimRight(word, ",:;")
			words[i] = code(word)
			if bare != "" {
				words[i] = code(bare) + word[len(bare):]
			}
		}
	}
	return strings.Join(words, " ")
}
