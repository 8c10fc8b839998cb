package session

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/command"
	"github.com/naysay/naysay/internal/lang/languages"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session/change"
	"github.com/naysay/naysay/internal/usage"
)

// A Project is the subjects of all languages, taken as one.
type Project struct {
	// firstOperators is as in the [Request].
	firstOperators bool
	lang.Options
	lang.Opened
	// helpers has one for each language that a change touches, by its place in the list of all.
	helpers map[int]*change.Helpers
	// absent reports whether a sparse checkout leaves out a file or a folder.
	absent func(path string) bool
}

// An opening says which project to open, in any tree.
type opening struct {
	dir      string
	config   *config.Config
	patterns []string
	// also has more files and folders to take in, by their absolute paths. They need not hold any source.
	also []string
	// workTree turns a path of that tree into the one where the user works.
	workTree func(path string) string
	ignored  func(path string) bool
}

// Open detects the languages in the working tree. Each pattern must match: a
// typo in one of several would otherwise shrink the denominator unseen.
func (s *Session) Open(ctx context.Context, also []string) (*Project, error) {
	checkout := git.Checkout{Dir: s.Copy.Original(s.Dir), Procs: s.Procs}
	known := sync.OnceValues(func() ([]string, bool) { return checkout.Files(ctx) })
	p, err := s.openAt(ctx, opening{s.Dir, s.Config, s.Asked.Patterns, also, s.Copy.Original, func(path string) bool {
		files, ok := known()
		_, found := slices.BinarySearch(files, s.Copy.Original(path))
		// Git cannot know a file that only the copy has.
		return ok && !found && (s.Copy == nil || fspath.Exists(s.Copy.Original(path)))
	}})
	if err != nil {
		return p, err
	}
	for _, pattern := range p.Include {
		// What only the merge base's config includes may be gone.
		if !slices.Contains(p.Matched, pattern) && (s.change == nil || slices.Contains(s.own.Sweep.Include, pattern.Text)) {
			return p, usage.Errorf("%s: %q names no shell script and no SQL file", s.Config.Sweep.IncludePlace, pattern.Text).
				WithHint("paths start at the folder of %s; other languages need a [[rule]]", config.FileName)
		}
	}
	for _, pattern := range p.Patterns {
		switch {
		case pattern.Required, slices.Contains(p.Matched, pattern), pattern.Default && len(s.Config.Mutants) > 0:
		case pattern.Default && len(p.Subjects) == 0:
			return p, usage.Errorf("%s is not in a project of Go, Python or JavaScript, and nothing else is named", s.Dir).
				WithHint("run naysay in a folder with a go.mod, pyproject.toml or package.json, or name one with -C; shell scripts and SQL files are swept when a pattern names them")
		default:
			return p, mutant.Invalidf(mutant.NoMutants, "the pattern %q matches no %s of this build", pattern.Text, strings.TrimSpace(s.Language+" source")).
				WithHint("name a file, a folder, a tree (./auth/...), a glob or an import path of this project; tests and files behind a build tag hold no mutants")
		}
	}
	if !p.TookTestArgs && len(s.Asked.TestArgs) > 0 {
		return p, usage.Errorf("no test runner here takes the arguments after --").WithHint("put them in the command of the [[detector]]")
	}
	return p, nil
}

// openAt returns a project even with an error, with what was opened by then.
func (s *Session) openAt(ctx context.Context, o opening) (*Project, error) {
	dir, c, patterns := o.dir, o.config, o.patterns
	scope := &lang.Scope{Only: s.Language, Ignored: o.ignored}
	for _, text := range patterns {
		scope.Patterns = append(scope.Patterns, lang.ParsePattern(dir, text))
	}
	if len(patterns) == 0 {
		scope.Patterns = []*lang.Pattern{{Text: everything, Path: dir, Default: true}}
	}
	for _, path := range o.also {
		pattern := &lang.Pattern{Text: path, Path: path, Required: true}
		pattern.Text = pattern.Root()
		scope.Patterns = append(scope.Patterns, pattern)
	}
	for _, text := range c.Sweep.Include {
		scope.Include = append(scope.Include, lang.ParsePattern(c.Root, text))
	}
	p := &Project{firstOperators: s.FirstOperators, helpers: map[int]*change.Helpers{}, Options: lang.Options{
		Dir: dir, Config: c, Scope: scope, Languages: languages.All, Scratch: s.Temp, NewFolder: s.NewFolder, Cache: CacheDir(), Kept: s.kept, Procs: s.Procs, WorkTree: o.workTree,
		Notice: func(text string) {
			if s.Notice != nil {
				s.Notice(text)
			}
		},
	}}
	absent := sync.OnceValue(func() map[string]bool { return git.Checkout{Dir: o.workTree(dir), Procs: s.Procs}.Absent(ctx) })
	p.absent = func(path string) bool { return !fspath.Exists(path) && absent()[o.workTree(path)] }
	p.TestArgs, p.Skip = s.testSettings(c)
	var err error
	p.Opened, err = languages.Open(ctx, p.Options)
	s.opened = append(s.opened, p.Subjects...)
	return p, err
}

// Everything is the default pattern.
const everything = "./..."

// Describe fills in what the project adds to a scope, and returns its toolchains.
func (p *Project) Describe(scope *mutant.Scope) string {
	scope.OS, scope.Arch, scope.LeftOut = runtime.GOOS, runtime.GOARCH, p.LeftOut
	var toolchains []string
	for _, subject := range p.Subjects {
		if t := subject.Target; t != nil {
			scope.OS, scope.Arch, scope.Tags, scope.Serial = t.OS, t.Arch, append([]string{}, t.Tags...), t.Serial
		}
		if subject.Toolchain != "" && !slices.Contains(toolchains, subject.Toolchain) {
			toolchains = append(toolchains, subject.Toolchain)
		}
	}
	return strings.Join(toolchains, ", ")
}

// Find searches all subjects. It also returns the languages that have a file in scope.
func (p *Project) find(ctx context.Context, helpers []string) (all *lang.Found, names []string, err error) {
	all, names = &lang.Found{IDAs: map[string]func(fileName, function, operator, text string) string{}}, []string{}
	for _, subject := range p.Subjects {
		found, err := subject.Find(ctx, helpers)
		if err != nil {
			return nil, names, err
		}
		all.Files, all.Mutants = append(all.Files, found.Files...), append(all.Mutants, found.Mutants...)
		all.Ignores, all.SeenHelpers = append(all.Ignores, found.Ignores...), append(all.SeenHelpers, found.SeenHelpers...)
		maps.Copy(all.IDAs, found.IDAs)
		if len(found.Files) > 0 {
			names = append(names, subject.Language)
			all.Unread = append(all.Unread, lang.UnreadFrameworks(subject.Language, p.Dir, found.Files)...)
		}
	}
	if p.firstOperators {
		all.Mutants = slices.DeleteFunc(all.Mutants, func(m *mutant.Mutant) bool { return mutant.IsLater(m.Operator) })
		for _, m := range all.Mutants {
			m.Retired = false
		}
	}
	// A rule may match in a file that its own language has searched too.
	slices.SortFunc(all.Files, func(a, b mutant.File) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortStableFunc(all.Ignores, func(a, b mutant.Ignore) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	all.Files = slices.Compact(all.Files)
	all.Ignores = slices.CompactFunc(all.Ignores, func(a, b mutant.Ignore) bool { return a.File == b.File && a.Line == b.Line })
	slices.SortStableFunc(all.Mutants, mutant.Compare)
	return all, slices.Compact(names), nil
}

func (p *Project) any(holds func(*lang.Subject) bool) bool {
	return slices.ContainsFunc(p.Subjects, holds)
}

// whole reports whether the patterns take in all of the project. A module below the root is only a part of it.
func (p *Project) whole() bool {
	return p.Only == "" && !p.any(func(subject *lang.Subject) bool {
		return !subject.Whole || p.Dir != p.Config.Root && subject.Root != p.Config.Root
	})
}

// Covers reports whether the patterns take in a file. Of one that is gone, and
// whose language may have gone with it, only the patterns can tell.
func (p *Project) Covers(path string) bool {
	return p.any(func(subject *lang.Subject) bool { return subject.Covers(path) }) ||
		p.Only == "" && filepath.Ext(path) != ".go" && slices.ContainsFunc(p.Patterns, func(pattern *lang.Pattern) bool {
			_, gone := os.Lstat(path)
			return gone != nil && pattern.Covers(path)
		})
}

// under reports whether the patterns reach a file of a language that is swept without being named, even if that left it out.
func (p *Project) under(path string) bool {
	return slices.ContainsFunc(languages.All, func(l lang.Language) bool {
		return p.Wants(l.Name) && slices.Contains(l.Extensions, filepath.Ext(path))
	}) &&
		slices.ContainsFunc(p.Patterns, func(pattern *lang.Pattern) bool {
			// To the go command, a folder stands for the files directly in it.
			tree := filepath.Ext(path) != ".go" || strings.HasSuffix(pattern.Text, "...") || pattern.Path == filepath.Dir(path)
			return tree && pattern.Under(path)
		})
}

func (p *Project) dormant(path string) bool {
	return p.any(func(subject *lang.Subject) bool { return subject.Unbuilt != nil && subject.Unbuilt(path) })
}

// Role says what a file, which may be gone, is to the project.
func (p *Project) Role(path string) (role lang.Role) {
	for _, subject := range p.Subjects {
		role = max(role, subject.Role(path))
	}
	return role
}

// weakens says whose tests could catch less after a change to a file: those in some folders, or all.
func (p *Project) weakens(path string) (dirs []string, all bool) {
	// A script that runs the tests may look like any other source.
	if p.Config.IsFixture(path) || slices.Contains(p.Config.Commands(path), config.Tests) {
		return nil, true
	}
	role := p.Role(path)
	if role != lang.Code && !lang.IsProse(path) && slices.ContainsFunc(p.Config.Detectors, func(d config.Detector) bool { return len(d.Command) > 0 }) {
		return nil, true // a command may read anything
	}
	for _, subject := range p.Subjects {
		if subject.Weakens != nil && subject.Role(path) == role {
			some, everywhere := subject.Weakens(path)
			dirs, all = append(dirs, some...), all || everywhere
		}
	}
	return dirs, all
}

// Stage returns the stage that applies some mutants.
func (p *Project) Stage(mutants []*mutant.Mutant, narrowing lang.Narrowing) *lang.Stage {
	stage := lang.NewStage(p.Options, p.Subjects, mutants, narrowing)
	stage.Command = command.Suite
	return stage
}
