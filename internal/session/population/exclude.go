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
		if exclude.Folder != "" {
			claims, p.excludedFolders = append(claims, p.folderClaim(exclude)), append(p.excludedFolders, exclude)
		} else {
			claims = append(claims, p.excludeClaim(exclude, files))
		}
	}
	for _, comment := range comments {
		claims = append(claims, comment.claim(files[p.fromRoot(comment.File)]))
	}
	if err := checkClaims(claims); err != nil {
		return exclusions, err
	}
	for _, c := range claims {
		exclusion := mutant.Exclusion{Source: c.place, Reason: c.reason}
		for _, m := range withCompanions(c.mutants, files, p.fromRoot) {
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
		case p.absent(e.File):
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
	// The count may be that of the first release, so that a new operator breaks no exclusion.
	before, uncheckedBefore := p.match(filter(mutants, isOfFirstRelease), e.Fragment, e.Operator)
	mutants = filter(mutants, isMutated)
	var unchecked bool
	if c.mutants, unchecked = p.match(mutants, e.Fragment, e.Operator); len(before) == e.Matches || uncheckedBefore && len(c.mutants) != e.Matches {
		c.mutants = before
	} else if !unchecked && len(c.mutants) != e.Matches {
		lines := []string{fmt.Sprintf("%s, found %d", expected, len(c.mutants))}
		for _, m := range c.mutants {
			lines = append(lines, fmt.Sprintf("  %s: %s: %s", m.Place(), m.Operator, short(m.Original)))
		}
		c.mismatch, c.hint = strings.Join(lines, "\n"), p.operatorHint(mutants, e)
	}
	return c
}

func isOfFirstRelease(m *mutant.Mutant) bool { return !mutant.IsLater(m.Operator) }
func isMutated(m *mutant.Mutant) bool        { return !m.Retired }

// withCompanions adds to some excluded mutants those of later operators that take away the same guard: the stop
// after a refusal, and the new edit of a retired site. Whoever excluded the guard as unsafe to remove meant those too.
func withCompanions(excluded []*mutant.Mutant, files map[string][]*mutant.Mutant, fromRoot func(string) string) []*mutant.Mutant {
	all, seen := slices.Clone(excluded), map[*mutant.Mutant]bool{}
	for _, m := range excluded {
		seen[m] = true
	}
	for _, m := range filter(excluded, (*mutant.Mutant).IsRefusal) {
		for _, other := range files[fromRoot(m.File)] {
			stops := other.Operator == "refusal.fallthrough" && other.CheckLine == m.CheckLine
			if replaces := m.Retired && mutant.IsLater(other.Operator) && other.Start < m.End && m.Start < other.End; (stops || replaces) && !seen[other] {
				all, seen[other] = append(all, other), true
			}
		}
	}
	return all
}

// folderClaim covers all mutants in a folder, however many there are.
func (p *Population) folderClaim(e config.Exclude) claim {
	c := claim{place: e.Place, reason: e.Reason, mutants: filter(p.Mutants, func(m *mutant.Mutant) bool { return e.HoldsFile(p.fromRoot(m.File)) })}
	if info, err := os.Stat(filepath.Join(p.Root, e.Folder)); (err != nil || !info.IsDir()) && !p.absent(e.Folder) {
		c.mismatch = "there is no folder " + p.fromDir(e.Folder)
	}
	return c
}

func (p *Population) inExcludedFolder(file string) bool {
	return slices.ContainsFunc(p.excludedFolders, func(e config.Exclude) bool { return e.HoldsFile(file) })
}

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(v T) bool { return !keep(v) })
}
