package population

import (
	"fmt"
	"slices"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/mutant"
)

// ExclusionFor returns the [[exclude]] table that matches a mutant alone. If there is none, it returns instead a comment
// that says how to exclude it. The population must have all operators selected.
func (p *Population) ExclusionFor(m *mutant.Mutant, reason string) (table *config.Exclude, advice string) {
	if m.Operator == mutant.DeclaredOperator {
		return nil, fmt.Sprintf("# Remove the [[mutant]] table that edits %s.\n", m.Place())
	}
	file := p.fromRoot(m.File)
	for _, fragment := range []string{squeeze(m.Original), squeeze(m.Guard)} {
		if found, _ := p.match(filter(p.byFile(p.Mutants)[file], isMutated), fragment, m.Operator); fragment != "" && slices.Equal(found, []*mutant.Mutant{m}) {
			return &config.Exclude{File: file, Fragment: fragment, Operator: m.Operator, Matches: 1, Reason: reason}, ""
		}
	}
	return nil, fmt.Sprintf("# No table names it alone. End line %d of %s with this comment, which covers each %s there:\n# naysay:ignore[%s] %s\n", m.Line, m.File, m.Operator, m.Operator, squeeze(reason))
}
