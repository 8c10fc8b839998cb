package app

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/population"
	"github.com/naysay/naysay/internal/usage"
)

// List finds the mutants, and runs nothing.
func List(ctx context.Context, request Request) (*mutant.Result, error) {
	return perform(ctx, "list", request, func(ctx context.Context, j *job) error { return j.find(ctx) })
}

// Pin writes naysay.lock, and returns its path as seen from the request's
// folder. With uncaught it sweeps first, and records what was not caught.
func Pin(ctx context.Context, request Request, uncaught bool) (result *mutant.Result, lock string, err error) {
	result, err = perform(ctx, "pin", request, func(ctx context.Context, j *job) error {
		if err := j.find(ctx); err != nil {
			return err
		}
		pin := j.population.Pin
		if uncaught {
			pin = j.population.PinUncaught
			if err := j.sweepAll(ctx); err != nil {
				return err
			}
		}
		path, _, err := pin()
		lock = config.Relative(j.Dir, path)
		return err
	})
	return result, lock, err
}

// find opens the subject, finds its mutants and applies the exclusions.
func (j *job) find(ctx context.Context) (err error) {
	j.stopwatch.Phase("find")
	described := make(chan struct{})
	go func() {
		defer close(described)
		j.result.Subject.Commit, j.result.Subject.Dirty = git.Checkout{Dir: j.Dir, Procs: j.procs}.State(ctx)
	}()
	defer func() { <-described }()

	if j.project, err = j.open(ctx, nil); err == nil && j.change != nil {
		err = j.widen(ctx)
	}
	j.result.Subject.Toolchain = j.project.describe(&j.result.Scope)
	if err != nil {
		return err
	}
	var found *lang.Found
	if found, j.result.Scope.Languages, err = j.project.find(ctx, j.config.Sweep.Helpers); err != nil {
		return err
	}
	if i := slices.IndexFunc(found.Files, func(f mutant.File) bool { return j.Confined && !filepath.IsLocal(f.Path) }); i >= 0 {
		return usage.Errorf("the scope takes in %s, which is outside the project's folder", found.Files[i].Path).WithHint("name only files and folders of the project")
	}
	for _, helper := range j.own.Sweep.Helpers {
		if !slices.Contains(found.SeenHelpers, helper) && j.project.whole() {
			return usage.Errorf("%s: no code has or calls the helper %q", j.config.Sweep.HelpersPlace, helper).
				WithHint(`write it as "name", "Type.name" or "package.name"`)
		}
	}
	j.population = j.project.populate(found, j.result.Scope)
	r := j.result
	r.Files = append(r.Files, found.Files...)
	r.Mutants = append(r.Mutants, j.population.Selected()...)
	exclusions, err := j.population.Exclude(j.config.Excludes)
	if r.Exclusions = append(r.Exclusions, exclusions...); err != nil {
		return err
	}
	declared, files, err := j.population.Declare(j.config.Mutants)
	r.Mutants, r.Files = append(r.Mutants, declared...), append(r.Files, files...)
	slices.SortStableFunc(r.Mutants, mutant.Compare)
	slices.SortStableFunc(r.Files, func(a, b mutant.File) int { return strings.Compare(a.Path, b.Path) })
	r.Files = slices.Compact(r.Files)
	return err
}

func (p *project) populate(found *lang.Found, scope mutant.Scope) *population.Population {
	root := p.Config.Root
	fromRoot := func(holds func(path string) bool) func(string) bool {
		return func(file string) bool { return holds(filepath.Join(root, file)) }
	}
	all := &population.Population{
		Dir: p.Dir, Root: root, Mutants: found.Mutants, Ignores: found.Ignores, Scope: scope,
		InScope: fromRoot(p.covers), Dormant: fromRoot(p.dormant), Under: fromRoot(p.under),
		Whole: p.Only == "" && p.Dir == root && p.Patterns[0].Text == everything,
	}
	for _, op := range Operators() {
		all.Operators = append(all.Operators, op.Name)
	}
	for _, file := range found.Files {
		all.Files = append(all.Files, file.Path)
	}
	for _, subject := range p.subjects {
		for _, path := range subject.Paths() {
			if path = config.Relative(root, path); path == "..." {
				path = everything
			}
			all.Roots = append(all.Roots, path)
		}
	}
	return all
}
