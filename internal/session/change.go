package session

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/languages"
	rules "github.com/naysay/naysay/internal/lang/rule/finder"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session/change"
	"github.com/naysay/naysay/internal/session/population"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A changeUnderTest is what a sweep under --diff knows of the change and its merge base.
type changeUnderTest struct {
	*git.Diff
	// base is nil if nothing has changed, or the project is new. before is the project there, if it can be opened.
	base   *change.Base
	before *Project
	// nested has the folders, and dropped the files, that are swept although the patterns alone would leave them out.
	nested, dropped []string
	// excluded has the ids of the mutants that the change excludes.
	excluded []string
}

// openChange finds the change, and holds the session to the stricter of its own settings and the merge base's.
func (s *Session) openChange(ctx context.Context) error {
	checkout := git.Checkout{Dir: s.Dir, Procs: s.Procs}
	diff, err := checkout.Diff(ctx, s.Diff, s.NewFolder())
	if err != nil {
		return err
	}
	s.change = &changeUnderTest{Diff: diff}
	record := &mutant.Diff{Ref: s.Diff, Base: diff.Base, Files: len(diff.Changes)}
	defer func() { s.Result.Scope.Diff = record }()
	if len(diff.Changes) == 0 {
		return nil
	}
	top, err := s.Temp.Surround(diff.Top, s.NewFolder())
	if err == nil {
		err = checkout.Extract(ctx, diff, scratch.Dir(top), s.NewFolder())
	}
	if err != nil {
		return err
	}
	base := change.NewBase(diff, top, s.Dir, s.own.Root)
	if s.change.base = base; base == nil {
		return nil
	}
	s.Config, record.Loosened = base.Stricter(s.own, func(rule config.Rule) bool {
		_, err := rules.Find(s.own.Root, []config.Rule{rule})
		return err == nil
	})
	before, _ := languages.Select(base.Config.Sweep.Ops, "") // another version's names select none
	now, _ := languages.Select(s.own.Sweep.Ops, "")
	var lost []string
	for _, op := range before {
		if !languages.Has(now, op.Name) {
			lost = append(lost, op.Name)
		}
	}
	if len(lost) > 0 {
		s.Config.Sweep.Ops = slices.Clone(lost)
		for _, op := range now {
			s.Config.Sweep.Ops = append(s.Config.Sweep.Ops, op.Name)
		}
		record.Loosened = append(record.Loosened, mutant.Loosenf(mutant.SettingLowered, "ops loses %s"+change.StillApplies, strings.Join(languages.ByFamily(lost), ", ")))
	}
	return s.applyConfig()
}

// openBase opens the project at the merge base.
func (s *Session) openBase(ctx context.Context, dir string, c *config.Config, patterns, also []string) (*Project, error) {
	base := s.change.base
	var there []string
	for _, path := range also {
		if path = base.Before(path); fspath.Exists(path) {
			there = append(there, path)
		}
	}
	return s.openAt(ctx, opening{dir, c, patterns, there, base.InWorkTree, func(string) bool { return false }})
}

// widen opens the project again if the change touches one within it, or has put source out of the
// sweep's reach, as by deleting all of a package's tests.
func (s *Session) widen(ctx context.Context) (err error) {
	c, now := s.change, s.Project
	c.nested = change.Nested(c.Diff, s.own.Root, now.Scope, func(path string) bool {
		return now.under(path) && !now.Covers(path) && (filepath.Ext(path) == ".go" || now.Role(path) == lang.Foreign)
	})
	if c.base != nil {
		var patterns []string
		for _, pattern := range s.Asked.Patterns {
			if filepath.IsAbs(pattern) {
				pattern = c.base.InCopy(s.Resolve(pattern))
			}
			patterns = append(patterns, pattern)
		}
		// If it cannot be opened there, compareSites says so.
		if before, err := s.openBase(ctx, c.base.Dir, c.base.Config, patterns, c.nested); err == nil {
			c.before = before
			c.dropped = c.base.Dropped(before.Walk(c.base.Config.Root),
				func(old string) bool { return before.Role(old) == lang.Code && before.Covers(old) },
				func(path string) bool { return !now.Ignored(path) && !now.Covers(path) }, now.under)
		}
	}
	if len(c.nested)+len(c.dropped) > 0 {
		s.Project, err = s.Open(ctx, slices.Concat(c.nested, c.dropped))
	}
	return err
}

// compareSites gives the population its merge base, and lists the guards that the change removes or excludes.
func (s *Session) compareSites(ctx context.Context) {
	c, p, record := s.change, s.Population, s.Result.Scope.Diff
	p.Borrowed = func(file string) bool {
		return slices.ContainsFunc(c.nested, func(dir string) bool { return fspath.Within(dir, filepath.Join(p.Root, file)) })
	}
	touched, before := s.touchedFiles()
	if c.base != nil {
		p.Base = &population.Base{Root: c.base.Config.Root, InWorkTree: c.base.InWorkTree}
		var err error
		if p.Base.Sites, err = s.sitesAtBase(ctx, before); err != nil {
			first, _, _ := strings.Cut(err.Error(), "\n")
			record.Loosened = append(record.Loosened, mutant.Loosenf(mutant.GuardRemoved, "perhaps some: the merge base's guards cannot be listed (%s)", first))
		}
	}
	loosened, excluded := p.Loosened(func(file string) bool { return touched[filepath.Join(p.Root, file)] })
	record.Loosened, c.excluded = append(record.Loosened, loosened...), excluded
	kinds := []mutant.LooseningKind{mutant.GuardRemoved, mutant.ExclusionAdded, mutant.SettingLowered}
	slices.SortStableFunc(record.Loosened, func(a, b mutant.Loosening) int { return slices.Index(kinds, a.Kind) - slices.Index(kinds, b.Kind) })
}

// touchedFiles returns the files in which the change may have removed or excluded a site: in the work tree, and in the copy of the merge base.
func (s *Session) touchedFiles() (now map[string]bool, before []string) {
	c, now := s.change, map[string]bool{}
	add := func(path, old string) {
		if now[path] = true; c.before != nil && old != "" && c.before.Covers(old) {
			before = append(before, old)
		}
	}
	for _, changed := range c.Changes {
		old := ""
		if changed.Old != "" && c.base != nil {
			old = c.base.Old(changed)
		}
		add(changed.New, old)
		if filepath.Base(changed.New) == config.FileName && c.base != nil {
			for _, exclude := range s.own.Excludes {
				paths := []string{filepath.Join(s.own.Root, exclude.File)}
				if exclude.Folder != "" {
					paths = s.Project.Walk(filepath.Join(s.own.Root, exclude.Folder))
				}
				for _, path := range paths {
					add(path, c.base.Before(path))
				}
			}
		}
	}
	return now, before
}

// sitesAtBase finds the sites that some files had at the merge base, and its declared mutants.
func (s *Session) sitesAtBase(ctx context.Context, files []string) (*population.Population, error) {
	base, found := s.change.base, &lang.Found{}
	p := s.change.before
	if p == nil {
		return nil, errors.New("the project cannot be opened there")
	}
	if files = slices.DeleteFunc(files, func(path string) bool { return !fspath.Exists(path) }); len(files) > 0 {
		var err error
		if p, err = s.openBase(ctx, base.Dir, base.Config, files, nil); err == nil {
			found, _, err = p.find(ctx, s.Config.Sweep.Helpers)
		}
		if err != nil {
			return nil, err
		}
	}
	sites := p.populate(found, s.Result.Scope)
	// Where those did not hold at the merge base, nothing counts as excluded or declared there.
	_, _ = sites.Exclude(base.Config.Excludes)
	_, _, _ = sites.Declare(base.Config.Mutants)
	return sites, nil
}
