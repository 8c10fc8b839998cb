package app

import (
	"context"
	"path/filepath"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/lang/golang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/population"
	"github.com/naysay/naysay/internal/usage"
)

// List finds the mutants, and runs nothing.
func List(ctx context.Context, request Request) (*mutant.Result, error) {
	return perform(ctx, "list", request, func(ctx context.Context, j *job) error { return j.find(ctx) })
}

// Pin writes naysay.lock, and returns its path as seen from the request's folder.
func Pin(ctx context.Context, request Request) (result *mutant.Result, lock string, err error) {
	result, err = perform(ctx, "pin", request, func(ctx context.Context, j *job) error {
		if err := j.find(ctx); err != nil {
			return err
		}
		path, _, err := j.population.Pin()
		lock = config.Relative(j.Dir, path)
		return err
	})
	return result, lock, err
}

// find opens the subject, finds its mutants and applies the exclusions.
func (j *job) find(ctx context.Context) (err error) {
	j.clock.Phase("find")
	described := make(chan struct{})
	go func() {
		defer close(described)
		j.result.Subject.Commit, j.result.Subject.Dirty = git.Checkout{Dir: j.Dir, Procs: j.procs}.State(ctx)
	}()
	defer func() { <-described }()

	j.subject, err = golang.Open(ctx, golang.Options{
		Dir: j.Dir, Patterns: j.Patterns, TestArgs: j.TestArgs, Skip: j.Skip,
		Temp: filepath.Join(j.temp, "go"), Cache: cacheDir(), Procs: j.procs,
	})
	if j.subject != nil {
		j.subject.Describe(&j.result.Scope)
		j.result.Subject.Toolchain = j.subject.Tool.Env.GOVERSION
	}
	if err != nil {
		return err
	}
	found, err := j.subject.Find(ctx, j.config.Sweep.Helpers)
	if err != nil {
		return err
	}
	if len(found.UnseenHelpers) > 0 && j.subject.Whole() {
		return usage.Errorf("%s: no code has or calls the helper %q", j.config.Sweep.HelpersPlace, found.UnseenHelpers[0]).
			WithHint(`write it as "name", "Type.name" or "package.name"`)
	}
	j.population = j.populate(found)
	j.result.Files = append(j.result.Files, found.Files...)
	j.result.Mutants = append(j.result.Mutants, j.population.Selected()...)
	exclusions, err := j.population.Exclude(j.config.Excludes)
	j.result.Exclusions = append(j.result.Exclusions, exclusions...)
	return err
}

func (j *job) populate(found *golang.Found) *population.Population {
	root := j.config.Root
	p := &population.Population{
		Dir: j.Dir, Root: root, Mutants: found.Mutants, Ignores: found.Ignores, Scope: j.result.Scope,
		InScope: func(file string) bool { return j.subject.Covers(filepath.Join(root, file)) },
		Dormant: func(file string) bool { return j.subject.Dormant(filepath.Join(root, file)) },
	}
	for _, file := range found.Files {
		p.Files = append(p.Files, file.Path)
	}
	for _, path := range j.subject.Paths() {
		if path = config.Relative(root, path); path == "..." {
			path = "./..."
		}
		p.Roots = append(p.Roots, path)
	}
	return p
}
