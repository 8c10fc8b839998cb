package population

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/usage"
)

// sortedIgnores keeps a result from depending on the order in which files were read.
func (p *Population) sortedIgnores() []mutant.Ignore {
	return slices.SortedFunc(slices.Values(p.Ignores), func(a, b mutant.Ignore) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Col, b.Col))
	})
}

func (p *Population) checkReasons() error {
	var mistakes []string
	for _, ignore := range p.sortedIgnores() {
		if reasonOf(ignore) == "" {
			mistakes = append(mistakes, placeOf(ignore)+": naysay:ignore needs a reason")
		}
	}
	if len(mistakes) > 0 {
		return usage.Errorf("%s", strings.Join(mistakes, "\n")).
			WithHint("say why no test can catch it: //naysay:ignore the file was hashed a moment earlier")
	}
	return nil
}

func placeOf(ignore mutant.Ignore) string {
	return fmt.Sprintf("%s:%d:%d", ignore.File, ignore.Line, ignore.Col)
}

// reasonOf drops the punctuation with which people introduce a reason.
func reasonOf(ignore mutant.Ignore) string {
	reason := squeeze(ignore.Text)
	for _, lead := range []string{":", "//", "-- ", "- "} {
		reason = strings.TrimSpace(strings.TrimPrefix(reason+" ", lead))
	}
	return reason
}

// ignoreClaim matches a comment against the mutants of its file.
func ignoreClaim(ignore mutant.Ignore, mutants []*mutant.Mutant) claim {
	line := ignore.Line
	if ignore.OwnLine {
		line++
	}
	c := claim{place: placeOf(ignore), reason: reasonOf(ignore), mutants: covered(mutants, line)}
	if len(c.mutants) == 0 {
		c.mismatch = fmt.Sprintf("naysay:ignore covers nothing: line %d has neither a site nor the guard of one", line)
	}
	return c
}

// covered returns the mutants on a line, or else those that the line guards.
func covered(mutants []*mutant.Mutant, line int) []*mutant.Mutant {
	on := filter(mutants, func(m *mutant.Mutant) bool { return m.Line <= line && line <= m.LastLine() })
	guarded := filter(mutants, func(m *mutant.Mutant) bool { return m.GuardLine == line })
	// A comment on a check inside a callback means that check, not the
	// statement that began further up and holds the callback.
	candidates := slices.Concat(on, guarded)
	on = filter(on, func(outer *mutant.Mutant) bool {
		return outer.Line == line || !slices.ContainsFunc(candidates, func(inner *mutant.Mutant) bool { return encloses(outer, inner) })
	})
	if len(on) > 0 {
		return on
	}
	return guarded
}

func encloses(outer, inner *mutant.Mutant) bool {
	return outer.Start <= inner.Start && inner.End <= outer.End && inner.End-inner.Start < outer.End-outer.Start
}
