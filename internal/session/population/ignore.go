package population

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/usage"
)

// A comment is an ignore comment that has been read.
type comment struct {
	mutant.Ignore
	// names are the families and operators in its brackets. None means all.
	names  []string
	reason string
}

// comments reads the ignore comments, in an order that does not depend on the
// one in which their files were read.
func (p *Population) comments() ([]comment, error) {
	ignores := slices.SortedFunc(slices.Values(p.Ignores), func(a, b mutant.Ignore) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Col, b.Col))
	})
	var comments []comment
	var mistakes []string
	for _, ignore := range ignores {
		c, err := p.readComment(ignore)
		if err != nil {
			return nil, err
		}
		if c.reason == "" {
			mistakes = append(mistakes, c.place()+": naysay:ignore needs a reason")
		}
		comments = append(comments, c)
	}
	if len(mistakes) > 0 {
		return nil, usage.Errorf("%s", strings.Join(mistakes, "\n")).
			WithHint("say why no test can catch it: //naysay:ignore the file was hashed a moment earlier")
	}
	return comments, nil
}

func (p *Population) readComment(ignore mutant.Ignore) (comment, error) {
	c := comment{Ignore: ignore, reason: squeeze(ignore.Text)}
	if rest, narrowed := strings.CutPrefix(c.reason, "["); narrowed {
		list, reason, closed := strings.Cut(rest, "]")
		c.names, c.reason = strings.Fields(strings.ReplaceAll(list, ",", " ")), strings.TrimSpace(reason)
		if !closed || len(c.names) == 0 {
			return c, usage.Errorf("%s: naysay:ignore has a [ without a list of operators and a ]", c.place()).
				WithHint("write it as //naysay:ignore[compare,logic.force] REASON")
		}
	}
	for _, name := range c.names {
		if err := p.checkName(c.place(), name); err != nil {
			return c, err
		}
	}
	// A colon or a dash alone does not count as a reason.
	for _, lead := range []string{":", "//", "-- ", "- "} {
		c.reason = strings.TrimSpace(strings.TrimPrefix(c.reason+" ", lead))
	}
	return c, nil
}

func (c comment) place() string { return fmt.Sprintf("%s:%d:%d", c.File, c.Line, c.Col) }

// claim matches the comment against the mutants of its file.
func (c comment) claim(mutants []*mutant.Mutant) claim {
	line := c.Line
	if c.OwnLine {
		line++
	}
	// Refusals are matched apart from other mutants. Otherwise a comment on an if line would cover only the
	// comparison there, and not the refusal that it guards.
	refusals := filter(mutants, (*mutant.Mutant).IsRefusal)
	// A site of a later operator on the line does not take the comment from the refusal that it covered before.
	refusals = slices.Concat(covered(filter(refusals, isOfFirstRelease), line), filter(covered(refusals, line), func(m *mutant.Mutant) bool { return !isOfFirstRelease(m) }))
	found := filter(mutants, func(m *mutant.Mutant) bool {
		meant := len(c.names) == 0 || slices.ContainsFunc(c.names, func(name string) bool { return named(m, name) })
		return meant && (slices.Contains(refusals, m) || !m.IsRefusal() && m.Line == line)
	})
	result := claim{place: c.place(), reason: c.reason, mutants: found}
	switch {
	case len(found) > 0:
	case len(c.names) > 0:
		result.mismatch = fmt.Sprintf("naysay:ignore covers nothing: line %d has no site of %s", line, strings.Join(c.names, " or "))
	default:
		result.mismatch = fmt.Sprintf("naysay:ignore covers nothing: line %d has neither a site nor the guard of one", line)
	}
	return result
}

// covered returns the refusals on a line, or else those that the line guards.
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
