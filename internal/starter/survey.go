package starter

import (
	"context"
	"slices"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/languages"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session"
)

// survey finds what a sweep would take in, and what it could.
func survey(ctx context.Context, sess *session.Session, s *Survey) error {
	p, err := sess.Open(ctx, nil)
	if err != nil {
		return err
	}
	swept := map[string]bool{}
	for _, subject := range p.Subjects {
		found, err := subject.Find(ctx, sess.Config.Sweep.Helpers)
		if err != nil {
			return err
		}
		found.Mutants = slices.DeleteFunc(found.Mutants, func(m *mutant.Mutant) bool { return m.Retired })
		project := Project{
			Language: subject.Language, Dir: fspath.Relative(sess.Dir, subject.Root), Toolchain: subject.Toolchain,
			Files: len(found.Files), Sites: len(found.Mutants),
		}
		for _, m := range found.Mutants {
			if swept[m.File] = true; m.IsRefusal() {
				project.Refusals++
			}
		}
		if subject.Setup != nil {
			setup := subject.Setup()
			project.Runner, project.Build, project.NeedsBuild = setup.Runner, setup.Build, setup.NeedsBuild
		}
		s.Projects = append(s.Projects, project)
	}
	s.LeftOut = append(s.LeftOut, p.LeftOut...)
	for _, language := range languages.All {
		if !language.IsOptIn() {
			continue
		}
		files, err := optional(ctx, sess, p.Options, language)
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
func optional(ctx context.Context, sess *session.Session, o lang.Options, language lang.Language) (files []Optional, err error) {
	o.Config = &config.Config{Root: sess.Dir}
	o.Scope = &lang.Scope{Only: language.Name, Ignored: o.Ignored, Patterns: []*lang.Pattern{{Text: "./...", Path: sess.Dir, Default: true}}}
	opened, err := language.Open(ctx, o)
	if err != nil || len(opened.Subjects) == 0 {
		return nil, err
	}
	found, err := opened.Subjects[0].Find(ctx, nil)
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
			files = append(files, Optional{Language: language.Name, Path: file.Path, Refusals: n})
		}
	}
	return files, nil
}
