package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/naysay/naysay/internal/cache"
	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/lang/golang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/scratch"
	"github.com/naysay/naysay/internal/usage"
)

// weakened returns the folders whose tests a change could have weakened, or
// that it could be any.
func (j *job) weakened(diff *git.Diff) (folders map[string]bool, all bool) {
	folders = map[string]bool{}
	for _, change := range diff.Changes {
		for _, path := range []string{change.Old, change.New} {
			if path == "" || change.Old == "" && cache.IsResult(path) {
				continue
			}
			dirs, everywhere := j.subject.Weakens(path)
			if everywhere || path == filepath.Join(j.config.Root, config.FileName) {
				return nil, true
			}
			for _, dir := range dirs {
				folders[dir] = true
			}
		}
	}
	return folders, false
}

// A twin identifies a mutant in the merge base's tree.
type twin struct {
	path                  string
	line, col             int
	operator, replacement string
}

// caughtAtBase returns those mutants that the tests which have changed caught
// at the merge base, each with its witness there.
func (j *job) caughtAtBase(ctx context.Context, diff *git.Diff, changes map[string]git.Change, mutants []*mutant.Mutant) (map[*mutant.Mutant]*mutant.Witness, error) {
	folders, everywhere := j.weakened(diff)
	if len(mutants) == 0 || len(folders) == 0 && !everywhere {
		return nil, nil
	}
	top := scratch.Surround(diff.Top, j.newFolder())
	if err := (git.Checkout{Dir: j.Dir, Procs: j.procs}).Extract(ctx, diff, top, j.newFolder()); err != nil {
		return nil, err
	}
	move := func(path, from, to string) string {
		rel, _ := filepath.Rel(from, path)
		return filepath.Join(to, rel)
	}
	current := map[twin]*mutant.Mutant{}
	for _, m := range mutants {
		t := twin{filepath.Join(j.Dir, m.File), m.Line, m.Col, m.Operator, m.Replacement}
		if change, changed := changes[t.path]; changed {
			t.path, t.line = change.Old, change.OldLine(m.Line)
		}
		current[t] = m
	}

	root := j.subject.Tool.Root()
	for _, manifest := range []string{"go.mod", "go.work"} {
		if old := changes[filepath.Join(root, manifest)].Old; old != "" {
			root = filepath.Dir(old) // the module has moved
		}
	}
	dir := move(root, diff.Top, top)
	if _, err := os.Stat(dir); err != nil {
		return nil, nil // the module is new
	}
	// The config is part of the change, and can switch tests off.
	settings, err := config.Load(move(j.config.Root, diff.Top, top))
	if err != nil {
		settings = &config.Config{}
	}
	base, err := j.open(ctx, dir, []string{"./..."}, settings)
	if _, noModule := errors.AsType[*usage.Error](err); noModule && !holdsModule(dir) {
		return nil, nil
	}
	var found *golang.Found
	if err == nil {
		found, err = base.Find(ctx, j.config.Sweep.Helpers)
	}
	if err != nil {
		return nil, atBase(err, diff)
	}
	r := round{subject: base, narrowing: golang.Narrowing{
		ToMutants: true, ToTests: func(dir string) bool { return everywhere || folders[move(dir, top, diff.Top)] },
	}}
	twins := map[*mutant.Mutant]*mutant.Mutant{}
	for _, old := range found.Mutants {
		if m := current[twin{move(filepath.Join(dir, old.File), top, diff.Top), old.Line, old.Col, old.Operator, old.Replacement}]; m != nil {
			r.mutants, twins[old] = append(r.mutants, old), m
		}
	}
	if _, err := j.run(ctx, r); err != nil {
		return nil, atBase(err, diff)
	}
	caught := map[*mutant.Mutant]*mutant.Witness{}
	for old, m := range twins {
		if old.Status.For() {
			caught[m] = old.Witness
		}
	}
	return caught, nil
}

func holdsModule(dir string) bool {
	_, noModule := os.Stat(filepath.Join(dir, "go.mod"))
	_, noWorkspace := os.Stat(filepath.Join(dir, "go.work"))
	return noModule == nil || noWorkspace == nil
}

// atBase says where a measurement failed. It returns nil if there was simply
// nothing there that could have caught a mutant.
func atBase(err error, diff *git.Diff) error {
	if untested(err) || hasReason(err, mutant.NoMutants) {
		return nil
	}
	if invalid, ok := errors.AsType[*mutant.Invalid](err); ok && !hasReason(err, mutant.Interrupted, mutant.BudgetSpent) {
		invalid.Detail = fmt.Sprintf("tests have changed, but what they caught at the merge base (%.12s) cannot be measured: there, %s", diff.Base, invalid.Detail)
		invalid.Hint += "; flags apply to both sides, or sweep without --diff"
	}
	return err
}
