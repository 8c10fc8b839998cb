// Package shell mutates shell scripts. It runs no tests itself: its mutants are caught by a detector's
// command, or by another language's tests.
package shell

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/shell/finder"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

const name = "shell"

// Language is sh, bash and ksh.
var Language = lang.Language{Name: name, Operators: finder.Operators, Open: open, Parses: parses, Interpreted: []string{".sh"}}

type subject struct{ lang.OptIn }

func open(_ context.Context, options lang.Options) (lang.Opened, error) {
	s := &subject{lang.OptIn{Options: options, Name: name}}
	s.Is = func(path string, explicit bool) bool { return isScript(path) && (explicit || !s.isTest(path)) }
	// If the project has no other code, a script that the config runs as a verifier is in scope without being
	// named.
	var verifiers []*lang.Pattern
	for _, d := range options.Config.Detectors {
		for _, argument := range d.Command {
			if path := filepath.Join(options.Config.Root, argument); d.Kind != config.Tests && !options.Earlier.HasCode && isScript(path) && fspath.Exists(path) {
				verifiers = append(verifiers, &lang.Pattern{Text: argument, Path: path})
			}
		}
	}
	s.Select(verifiers...)
	return s.Opened(lang.Subject{Find: s.find, Part: s.newPart}), nil
}

func isScript(path string) bool {
	var head []byte
	if file, err := os.Open(path); err == nil {
		head, _ = io.ReadAll(io.LimitReader(file, 256))
		file.Close()
	}
	return finder.IsScript(path, head)
}

// isTest reports whether a script is one that tests others.
func (s *subject) isTest(path string) bool {
	return lang.IsTestPath(fspath.Relative(s.Config.Root, path)) || slices.ContainsFunc(s.Config.Detectors, func(d config.Detector) bool {
		return d.Kind == config.Tests && slices.ContainsFunc(d.Command, func(argument string) bool { return filepath.Join(s.Config.Root, argument) == path })
	})
}

func (s *subject) find(_ context.Context, helpers []string) (*lang.Found, error) {
	var files, others []finder.File
	for _, path := range s.InScope {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files = append(files, finder.File{Path: path, Bytes: content})
	}
	for _, path := range s.libraries() {
		content, _ := os.ReadFile(path)
		others = append(others, finder.File{Path: path, Bytes: content})
	}
	sources, seen, err := finder.Find(files, others, helpers)
	return s.Record(s.Options, name, sources, seen, err)
}

// libraries returns the scripts that are not in scope, but may define helpers that those in scope use.
func (s *subject) libraries() []string {
	paths := slices.DeleteFunc(slices.Clone(s.Walk(s.Config.Root)), func(path string) bool { return !strings.HasSuffix(path, "sh") })
	// In the folder of a script in scope, also consider files with no extension. The folder may be a hidden
	// one.
	seen := map[string]bool{}
	for _, path := range s.InScope {
		if dir := filepath.Dir(path); !seen[dir] {
			seen[dir] = true
			entries, _ := os.ReadDir(dir)
			for _, entry := range entries {
				if entry.Type().IsRegular() {
					paths = append(paths, filepath.Join(dir, entry.Name()))
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(paths))), func(path string) bool {
		return slices.Contains(s.InScope, path) || !s.Is(path, false)
	})
}

func (s *subject) newPart(stage *lang.Stage) lang.Part {
	return lang.Part{Build: func(_ context.Context, build *sweep.Build) ([]trial.Suite, error) {
		marker := stage.NewLoadedMarker(name, true)
		for source, mutants := range s.Weavable(stage) {
			lang.MarkWoven(build, mutants)
			stage.Template.PerWorkspace[source.Path] = scratch.Generated{Make: func(home string) []byte { return finder.Weave(*source, mutants, home, marker) }}
		}
		return nil, nil
	}}
}

func parses(_ context.Context, stage *lang.Stage, m int) (string, error) {
	path := stage.PathOf(m)
	if !isScript(path) {
		return "", nil
	}
	parse := func(content []byte) error {
		_, _, err := finder.Find([]finder.File{{Path: path, Bytes: content}}, nil, nil)
		return err
	}
	before, _ := os.ReadFile(path)
	after, err := stage.Edited(m, trial.Plain)
	if err != nil {
		return "", err
	}
	if err := parse(after); err != nil && parse(before) == nil {
		return err.Error(), nil
	}
	return "", nil
}
