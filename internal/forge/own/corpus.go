// Package own handles verifiers that are part of the project in which forge runs. It finds and builds one
// by name, and sweeps one to choose the fixtures of a corpus.
package own

import (
	"context"
	"debug/buildinfo"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/forge"
	"github.com/naysay/naysay/internal/forge/document"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/trial"
)

// A Sweeper is a [forge.CorpusBuilder]. It sweeps the project in which forge runs, with the verifier and
// some fixtures as the only detector.
type Sweeper struct {
	request session.Request
	// root is the config's folder, where a detector runs. dir is where forge runs the verifier.
	root, dir string
	verifier  detector.Verifier
}

// NewSweeper returns a Sweeper for a verifier. request is the one that started the session.
func NewSweeper(request session.Request, sess *session.Session, verifier detector.Verifier) *Sweeper {
	return &Sweeper{request, sess.Config.Root, sess.Dir, verifier}
}

// detector returns the verifier as a detector, with paths relative to the root so that it can run in a
// mirror.
func (s *Sweeper) detector() config.Detector {
	d := config.Detector{Name: "forged", Kind: config.Refuses, AcceptCodes: s.verifier.AcceptCodes, RefuseCodes: s.verifier.RefuseCodes, Place: "--corpus"}
	for i, arg := range s.verifier.Command {
		path := arg
		if !filepath.IsAbs(path) {
			path = filepath.Join(s.dir, arg)
		}
		if _, err := os.Stat(path); err == nil && s.Holds(path) && (i > 0 || strings.Contains(arg, "/")) && (s.dir != s.root || filepath.IsAbs(arg)) {
			arg = "./" + fspath.Relative(s.root, path)
		}
		d.Command = append(d.Command, arg)
	}
	if d.Build = s.builtFrom(); d.Build != "" {
		d.Command[0] = "{bin}"
	}
	return d
}

// builtFrom returns the package of the project from which the verifier's program was built, or "".
func (s *Sweeper) builtFrom() string {
	program, _ := detector.Resolve(s.verifier.Command[0], s.dir, nil)
	info, err := buildinfo.ReadFile(program)
	if err != nil {
		return ""
	}
	for dir := s.dir; s.Holds(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		manifest, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
		if module := modfile.ModulePath(manifest); module != "" && module == info.Main.Path {
			return strings.TrimSuffix("./"+fspath.Relative(s.root, filepath.Join(dir, strings.TrimPrefix(info.Path, module))), "/.")
		}
	}
	return ""
}

func (s *Sweeper) Holds(path string) bool { return fspath.Within(s.root, path) }

// sweep finds the project's mutants, and hands the session to work.
func (s *Sweeper) sweep(ctx context.Context, fixtures forge.Fixtures, work func(context.Context, *session.Session) error) error {
	request := s.request
	request.Quick, request.NoCache = true, true
	result, err := session.Perform(ctx, "forge", request, func(ctx context.Context, sess *session.Session) error {
		d := s.detector()
		d.From, d.Inputs, d.Valid = fixtures.Dir, fixtures.Refused, fixtures.Valid
		sess.Config.Detectors, sess.Config.Mutants, sess.TestArgs = []config.Detector{d}, nil, nil
		if err := sess.Find(ctx); err != nil {
			return err
		}
		if !slices.ContainsFunc(sess.Result.Mutants, (*mutant.Mutant).Unjudged) {
			return mutant.Invalidf(mutant.NoMutants, "the files in scope hold no site")
		}
		return work(ctx, sess)
	})
	if err == nil && !result.Valid {
		return result.Invalid
	}
	return err
}

func (s *Sweeper) Probe(ctx context.Context, fixtures forge.Fixtures) (fired map[string][]string, sites int, err error) {
	fired = map[string][]string{}
	err = s.sweep(ctx, fixtures, func(ctx context.Context, sess *session.Session) error {
		mutants := sess.Result.Mutants
		sites = len(slices.DeleteFunc(slices.Clone(mutants), func(m *mutant.Mutant) bool { return !m.Unjudged() }))
		_, err := sess.Run(ctx, session.Round{Project: sess.Project, Mutants: mutants, OnProbes: func(test trial.Test) {
			for _, m := range slices.Sorted(maps.Keys(test.Hits)) {
				if name := filepath.Base(test.Name); mutants[m].Unjudged() {
					fired[name] = append(fired[name], mutants[m].ID)
				}
			}
		}})
		return err
	})
	return fired, sites, err
}

func (s *Sweeper) Catch(ctx context.Context, fixtures forge.Fixtures, sites []string) (map[string]string, error) {
	caught := map[string]string{}
	return caught, s.sweep(ctx, fixtures, func(ctx context.Context, sess *session.Session) error {
		// Exclude the other mutants and do not remove them, so that the woven source is the same and its
		// build is cached.
		for _, m := range sess.Result.Mutants {
			if _, wanted := slices.BinarySearch(sites, m.ID); !wanted {
				m.Status = mutant.Excluded
			}
		}
		_, err := sess.Run(ctx, session.Round{Project: sess.Project, Mutants: sess.Result.Mutants})
		for _, m := range sess.Result.Mutants {
			if m.Status.For() {
				caught[m.ID] = filepath.Base(m.Witness.Test)
			}
		}
		return err
	})
}

var wildcard = regexp.MustCompile(`[*?[{]`)

func (s *Sweeper) Detector(inputs string, valid []string) string {
	list := func(items []string) string {
		var quoted []string
		for _, item := range items {
			quoted = append(quoted, document.Quote(item))
		}
		return "[" + strings.Join(quoted, ", ") + "]"
	}
	glob := func(path string) string { return wildcard.ReplaceAllString(fspath.Relative(s.root, path), "[$0]") }
	d := s.detector()
	table := fmt.Sprintf("[[detector]]\nname = %q\nkind = %q\n", d.Name, d.Kind)
	if d.Build != "" {
		table += "build = " + document.Quote(d.Build) + "\n"
	}
	for _, path := range valid {
		d.Valid = append(d.Valid, glob(path))
	}
	table += fmt.Sprintf("command = %s\ninputs = %s\nvalid = %s\n", list(d.Command), document.Quote(glob(inputs)+"*"), list(d.Valid))
	if !slices.Equal(d.AcceptCodes, []int{0}) || !slices.Equal(d.RefuseCodes, []int{1}) {
		table += strings.ReplaceAll(fmt.Sprintf("accept_codes=%v\nrefuse_codes=%v\n", d.AcceptCodes, d.RefuseCodes), " ", ", ")
	}
	if !s.Holds(inputs) {
		table = "# Move the corpus into the project first: a detector's inputs must lie there.\n" + table
	}
	return table
}
