package lang

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/workspace"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A Narrowing leaves work out of a stage. The zero value leaves out none.
type Narrowing struct {
	// ToMutants builds and tests only the code that holds a mutant, and not all that is in scope.
	ToMutants bool
	// Changed has files whose tests must run even if they hold no mutant.
	Changed []string
	// ToTests, if set, chooses the suites by their folders.
	ToTests func(dir string) bool
	// Unoptimised is for tests that take longer to compile than to run.
	Unoptimised bool
}

// A Stage applies the mutants of all of a project's subjects, for any of its detectors. It implements
// [sweep.Stage].
type Stage struct {
	Options
	Narrowing
	Mutants []*mutant.Mutant
	// Root holds every subject, and is what mirrors copy.
	Root string
	// Template is what the workspaces of trials are made from. Parts add their woven files to it in Build.
	Template *workspace.Template
	// Tests is the name of the detector that runs the subjects' own tests, or empty if there is none.
	Tests string
	// CompiledIn names the language that links package woven. Its code sets the switch's CodeLoaded word, and needs no loaded marker.
	CompiledIn string
	// Embedded has the files that a build includes as data, as with go:embed. They must not be woven. Parts
	// add to it in Build.
	Embedded map[string]bool
	// Units is nil unless the sweep uses the cache.
	Units *Units
	// Command makes the suite of a detector that has a command.
	Command func(ctx context.Context, stage *Stage, detector config.Detector) (trial.Suite, error)

	parts []Part
	whole bool
	temp  string
	path  []string
	modes []byte
	// Markers are probes that belong to no mutant. Their numbers follow those of the mutants. markers counts them,
	// and loadedMarkers has the language of each loaded marker.
	markers       int
	loadedMarkers map[int]string
	contents      sync.Map // of func() ([]byte, error), by file
	// logs is set if some woven code needs the hit log.
	logs bool
	// keepsText has the languages that were given to CorruptBySyntax.
	keepsText map[string]bool
	serial    atomic.Int64
}

// NewStage returns the stage for mutants that the subjects found or the config declares.
func NewStage(options Options, subjects []*Subject, mutants []*mutant.Mutant, narrowing Narrowing) *Stage {
	s := &Stage{
		Options: options, Narrowing: narrowing, Mutants: mutants, Root: RootOf(options.Config, subjects), temp: options.NewFolder(),
		whole: !narrowing.ToMutants && options.Only == "", keepsText: map[string]bool{}, loadedMarkers: map[int]string{}, Embedded: map[string]bool{},
	}
	s.Template = &workspace.Template{Root: s.Root, Scratch: s.Scratch, Procs: s.Procs, Woven: map[string]string{}, PerWorkspace: map[string]scratch.Generated{}}
	for m := range mutants {
		s.Template.Needed = append(s.Template.Needed, s.PathOf(m))
	}
	s.path, s.modes = searchPath(s.WorkTree(s.Root)), modesOf(mutants)
	for _, d := range s.detectors() {
		if len(d.Command) == 0 {
			s.Tests = d.Name
		}
	}
	for _, subject := range subjects {
		if s.whole = s.whole && subject.Whole; subject.Part != nil {
			s.parts = append(s.parts, subject.Part(s))
		}
	}
	return s
}

// RootOf returns the deepest folder that holds the subjects, and whatever the config has naysay run or
// edit.
func RootOf(c *config.Config, subjects []*Subject) string {
	root := c.Root
	if len(subjects) > 0 && len(c.Detectors)+len(c.Mutants)+len(c.JavaScript.Build) == 0 {
		root = subjects[0].Root
	}
	for _, subject := range subjects {
		for !fspath.Within(root, subject.Root) && root != filepath.Dir(root) {
			root = filepath.Dir(root)
		}
	}
	return root
}

func (s *Stage) detectors() []config.Detector {
	if len(s.Config.Detectors) == 0 {
		return []config.Detector{{Name: "tests", Kind: config.Tests}}
	}
	return s.Config.Detectors
}

// Build has each part weave its mutants, and lists the suites in the order of their detectors.
func (s *Stage) Build(ctx context.Context) (*sweep.Build, error) {
	build := &sweep.Build{Woven: make([]bool, len(s.Mutants)), MustRun: map[int]string{}, TimingSensitive: map[int]bool{}, Whole: s.whole, Site: s.site}
	s.classify(build)
	var own []trial.Suite
	for _, part := range s.parts {
		if part.Build == nil {
			continue
		}
		suites, err := part.Build(ctx, build)
		if err != nil {
			return nil, err
		}
		own = append(own, suites...)
	}
	for _, d := range s.detectors() {
		suites, err := own, error(nil)
		if len(d.Command) > 0 {
			suites, err = s.commandSuites(ctx, d)
		} else if len(own) == 0 && (s.whole || len(s.detectors()) == 1) {
			err = s.noTests(d)
		}
		if err != nil {
			return nil, err
		}
		build.Suites = append(build.Suites, suites...)
	}
	return build, nil
}

func (s *Stage) noTests(d config.Detector) error {
	err := mutant.Invalidf(mutant.NoTests, "no test reaches the code in scope").WithHint("write a test; until then every refusal is untested")
	if d.Place != "" {
		err.Detail = d.Place + ": " + err.Detail
	}
	if slices.ContainsFunc(s.Mutants, func(m *mutant.Mutant) bool { return m.Language != s.CompiledIn }) {
		err.Hint += `. Tests that naysay does not find by itself need a [[detector]] with kind = "tests" and their command`
	}
	return err
}

func (s *Stage) commandSuites(ctx context.Context, d config.Detector) ([]trial.Suite, error) {
	for _, part := range s.parts {
		if part.Adopt != nil && d.Kind == config.Tests && d.Build == "" {
			if suites, err := part.Adopt(ctx, d); suites != nil || err != nil {
				return suites, err
			}
		}
	}
	suite, err := s.Command(ctx, s, d)
	return []trial.Suite{suite}, err
}

// Program builds what a detector's build key names, with the trial's edit, and returns its path.
func (s *Stage) Program(ctx context.Context, d config.Detector, tr trial.Trial) (string, error) {
	for _, part := range s.parts {
		if part.Program != nil {
			if path, err := part.Program(ctx, d, tr); path != "" || err != nil {
				return path, err
			}
		}
	}
	return "", mutant.Invalidf(mutant.BuildFailed, "%s: build = %q names no Go package of this project", d.Place, d.Build).
		WithHint(`give the folder of a main package, from the folder of %s: "./cmd/verify"`, config.FileName)
}

// Viable returns the first complaint of any language or part about a plain edit, or "" if there is none.
func (s *Stage) Viable(ctx context.Context, m int, edit trial.Edit) (string, error) {
	if complaint, err := s.breaksData(m, edit); complaint != "" || err != nil {
		return complaint, err
	}
	for _, language := range s.Languages {
		if language.Parses != nil && edit == trial.Plain {
			if complaint, err := language.Parses(ctx, s, m); complaint != "" || err != nil {
				return complaint, err
			}
		}
	}
	for _, part := range s.parts {
		if part.Viable == nil {
			continue
		}
		if complaint, err := part.Viable(ctx, m, edit); complaint != "" || err != nil {
			return complaint, err
		}
	}
	return "", nil
}

// Release drops whatever the parts built for mutant m alone.
func (s *Stage) Release(m int) {
	for _, part := range s.parts {
		if part.Release != nil {
			part.Release(m)
		}
	}
}

// NewLoadedMarker returns the number of a new loaded marker: a probe that each woven file fires as it
// loads. It proves that the tests ran the woven code, and not some other copy. Set logs if that code cannot
// map the switch, and so needs the hit log. Call it from Part.Build.
func (s *Stage) NewLoadedMarker(language string, logs bool) int {
	marker := s.NewMarkers(1)
	s.loadedMarkers[marker], s.logs = language, s.logs || logs
	return marker
}

// NewMarkers returns the first of n new numbers for probes that belong to no mutant, such as those that record which
// functions are entered. Call it from Part.Build.
func (s *Stage) NewMarkers(n int) int {
	s.markers += n
	return len(s.Mutants) + s.markers - n
}

// PathOf returns the absolute path of a mutant's file.
func (s *Stage) PathOf(m int) string { return filepath.Join(s.Dir, s.Mutants[m].File) }

// NewPath returns an unused path in the stage's temporary folder.
func (s *Stage) NewPath(prefix string) string {
	return filepath.Join(s.temp, prefix+strconv.FormatInt(s.serial.Add(1), 10))
}

// The suite of a command sets these variables, and the languages' run-time scripts read them.
const (
	// NoFloorVariable is set for a test command. It turns off minimum-coverage checks, which would fail for
	// the wrong reason.
	NoFloorVariable = "NAYSAY_NO_COVERAGE_FLOOR"
	// EndingsVariable names a file that tells a verifier's crash from its refusal. Each interpreter appends
	// "(" as it starts, and ")" if it ends with no uncaught exception.
	EndingsVariable = "NAYSAY_ENDINGS"
)
