package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/scratch"
	"github.com/naysay/naysay/internal/starter"
	"github.com/naysay/naysay/internal/usage"
)

// InitOptions say what to write. With CI, Force is for the workflow alone, and a config that exists is kept.
type InitOptions struct {
	CI, Force bool
	Shards    int
}

// Init looks at the project, and writes its config and, on request, a workflow.
func Init(ctx context.Context, request Request, o InitOptions) (*starter.Result, error) {
	// Not through perform, which would refuse the broken config that --force is to replace.
	j, result := &job{Request: request, procs: proc.NewFamily()}, starter.NewResult()
	var err error
	if j.temp, err = scratch.NewDir(); err == nil {
		err = j.initialise(ctx, o, result)
		for _, subject := range j.opened {
			subject.Close()
		}
		j.procs.Close()
		j.temp.Discard()
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if mistake, ok := errors.AsType[*usage.Error](err); ok {
		return nil, mistake
	}
	var known bool
	if result.Invalid, known = errors.AsType[*mutant.Invalid](err); err != nil && !known {
		result.Invalid = mutant.Invalidf(mutant.ToolFailed, "%v", err)
	}
	result.Valid = err == nil
	return result, nil
}

// A draft is a file that init is about to write.
type draft struct {
	starter.File
	path   string
	render func(starter.Survey) ([]byte, error)
}

func (j *job) initialise(ctx context.Context, o InitOptions, result *starter.Result) error {
	from, err := scratch.RealPath(j.Dir)
	if err == nil {
		j.config, err = config.Blank(from)
	}
	if err != nil {
		return err
	}
	j.Dir, result.Root = j.config.Root, config.Relative(from, j.config.Root)
	drafts, workflow, err := j.drafts(ctx, from, o)
	if err != nil {
		return err
	}
	if err := j.survey(ctx, &result.Survey); err != nil {
		return err
	}
	// Nothing is written until all of it can be.
	contents := make([][]byte, len(drafts))
	for i, d := range drafts {
		if contents[i], err = d.render(result.Survey); err != nil {
			return err
		}
	}
	for i, d := range drafts {
		if err := d.Save(d.path, contents[i]); err != nil {
			return err
		}
		result.Files = append(result.Files, d.File)
	}
	result.Next = starter.NextSteps(result.Survey, workflow)
	return nil
}

// drafts settles what becomes of each file, and loads a config that is kept.
func (j *job) drafts(ctx context.Context, from string, o InitOptions) (drafts []draft, workflow *starter.Workflow, err error) {
	drafts = []draft{{path: filepath.Join(j.Dir, config.FileName), render: func(s starter.Survey) ([]byte, error) { return starter.Config(s), nil }}}
	if o.CI {
		top := git.Checkout{Dir: j.Dir, Procs: j.procs}.Top(ctx)
		if top == "" {
			return nil, nil, usage.Errorf("a workflow goes at the top of a git repository, and git finds none at %s", j.Dir).WithHint("run `git init`, or leave out --ci")
		}
		workflow = &starter.Workflow{Top: top, Dir: config.Relative(top, j.Dir), Shards: o.Shards, Version: j.Version}
		drafts = append(drafts, draft{path: filepath.Join(top, starter.WorkflowPath), render: workflow.Render})
	}
	for i := range drafts {
		d := &drafts[i]
		d.Path, d.Action = config.Relative(from, d.path), starter.Replaced
		switch _, absent := os.Lstat(d.path); {
		case j.writesOver(d.path):
			err = usage.Errorf("--json would replace %s", d.Path).WithHint("give --json a file of its own")
		case absent != nil:
			d.Action = starter.Created
		case i == 0 && o.CI:
			d.Action = starter.Kept
			j.config, err = config.Load(from)
		case !o.Force:
			err = d.Taken()
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return drafts, workflow, nil
}

// writesOver reports whether the result is to go to a file, which need not exist yet.
func (j *job) writesOver(path string) bool {
	return sameFile(j.Output, path) || filepath.Base(j.Output) == filepath.Base(path) && sameFile(filepath.Dir(j.Output), filepath.Dir(path))
}

// survey finds what a sweep would take in, and what it could.
func (j *job) survey(ctx context.Context, s *starter.Survey) error {
	p, err := j.open(ctx, nil)
	if err != nil {
		return err
	}
	swept := map[string]bool{}
	for _, subject := range p.subjects {
		found, err := subject.Find(ctx, j.config.Sweep.Helpers)
		if err != nil {
			return err
		}
		project := starter.Project{
			Language: subject.Language(), Dir: config.Relative(j.Dir, subject.Root()), Toolchain: subject.Describe(&mutant.Scope{}),
			Files: len(found.Files), Sites: len(found.Mutants),
		}
		for _, m := range found.Mutants {
			if swept[m.File] = true; m.IsRefusal() {
				project.Refusals++
			}
		}
		if tested, ok := subject.(lang.Tested); ok {
			setup := tested.Setup()
			project.Runner, project.Build, project.NeedsBuild = setup.Runner, setup.Build, setup.NeedsBuild
		}
		s.Projects = append(s.Projects, project)
	}
	s.LeftOut = append(s.LeftOut, p.LeftOut...)
	for _, language := range languages {
		if language.Tested {
			continue
		}
		files, err := j.optional(ctx, p.Options, language)
		// A file that nobody has asked for must not stop the rest.
		if err != nil {
			s.LeftOut = append(s.LeftOut, "the "+language.Name+" files, since one cannot be read: "+err.Error())
		}
		for _, file := range files {
			if !swept[file.Path] {
				s.Optional = append(s.Optional, file)
			}
		}
	}
	return context.Cause(ctx)
}

// optional returns the files with a refusal that --lang would take in.
func (j *job) optional(ctx context.Context, o lang.Options, language lang.Language) (files []starter.Optional, err error) {
	o.Config = &config.Config{Root: j.Dir}
	o.Scope = &lang.Scope{Only: language.Name, Ignored: o.Ignored, Patterns: []*lang.Pattern{{Text: everything, Path: j.Dir, Default: true}}}
	subjects, err := language.Open(ctx, o)
	if j.opened = append(j.opened, subjects...); err != nil || len(subjects) == 0 {
		return nil, err
	}
	found, err := subjects[0].Find(ctx, nil)
	if err != nil {
		return nil, err
	}
	refusals := map[string]int{}
	for _, m := range found.Mutants {
		if m.IsRefusal() {
			refusals[m.File]++
		}
	}
	for _, file := range found.Files {
		if n := refusals[file.Path]; n > 0 {
			files = append(files, starter.Optional{Language: language.Name, Path: file.Path, Refusals: n})
		}
	}
	return files, nil
}
