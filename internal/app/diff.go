package app

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/scratch"
)

// sweepChange judges the mutants on changed lines, the declared ones, and
// those that changed tests used to catch. Of the last, only the lost stay in
// the result.
func (j *job) sweepChange(ctx context.Context) error {
	r, checkout := j.result, git.Checkout{Dir: j.Dir, Procs: j.procs}
	all, exclusions := r.Mutants, r.Exclusions
	r.Mutants, r.Exclusions = []*mutant.Mutant{}, []mutant.Exclusion{}
	diff, err := checkout.Diff(ctx, j.Diff, j.newFolder())
	if err != nil {
		return err
	}
	r.Scope.Diff = &mutant.Diff{Ref: j.Diff, Base: diff.Base, Files: len(diff.Changes)}
	changes := changesByFile(diff, all, j.Dir)
	var untouched []*mutant.Mutant
	for _, m := range all {
		change, changed := changes[filepath.Join(j.Dir, m.File)]
		// A refusal under a changed condition is a changed check.
		guarded := m.IsRefusal() && m.GuardLine > 0 && change.Touches(m.GuardLine, m.GuardEndLine)
		if m.Operator == mutant.DeclaredOperator || changed && (guarded || change.Touches(m.Line, m.LastLine())) {
			r.Mutants = append(r.Mutants, m)
		} else if unjudged(m) {
			untouched = append(untouched, m)
		}
	}
	for _, exclusion := range exclusions {
		exclusion.Mutants = slices.DeleteFunc(exclusion.Mutants, func(id string) bool {
			return !slices.ContainsFunc(r.Mutants, func(m *mutant.Mutant) bool { return m.ID == id })
		})
		if len(exclusion.Mutants) > 0 {
			r.Exclusions = append(r.Exclusions, exclusion)
		}
	}

	caught, err := j.caughtAtBase(ctx, diff, changes, untouched)
	if err != nil {
		return err
	}
	r.Scope.Diff.Rechecked = len(caught)
	rechecked := slices.DeleteFunc(untouched, func(m *mutant.Mutant) bool { return caught[m] == nil })
	err = j.judgeSome(ctx, slices.Concat(r.Mutants, rechecked), nil)
	if err != nil && !hasReason(err, mutant.Interrupted, mutant.BudgetSpent) {
		return err
	}
	for _, m := range rechecked {
		if m.Status.Against() {
			m.Lost = caught[m]
			r.Mutants = append(r.Mutants, m)
		}
	}
	slices.SortStableFunc(r.Mutants, mutant.Compare)
	return err
}

// changesByFile indexes a diff by the files' present paths. A changed
// submodule is one change, of its folder, and all of its files count as new.
func changesByFile(diff *git.Diff, mutants []*mutant.Mutant, dir string) map[string]git.Change {
	changes := map[string]git.Change{}
	for _, change := range diff.Changes {
		changes[change.New] = change
		if info, err := os.Lstat(change.New); err != nil || !info.IsDir() {
			continue
		}
		for _, m := range mutants {
			if path := filepath.Join(dir, m.File); scratch.Within(change.New, path) {
				changes[path] = git.Change{New: path}
			}
		}
	}
	return changes
}
