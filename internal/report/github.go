package report

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
)

var (
	annotationText     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// writeAnnotations writes workflow commands for GitHub Actions. Text is escaped so that each command is
// one line, whatever the source contains.
func writeAnnotations(d *Document) ([]byte, error) {
	var out bytes.Buffer
	annotate := func(level, place, title, text string) {
		fmt.Fprintf(&out, "::%s %stitle=%s::%s\n", level, place, annotationProperty.Replace(title), annotationText.Replace(strings.ReplaceAll(text, "##[", `##\x5b`)))
	}
	r, level := d.Sweep, "error"
	if lines := someLoosened(r); len(lines) > 0 {
		annotate("warning", "", "naysay", loosenedTitle+"\n"+strings.Join(lines, "\n"))
	}
	if !r.Valid {
		annotate("error", "", "naysay: invalid run", problemText(r))
	} else if annotate("notice", "", "naysay", outcome(r)); r.Gate.Passed {
		level = "warning"
	}
	// GitHub keeps only the first ten of each level, so there is one for each check, and the worst come first.
	for _, check := range mutant.Checks(reported(r)) {
		m, level := check[0], level
		if m.Known {
			level = "warning"
		}
		s := spanOf(m, d.Sources[m.File])
		place := fmt.Sprintf("file=%s,line=%d,endLine=%d,", annotationProperty.Replace(d.fromTop(m.File)), s.line, s.endLine)
		// GitHub refuses columns for a range of lines.
		if s.line == s.endLine {
			place += fmt.Sprintf("col=%d,endColumn=%d,", s.col, max(s.col, s.endCol-1))
		}
		annotate(level, place, gapTitle(m), fmt.Sprintf("%s: %s\nnaysay show %s", m.Status, gapDetail(m), safe(showArguments(m))))
	}
	return out.Bytes(), nil
}
