package session

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/languages"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/risk"
	"github.com/naysay/naysay/internal/session/population"
	"github.com/naysay/naysay/internal/usage"
)

// Find opens the subject, finds its mutants and applies the exclusions.
func (s *Session) Find(ctx context.Context) (err error) {
	s.Stopwatch.Phase("find")
	described := make(chan struct{})
	go func() {
		defer close(described)
		s.Result.Subject.Commit, s.Result.Subject.Dirty = git.Checkout{Dir: s.Dir, Procs: s.Procs}.State(ctx)
	}()
	defer func() { <-described }()

	if s.Project, err = s.Open(ctx, nil); err == nil && s.change != nil {
		err = s.widen(ctx)
	}
	s.Result.Subject.Toolchain = s.Project.Describe(&s.Result.Scope)
	if err != nil {
		return err
	}
	var found *lang.Found
	if found, s.Result.Scope.Languages, err = s.Project.find(ctx, s.Config.Sweep.Helpers); err != nil {
		return err
	}
	if i := slices.IndexFunc(found.Files, func(f mutant.File) bool { return s.Confined && !filepath.IsLocal(f.Path) }); i >= 0 {
		return usage.Errorf("the scope takes in %s, which is outside the project's folder", found.Files[i].Path).WithHint("name only files and folders of the project")
	}
	for _, helper := range s.own.Sweep.Helpers {
		if !slices.Contains(found.SeenHelpers, helper) && s.Project.whole() {
			return usage.Errorf("%s: no code has or calls the helper %q", s.Config.Sweep.HelpersPlace, helper).
				WithHint(`write it as "name", "Type.name" or "package.name"`)
		}
	}
	s.Result.Scope.Unread = found.Unread
	s.Population = s.Project.populate(found, s.Result.Scope)
	r := s.Result
	r.Files = append(r.Files, found.Files...)
	r.Mutants = append(r.Mutants, s.Population.Selected()...)
	exclusions, err := s.Population.Exclude(s.Config.Excludes)
	if r.Exclusions = append(r.Exclusions, exclusions...); err != nil {
		return err
	}
	declared, files, err := s.Population.Declare(s.Config.Mutants)
	r.Mutants, r.Files = append(r.Mutants, declared...), append(r.Files, files...)
	slices.SortStableFunc(r.Mutants, mutant.Compare)
	risk.Assess(r.Mutants)
	slices.SortStableFunc(r.Files, func(a, b mutant.File) int { return strings.Compare(a.Path, b.Path) })
	r.Files = slices.Compact(r.Files)
	return err
}

func (p *Project) populate(found *lang.Found, scope mutant.Scope) *population.Population {
	root := p.Config.Root
	fromRoot := func(holds func(path string) bool) func(string) bool {
		return func(file string) bool { return holds(filepath.Join(root, file)) }
	}
	all := &population.Population{
		Dir: p.Dir, Root: root, Mutants: found.Mutants, Ignores: found.Ignores, IDAs: found.IDAs, Scope: scope,
		InScope: fromRoot(p.Covers), Dormant: fromRoot(p.dormant), Under: fromRoot(p.under), Absent: fromRoot(p.absent),
		Whole: p.Only == "" && p.Dir == root && p.Patterns[0].Text == everything,
	}
	for _, op := range languages.Operators() {
		all.Operators = append(all.Operators, op.Name)
	}
	for _, file := range found.Files {
		all.Files = append(all.Files, file.Path)
	}
	for _, subject := range p.Subjects {
		for _, path := range subject.Paths {
			if path = fspath.Relative(root, path); path == "..." {
				path = everything
			}
			all.Roots = append(all.Roots, path)
		}
	}
	return all
}

// ByID returns the one mutant whose id starts with some text.
func ByID(all []*mutant.Mutant, id string) (*mutant.Mutant, error) {
	var found []*mutant.Mutant
	for _, m := range all {
		if id != "" && strings.HasPrefix(m.ID, strings.ToLower(id)) {
			found = append(found, m)
		}
	}
	switch len(found) {
	case 0:
		return nil, usage.Errorf("no mutant here has the id %q", id).
			WithHint("`naysay list` gives the ids; one changes when its refusal or its guard does. For a shell script or an SQL file, give its path after the id")
	case 1:
		return found[0], nil
	}
	return nil, usage.Errorf("%d mutants have an id that starts with %q", len(found), id).WithHint("give more of it")
}
