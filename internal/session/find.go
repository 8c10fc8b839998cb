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
	"github.com/naysay/naysay/internal/session/population"
	"github.com/naysay/naysay/internal/usage"
)

// Find opens the subject, finds its mutants and applies the exclusions.
func (j *Session) Find(ctx context.Context) (err error) {
	j.Stopwatch.Phase("find")
	described := make(chan struct{})
	go func() {
		defer close(described)
		j.Result.Subject.Commit, j.Result.Subject.Dirty = git.Checkout{Dir: j.Dir, Procs: j.Procs}.State(ctx)
	}()
	defer func() { <-described }()

	if j.Project, err = j.Open(ctx, nil); err == nil && j.change != nil {
		err = j.widen(ctx)
	}
	j.Result.Subject.Toolchain = j.Project.Describe(&j.Result.Scope)
	if err != nil {
		return err
	}
	var found *lang.Found
	if found, j.Result.Scope.Languages, err = j.Project.find(ctx, j.Config.Sweep.Helpers); err != nil {
		return err
	}
	if i := slices.IndexFunc(found.Files, func(f mutant.File) bool { return j.Confined && !filepath.IsLocal(f.Path) }); i >= 0 {
		return usage.Errorf("the scope takes in %s, which is outside the project's folder", found.Files[i].Path).WithHint("name only files and folders of the project")
	}
	for _, helper := range j.own.Sweep.Helpers {
		if !slices.Contains(found.SeenHelpers, helper) && j.Project.whole() {
			return usage.Errorf("%s: no code has or calls the helper %q", j.Config.Sweep.HelpersPlace, helper).
				WithHint(`write it as "name", "Type.name" or "package.name"`)
		}
	}
	j.Population = j.Project.populate(found, j.Result.Scope)
	r := j.Result
	r.Files = append(r.Files, found.Files...)
	r.Mutants = append(r.Mutants, j.Population.Selected()...)
	exclusions, err := j.Population.Exclude(j.Config.Excludes)
	if r.Exclusions = append(r.Exclusions, exclusions...); err != nil {
		return err
	}
	declared, files, err := j.Population.Declare(j.Config.Mutants)
	r.Mutants, r.Files = append(r.Mutants, declared...), append(r.Files, files...)
	slices.SortStableFunc(r.Mutants, mutant.Compare)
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
		InScope: fromRoot(p.Covers), Dormant: fromRoot(p.dormant), Under: fromRoot(p.under),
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
