package session

import (
	"context"
	"errors"
	"fmt"
	"maps"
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
	// helpers has the changed source files that may be helpers of the tests, if those are the only cause.
	helpers map[string]bool
}

// weakened asks the project both as it is and as it was, since a change can make a helper look like any other source.
func (j *Session) weakened() weakening {
	c, w, certain := j.change, weakening{folders: map[string]bool{}, helpers: map[string]bool{}}, false
	for _, changed := range c.Changes {
		for _, path := range slices.Compact([]string{changed.Old, changed.New}) {
			if path == "" || changed.Old == "" && cache.IsResult(path) {
				continue
			}
			dirs, everywhere := j.Project.weakens(path)
			if path == changed.Old && c.before != nil {
				before, _ := c.before.weakens(c.base.Old(changed))
				for _, dir := range before {
					dirs = append(dirs, c.base.InWorkTree(dir))
				}
			}
			if everywhere || filepath.Base(path) == config.FileName && scratch.Within(filepath.Dir(path), j.Dir) {
				return weakening{all: true}
			}
			for _, dir := range dirs {
				w.folders[dir], w.helpers[path] = true, true
				certain = certain || j.Project.Role(path) != lang.Code
			}
		}
	}
	if certain {
		w.helpers = nil
	}
	return w
}

// A twin identifies a mutant in the merge base's tree.
type twin struct {
	path                  string
	line, col             int
	operator, replacement string
}

// caughtAtBase returns those mutants that the tests which have changed caught
// at the merge base, each with its witness there.
func (j *Session) caughtAtBase(ctx context.Context, weakened weakening, changes map[string]git.Change, mutants []*mutant.Mutant) (map[*mutant.Mutant]*mutant.Witness, error) {
	base, diff := j.change.base, j.change.Diff
	if base == nil || len(weakened.folders) == 0 && !weakened.all {
		return nil, nil
	}
	current := map[twin]*mutant.Mutant{}
	// Files that are swept only when named are named there as they are here.
	settings := *base.Config
	settings.Sweep.Include = nil
	for _, m := range mutants {
		path := filepath.Join(j.Dir, m.File)
		t := twin{base.Before(path), changes[path].OldLine(m.Line), m.Col, m.Operator, m.Replacement}
		if current[t] = m; filepath.Ext(path) != ".go" {
			settings.Sweep.Include = append(settings.Sweep.Include, t.path)
		}
	}
	settings.Sweep.Include = slices.Compact(slices.Sorted(slices.Values(settings.Sweep.Include)))
	dir := base.InCopy(lang.RootOf(j.Config, j.Project.Subjects))
	if len(current) == 0 || !scratch.Exists(dir) {
		return nil, nil
	}
	// A project within another is swept only when named, too.
	var roots []string
	for _, subject := range j.Project.Subjects {
		if root := subject.Root(); base.InCopy(root) != dir {
			roots = append(roots, root)
		}
	}
	before, err := j.openBase(ctx, dir, &settings, nil, roots)
	var found *lang.Found
	if err == nil {
		found, _, err = before.find(ctx, j.Config.Sweep.Helpers)
	}
	if err != nil {
		return nil, atBase(err, diff)
	}
	r := Round{Project: before, narrowing: lang.Narrowing{
		ToMutants: true, ToTests: func(dir string) bool { return weakened.all || weakened.folders[base.InWorkTree(dir)] },
	}}
	twins := map[*mutant.Mutant]*mutant.Mutant{}
	for _, old := range found.Mutants {
		if m := current[twin{filepath.Join(dir, old.File), old.Line, old.Col, old.Operator, old.Replacement}]; m != nil {
			r.Mutants, twins[old] = append(r.Mutants, old), m
		}
	}
	if len(r.Mutants) == 0 {
		return nil, nil
	}
	if _, err = j.Run(ctx, r); mutant.HasReason(err, mutant.CodeNotLoaded) {
		err = j.runEachLanguage(ctx, r)
	}
	// A change to source with checks of its own may well be what mends the tests.
	if mutant.HasReason(err, mutant.BaselineRed) && slices.ContainsFunc(j.Population.Mutants, func(m *mutant.Mutant) bool {
		return m.IsRefusal() && weakened.helpers[filepath.Join(j.Dir, m.File)]
	}) {
		return nil, nil
	}
	if err != nil {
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

// runEachLanguage is for tests that do not load the code of every language. They may still catch the mutants of another.
func (j *Session) runEachLanguage(ctx context.Context, r Round) error {
	byLanguage := map[string][]*mutant.Mutant{}
	for _, m := range r.Mutants {
		byLanguage[m.Language] = append(byLanguage[m.Language], m)
	}
	for _, language := range slices.Sorted(maps.Keys(byLanguage)) {
		if r.Mutants = byLanguage[language]; len(byLanguage) > 1 {
			if _, err := j.Run(ctx, r); err != nil && !untested(err) {
				return err
			}
		}
	}
	return nil
}

// atBase says where a measurement failed. It returns nil if there was simply
// nothing there that could have caught a mutant.
func atBase(err error, diff *git.Diff) error {
	if untested(err) || mutant.HasReason(err, mutant.NoMutants) {
		return nil
	}
	if invalid, ok := errors.AsType[*mutant.Invalid](err); ok && !mutant.HasReason(err, mutant.Interrupted, mutant.BudgetSpent) {
		invalid.Detail = fmt.Sprintf("tests have changed, but what they caught at the merge base (%.12s) cannot be measured: there, %s", diff.Base, invalid.Detail)
		invalid.Hint += "; flags apply to both sides, or sweep without --diff"
	}
	return err
}
