package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/cache"
	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/scratch"
)

// A weakening has the folders whose tests a change could have weakened, or says that it could be any.
type weakening struct {
	folders map[string]bool
	all     bool
}

func (j *job) weakened(diff *git.Diff) weakening {
	folders := map[string]bool{}
	for _, change := range diff.Changes {
		for _, path := range []string{change.Old, change.New} {
			if path == "" || change.Old == "" && cache.IsResult(path) {
				continue
			}
			dirs, everywhere := j.project.weakens(path)
			if everywhere || path == filepath.Join(j.config.Root, config.FileName) {
				return weakening{all: true}
			}
			for _, dir := range dirs {
				folders[dir] = true
			}
		}
	}
	return weakening{folders: folders}
}

// A twin identifies a mutant in the merge base's tree.
type twin struct {
	path                  string
	line, col             int
	operator, replacement string
}

// caughtAtBase returns those mutants that the tests which have changed caught
// at the merge base, each with its witness there.
func (j *job) caughtAtBase(ctx context.Context, diff *git.Diff, weakened weakening, changes map[string]git.Change, mutants []*mutant.Mutant) (map[*mutant.Mutant]*mutant.Witness, error) {
	folders, everywhere := weakened.folders, weakened.all
	if len(mutants) == 0 || len(folders) == 0 && !everywhere {
		return nil, nil
	}
	top, err := j.temp.Surround(diff.Top, j.newFolder())
	if err == nil {
		err = git.Checkout{Dir: j.Dir, Procs: j.procs}.Extract(ctx, diff, scratch.Dir(top), j.newFolder())
	}
	if err != nil {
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

	root := lang.RootOf(j.config, j.project.subjects)
	for _, manifest := range []string{"go.mod", "go.work"} {
		if old := changes[filepath.Join(root, manifest)].Old; old != "" {
			root = filepath.Dir(old) // the module has moved
		}
	}
	dir := move(root, diff.Top, top)
	if _, err := os.Stat(dir); err != nil {
		return nil, nil // the project is new
	}
	// The config is part of the change, and can switch tests off.
	settings, err := config.Load(move(j.config.Root, diff.Top, top))
	if err != nil || !scratch.Within(settings.Root, dir) && !scratch.Within(dir, settings.Root) {
		settings = &config.Config{Root: dir}
	}
	// Files that are swept only when named are named there as they are here.
	settings.Sweep.Include = nil
	for t := range current {
		if filepath.Ext(t.path) != ".go" {
			settings.Sweep.Include = append(settings.Sweep.Include, move(t.path, diff.Top, top))
		}
	}
	settings.Sweep.Include = slices.Compact(slices.Sorted(slices.Values(settings.Sweep.Include)))
	base, err := j.openAt(ctx, dir, nil, settings, func(path string) string { return move(path, top, diff.Top) }, func(string) bool { return false })
	var found *lang.Found
	if err == nil {
		found, _, err = base.find(ctx, j.config.Sweep.Helpers)
	}
	if err != nil {
		return nil, atBase(err, diff)
	}
	r := round{project: base, narrowing: lang.Narrowing{
		ToMutants: true, ToTests: func(dir string) bool { return everywhere || folders[move(dir, top, diff.Top)] },
	}}
	twins := map[*mutant.Mutant]*mutant.Mutant{}
	for _, old := range found.Mutants {
		if m := current[twin{move(filepath.Join(dir, old.File), top, diff.Top), old.Line, old.Col, old.Operator, old.Replacement}]; m != nil {
			r.mutants, twins[old] = append(r.mutants, old), m
		}
	}
	if len(r.mutants) == 0 {
		return nil, nil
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
