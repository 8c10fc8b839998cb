package session

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/languages"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session/cache"
	"github.com/naysay/naysay/internal/session/change"
)

// A weakening has the folders whose tests a change could have weakened, or says that it could be any.
type weakening struct {
	folders map[string]bool
	all     bool
	// doubtful is set if the only cause is source that may be a helper of the tests, or may be the code under test.
	doubtful bool
}

func (s *Session) weakened() weakening {
	c, w := s.change, weakening{folders: map[string]bool{}, doubtful: true}
	for _, changed := range c.Changes {
		for _, path := range slices.Compact([]string{changed.Old, changed.New}) {
			if path == "" || changed.Old == "" && cache.IsResult(path) {
				continue
			}
			dirs, everywhere := s.Project.weakens(path)
			if everywhere || filepath.Base(path) == config.FileName && fspath.Within(filepath.Dir(path), s.Dir) {
				return weakening{all: true}
			}
			for _, dir := range dirs {
				w.folders[dir], w.doubtful = true, w.doubtful && s.Project.Role(path) == lang.Code
			}
		}
		for _, dir := range s.Project.helped(changed.New, changed) {
			w.folders[dir] = true
		}
		// A change can move a project, or make a helper look like any other source.
		if c.before != nil && changed.Old != "" {
			dirs, _ := c.before.weakens(c.base.Old(changed))
			for _, dir := range append(dirs, c.before.helped(c.base.Old(changed), changed.Reversed())...) {
				w.folders[c.base.InWorkTree(dir)] = true
			}
		}
	}
	return w
}

// helped returns the folders of the tests whose helpers a change to a source file touches.
func (p *Project) helped(path string, c git.Change) (dirs []string) {
	at := slices.IndexFunc(languages.All, func(l lang.Language) bool { return slices.Contains(l.Extensions, filepath.Ext(path)) })
	if at < 0 || p.Role(path) == lang.Test {
		return nil
	}
	if p.helpers[at] == nil {
		p.helpers[at] = &change.Helpers{}
		for _, file := range p.Walk(lang.RootOf(p.Config, p.Subjects)) {
			switch h := p.helpers[at]; {
			case !slices.Contains(languages.All[at].Extensions, filepath.Ext(file)):
			case p.Role(file) == lang.Test:
				h.Tests = append(h.Tests, file)
			case p.Role(file) == lang.Code:
				h.Sources = append(h.Sources, file)
			}
		}
	}
	tests, touched := p.helpers[at].Touched(path, c.Touches)
	if !touched {
		return nil
	}
	// Go's tests are chosen by their package's folder, and the others by their project's.
	for _, file := range append(tests, path) {
		dirs = append(dirs, filepath.Dir(file))
		for _, subject := range p.Subjects {
			if subject.Role(file) != lang.Foreign && filepath.Ext(file) != ".go" {
				dirs = append(dirs, subject.Root)
			}
		}
	}
	return dirs
}

// A twin identifies a mutant in the merge base's tree.
type twin struct {
	path                  string
	line, col             int
	operator, replacement string
}

// caughtAtBase returns those mutants that the tests which have changed caught
// at the merge base, each with its witness there.
func (s *Session) caughtAtBase(ctx context.Context, weakened weakening, changes map[string]git.Change, mutants []*mutant.Mutant) (map[*mutant.Mutant]*mutant.Witness, error) {
	base, diff := s.change.base, s.change.Diff
	if base == nil || len(weakened.folders) == 0 && !weakened.all {
		return nil, nil
	}
	current := map[twin]*mutant.Mutant{}
	// Files that are swept only when named are named there as they are here.
	settings := *base.Config
	settings.Sweep.Include = nil
	for _, m := range mutants {
		path := filepath.Join(s.Dir, m.File)
		t := twin{base.Before(path), changes[path].OldLine(m.Line), m.Col, m.Operator, m.Replacement}
		if current[t] = m; filepath.Ext(path) != ".go" {
			settings.Sweep.Include = append(settings.Sweep.Include, t.path)
		}
	}
	settings.Sweep.Include = slices.Compact(slices.Sorted(slices.Values(settings.Sweep.Include)))
	dir := base.InCopy(lang.RootOf(s.Config, s.Project.Subjects))
	if len(current) == 0 || !fspath.Exists(dir) {
		return nil, nil
	}
	// A project within another is swept only when named, too.
	var roots []string
	for _, subject := range s.Project.Subjects {
		if root := subject.Root; base.InCopy(root) != dir {
			roots = append(roots, root)
		}
	}
	before, err := s.openBase(ctx, dir, &settings, nil, roots)
	var found *lang.Found
	if err == nil {
		found, _, err = before.find(ctx, s.Config.Sweep.Helpers)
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
	if _, err = s.runCached(ctx, r); mutant.HasReason(err, mutant.CodeNotLoaded) {
		err = s.runEachLanguage(ctx, r)
	}
	// The change may well be what mends the tests there, or skips the one that is red.
	if mutant.HasReason(err, mutant.BaselineRed) && weakened.doubtful {
		return nil, nil
	}
	if mutant.HasReason(err, mutant.BaselineRed) && before.Skip != s.Skip {
		skipping := *base.Config
		skipping.Sweep.Skip, base.Config = s.Skip, &skipping
		return s.caughtAtBase(ctx, weakened, changes, mutants)
	}
	// Likewise it may name the build that the tests always needed, as the first config does.
	if build := s.own.JavaScript.Build; mutant.HasReason(err, mutant.BaselineRed) && len(build) > 0 && len(base.Config.JavaScript.Build) == 0 {
		building := *base.Config
		building.JavaScript.Build, base.Config = build, &building
		return s.caughtAtBase(ctx, weakened, changes, mutants)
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
func (s *Session) runEachLanguage(ctx context.Context, r Round) error {
	byLanguage := map[string][]*mutant.Mutant{}
	for _, m := range r.Mutants {
		byLanguage[m.Language] = append(byLanguage[m.Language], m)
	}
	for _, language := range slices.Sorted(maps.Keys(byLanguage)) {
		if r.Mutants = byLanguage[language]; len(byLanguage) > 1 {
			if _, err := s.runCached(ctx, r); err != nil && !untested(err) {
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
