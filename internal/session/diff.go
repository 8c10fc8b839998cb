package session

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session/shard"
)

// SweepChange judges the mutants on changed lines, and the declared ones. It also judges those that changed
// tests caught at the merge base, but keeps such a mutant in the result only if it is no longer caught.
func (s *Session) SweepChange(ctx context.Context) error {
	r, diff := s.Result, s.change.Diff
	all, exclusions := r.Mutants, r.Exclusions
	r.Mutants, r.Exclusions = []*mutant.Mutant{}, []mutant.Exclusion{}
	changes := ChangesByFile(diff, all, s.Dir)
	var untouched []*mutant.Mutant
	for _, m := range all {
		change, changed := changes[filepath.Join(s.Dir, m.File)]
		// A refusal under a changed condition is a changed check.
		guarded := m.IsRefusal() && m.GuardLine > 0 && change.Touches(m.GuardLine, m.GuardEndLine)
		// An exclusion that the change adds is to be seen in its result.
		if m.Operator == mutant.DeclaredOperator || slices.Contains(s.change.excluded, m.ID) || changed && (guarded || change.Touches(m.Line, m.LastLine())) {
			r.Mutants = append(r.Mutants, m)
		} else if m.Unjudged() {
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

	if s.assignShard(); r.Shard != nil {
		untouched, _ = shard.Share(untouched, r.Shard)
	}
	weakened := s.weakened()
	caught, err := s.caughtAtBase(ctx, weakened, changes, untouched)
	if err != nil {
		return err
	}
	r.Scope.Diff.Rechecked = len(caught)
	rechecked := slices.DeleteFunc(untouched, func(m *mutant.Mutant) bool { return caught[m] == nil })
	err = s.judgeChange(ctx, diff, weakened.all, slices.Concat(r.Mutants, rechecked))
	if err != nil && !mutant.HasReason(err, mutant.Interrupted, mutant.BudgetSpent) {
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

// judgeChange judges some mutants, and also runs the tests of the other files that changed. A change that
// leaves those red must not pass merely because it has no mutant.
func (s *Session) judgeChange(ctx context.Context, diff *git.Diff, everywhere bool, some []*mutant.Mutant) error {
	narrowing := lang.Narrowing{ToMutants: !everywhere}
	for _, change := range diff.Changes {
		for _, path := range slices.Compact([]string{change.Old, change.New}) {
			if role := s.Project.Role(path); role == lang.Test || role == lang.Code && s.Project.Covers(path) && !s.Project.dormant(path) {
				narrowing.Changed = append(narrowing.Changed, path)
			} else if role == lang.Code && path == change.New {
				s.Result.Scope.Diff.Outside = append(s.Result.Scope.Diff.Outside, fspath.Relative(s.Dir, path))
			}
		}
	}
	if slices.ContainsFunc(some, (*mutant.Mutant).Unjudged) {
		return s.JudgeSome(ctx, some, narrowing, nil)
	}
	if !everywhere && len(narrowing.Changed) == 0 {
		return nil
	}
	if err := s.judge(ctx, Round{Project: s.Project, narrowing: narrowing}); !untested(err) {
		return err
	}
	s.Result.Controls = s.Result.Controls[:0] // with nothing to catch, no test is needed
	return nil
}

// ChangesByFile indexes a diff by the files' present paths. A changed
// submodule is one change, of its folder, and all of its files count as new.
func ChangesByFile(diff *git.Diff, mutants []*mutant.Mutant, dir string) map[string]git.Change {
	changes := map[string]git.Change{}
	for _, change := range diff.Changes {
		changes[change.New] = change
		if info, err := os.Lstat(change.New); err != nil || !info.IsDir() {
			continue
		}
		for _, m := range mutants {
			if path := filepath.Join(dir, m.File); fspath.Within(change.New, path) {
				changes[path] = git.Change{New: path}
			}
		}
	}
	return changes
}
