package population

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/plural"
)

// A claim is an exclusion or an ignore comment, with what it matched.
type claim struct {
	place, reason string
	mutants       []*mutant.Mutant
	// mismatch says why the claim does not hold, if it does not.
	mismatch string
	// hint is advice for this claim alone, besides the advice for any mismatch.
	hint string
}

// Exclude marks the mutants that the config's exclusions and the ignore
// comments cover. It lists those that cover a selected mutant, and the list is
// never nil. If any does not match as it says, nothing is marked, and the
// error names them all.
func (p *Population) Exclude(excludes []config.Exclude) ([]mutant.Exclusion, error) {
	exclusions := []mutant.Exclusion{}
	for _, exclude := range excludes {
		if exclude.Operator == "" {
			continue
		}
		if err := p.checkName(exclude.Place, exclude.Operator); err != nil {
			return exclusions, err
		}
	}
	comments, err := p.comments()
	if err != nil {
		return exclusions, err
	}
	files := p.byFile(p.Mutants)
	var claims []claim
	for _, exclude := range excludes {
		claims = append(claims, p.excludeClaim(exclude, files))
	}
	for _, comment := range comments {
		claims = append(claims, comment.claim(files[p.fromRoot(comment.File)]))
	}
	if err := checkClaims(claims); err != nil {
		return exclusions, err
	}
	for _, c := range claims {
		exclusion := mutant.Exclusion{Source: c.place, Reason: c.reason}
		for _, m := range c.mutants {
			if m.Status != mutant.Excluded {
				m.Status, m.Reason = mutant.Excluded, c.reason
			}
			if p.selects(m) {
				exclusion.Mutants = append(exclusion.Mutants, m.ID)
			}
		}
		if len(exclusion.Mutants) > 0 {
			exclusions = append(exclusions, exclusion)
		}
	}
	return exclusions, nil
}

func checkClaims(claims []claim) error {
	var mismatches []string
	hints := []string{"check that the reason still holds, then correct or remove the exclusion; `naysay list` shows the sites"}
	for _, c := range claims {
		if c.mismatch != "" {
			mismatches = append(mismatches, c.place+": "+c.mismatch)
		}
		if c.hint != "" {
			hints = append(hints, "at "+c.place+", "+c.hint)
		}
	}
	if len(mismatches) == 0 {
		return nil
	}
	return mutant.Invalidf(mutant.ExclusionMismatch, "%s", strings.Join(mismatches, "\n")).WithHint("%s", strings.Join(hints, "; "))
}

func (p *Population) excludeClaim(e config.Exclude, files map[string][]*mutant.Mutant) claim {
	c := claim{place: e.Place, reason: e.Reason}
	expected := fmt.Sprintf("expected %q to match %s in %s", squeeze(e.Fragment), plural.Count(e.Matches, strings.TrimSpace(e.Operator+" site")), p.fromDir(e.File))
	mutants, swept := files[e.File]
	if !swept {
		switch info, err := os.Stat(filepath.Join(p.Root, e.File)); {
		case errors.Is(err, fs.ErrNotExist):
			// An exclusion is not checked when its file is outside the sweep. But a file that is gone is
			// outside every sweep, so that is always a mismatch.
			c.mismatch = expected + ", found 0: the file does not exist"
		case err != nil:
			c.mismatch = expected + ", found 0: " + errors.Unwrap(err).Error()
		case info.IsDir():
			c.mismatch = expected + ", found 0: that is a folder, not a file"
		case p.InScope(e.File) && !p.Dormant(e.File):
			c.mismatch = expected + ", found 0: naysay does not mutate that file"
		}
		return c
	}
	var unchecked bool
	if c.mutants, unchecked = p.match(mutants, e.Fragment, e.Operator); !unchecked && len(c.mutants) != e.Matches {
		lines := []string{fmt.Sprintf("%s, found %d", expected, len(c.mutants))}
		for _, m := range c.mutants {
			lines = append(lines, fmt.Sprintf("  %s: %s: %s", m.Place(), m.Operator, short(m.Original)))
		}
		c.mismatch, c.hint = strings.Join(lines, "\n"), p.operatorHint(mutants, e)
	}
	return c
}

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(v T) bool { return !keep(v) })
}
