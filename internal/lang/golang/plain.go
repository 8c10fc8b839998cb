package golang

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/naysay/naysay/internal/lang/golang/gotool"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
)

// A plainBuild is the subject with one plain edit, or none, and no probes.
type plainBuild struct {
	dir string
	// file is the edited file, or nil if there is none. edited is the path of its edited copy.
	file    *original
	edited  string
	overlay string
	err     error

	mu       sync.Mutex
	binaries map[*gotool.Package]string
}

type plainKey struct {
	mutant int
	edit   trial.Edit
}

// unedited stands for no mutant.
const unedited = -1

func (s *part) plainBuildOf(m int, edit trial.Edit) *plainBuild {
	if m == unedited || !s.compiles(s.wovenFormOf(m).file) {
		m, edit = unedited, trial.Plain
	}
	stored, _ := s.plain.LoadOrStore(plainKey{m, edit}, sync.OnceValue(func() *plainBuild {
		b := &plainBuild{dir: s.newPath("p"), binaries: map[*gotool.Package]string{}}
		o := s.newOverlay(b.dir)
		if m != unedited {
			b.file = s.wovenFormOf(m).file
			content, err := s.stage.Edited(m, edit)
			o.err = err
			o.put(b.file.path, content)
			b.edited = o.Replace[b.file.path]
		}
		b.overlay, b.err = o.write()
		return b
	}))
	return stored.(func() *plainBuild)()
}

// compiles reports whether a file goes into any binary. Other files are edited in the mirror alone.
func (s *part) compiles(file *original) bool {
	return file.pkg != nil || slices.ContainsFunc(s.packages, func(p *gotool.Package) bool {
		rel, _ := filepath.Rel(p.Dir, file.path)
		return filepath.Dir(file.path) == p.Dir && !s.IsInterpreted(rel) ||
			slices.Contains(slices.Concat(p.EmbedFiles, p.TestEmbedFiles, p.XTestEmbedFiles), filepath.ToSlash(rel))
	}) || slices.Contains([]string{".go", ".c", ".h", ".s"}, filepath.Ext(file.path))
}

func (s *part) Viable(ctx context.Context, m int, edit trial.Edit) (string, error) {
	b := s.plainBuildOf(m, edit)
	err := b.err
	if b.file == nil {
		return "", err
	}
	if err == nil && b.file.pkg != nil {
		// naysay's edits change no declaration, so only their own package can break. A user's edit may break an
		// importer too.
		packages := []string{b.file.pkg.ImportPath}
		for _, p := range s.packages {
			if s.mutants[m].Language != name && s.imported(p.Imports)[packages[0]] {
				packages = append(packages, p.ImportPath)
			}
		}
		_, err = s.tool.Build(ctx, "build", append([]string{"-overlay=" + b.overlay, "-o", os.DevNull}, packages...)...)
	}
	for _, t := range s.suites {
		if err == nil && t.pkg.Dir == filepath.Dir(b.file.path) && s.mutants[m].Language != name {
			_, err = t.plainBinary(ctx, b)
		}
	}
	if complaint, ok := gotool.Complaint(err); ok {
		// Name the user's file in place of the edited copy. Match the end of its path, since the go command may
		// shorten it.
		end := strings.TrimPrefix(b.edited, filepath.Dir(b.dir))
		return proc.Clip(regexp.MustCompile(`\S*`+regexp.QuoteMeta(end)).ReplaceAllLiteralString(complaint, s.mutants[m].File), 1<<10), nil
	}
	return "", err
}

func (s *part) Release(m int) {
	if stored, ok := s.plain.LoadAndDelete(plainKey{m, trial.Plain}); ok {
		_ = s.Scratch.Remove(stored.(func() *plainBuild)().dir) // whatever stays goes with the sweep's folder
	}
}

func (t *suite) plainBinary(ctx context.Context, b *plainBuild) (string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.binaries[t.pkg] == "" && b.err == nil {
		built, err := t.part.compile(ctx, b.overlay, t.part.newPathIn(b.dir, "b"), []*gotool.Package{t.pkg}, "")
		if err != nil {
			return "", err
		}
		b.binaries[t.pkg] = built[t.pkg]
	}
	return b.binaries[t.pkg], b.err
}

// plainRun builds for a plain trial. It returns the test binary, and the overlay for any go command that
// the tests start.
func (t *suite) plainRun(ctx context.Context, tr trial.Trial) (binary, overlay string, err error) {
	s, m := t.part, unedited
	if len(tr.Mutants) > 0 {
		m = tr.Mutants[0]
	}
	b := s.plainBuildOf(m, tr.Edit)
	if binary, err = t.plainBinary(ctx, b); err != nil {
		return "", "", t.plainFailure(err, m)
	}
	// An overlay affects only the build. A file that is read at run time can be edited only in a mirror.
	if m != unedited {
		if file := s.wovenFormOf(m).file; file.pkg == nil && !tr.HasCopy(file.path) && t.hasOpened(file.path) {
			return "", "", mutant.Invalidf(mutant.ControlFailed, "the tests of %s read %s where it stands, and naysay does not edit your tree", t.Name(), file.path).
				WithHint("a mutant in a file that is read at run time needs tests that pass in a copy of the module; see docs/safety.md")
		}
	}
	return binary, b.overlay, nil
}

func (t *suite) plainFailure(err error, m int) error {
	complaint, ok := gotool.Complaint(err)
	if !ok || m == unedited || t.part.mutants[m].Operator != mutant.DeclaredOperator {
		return gotool.Failure(err, "the tests of "+t.Name()+" do not build with a plain edit")
	}
	declared := t.part.mutants[m]
	return mutant.Invalidf(mutant.DeclaredMismatch, "%s: with the mutant declared for %q, the tests of %s do not build", declared.Place(), declared.Invariant, t.Name()).
		WithHint("change its replace so that the tests still build").
		WithOutput(proc.Clip(complaint, 1<<10)).About(declared)
}
