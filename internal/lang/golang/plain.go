package golang

import (
	"context"
	"os"
	"path/filepath"
	"sync"

	"github.com/naysay/naysay/internal/lang/golang/gotool"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/scratch"
	"github.com/naysay/naysay/internal/sweep"
)

// A plainBuild is the subject with one plain edit, or none, and no probes.
type plainBuild struct {
	dir string
	// edited maps the edited file, if any, to its stand-in.
	edited  map[string]string
	overlay string
	err     error

	mu       sync.Mutex
	binaries map[*gotool.Package]string
}

// unedited stands for no mutant.
const unedited = -1

func (s *stage) plainBuildOf(m int) *plainBuild {
	create := sync.OnceValue(func() *plainBuild {
		if m == unedited {
			return s.newPlainBuild("", nil)
		}
		file := s.formOf(m).file
		return s.newPlainBuild(file.path, s.mutants[m].Apply(file.bytes))
	})
	stored, _ := s.plain.LoadOrStore(m, create)
	return stored.(func() *plainBuild)()
}

func (s *stage) newPlainBuild(path string, content []byte) *plainBuild {
	b := &plainBuild{dir: s.newPath("p"), binaries: map[*gotool.Package]string{}}
	o := newOverlay(b.dir)
	if path != "" {
		o.put(path, content)
	}
	b.edited = o.Replace
	b.overlay, b.err = o.write()
	return b
}

func (s *stage) Viable(ctx context.Context, m int, edit sweep.Edit) (string, error) {
	file := s.formOf(m).file
	var b *plainBuild
	if edit == sweep.Corrupt {
		b = s.newPlainBuild(file.path, append([]byte(string(file.bytes)), "\n)corrupted(\n"...))
	} else {
		b = s.plainBuildOf(m)
	}
	if b.err != nil {
		return "", b.err
	}
	_, err := s.Tool.Build(ctx, "build", "-overlay="+b.overlay, "-o", os.DevNull, file.pkg.ImportPath)
	if complaint, ok := gotool.Complaint(err); ok {
		return proc.Clip(complaint, 1<<10), nil
	}
	return "", err
}

func (s *stage) Release(m int) {
	if stored, ok := s.plain.LoadAndDelete(m); ok {
		_ = scratch.Remove(stored.(func() *plainBuild)().dir) // whatever stays goes with the sweep's folder
	}
}

// plainRun returns the binary for a plain trial, and the overlay for any go
// command that its tests start.
func (t *suite) plainRun(ctx context.Context, trial sweep.Trial) (binary, overlay string, err error) {
	m := unedited
	if len(trial.Mutants) > 0 {
		m = trial.Mutants[0]
	}
	b := t.stage.plainBuildOf(m)
	if b.err != nil {
		return "", "", b.err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.binaries[t.pkg] == "" {
		built, err := t.stage.compile(ctx, b.overlay, filepath.Join(b.dir, filepath.Base(t.stage.newPath("b"))), []*gotool.Package{t.pkg})
		if err != nil {
			return "", "", gotool.Failure(err, "the tests of "+t.Name()+" do not build with a plain edit")
		}
		b.binaries[t.pkg] = built[t.pkg]
	}
	if trial.Mirror == "" {
		return b.binaries[t.pkg], b.overlay, nil
	}
	// The mirror holds woven files, which this trial must not see.
	o := newOverlay(filepath.Join(b.dir, filepath.Base(t.stage.newPath("o"))))
	for path := range t.stage.files {
		if t.stage.built[path] != nil {
			o.Replace[t.stage.inMirror(trial.Mirror, path)] = path
		}
	}
	for path, edited := range b.edited {
		o.Replace[path], o.Replace[t.stage.inMirror(trial.Mirror, path)] = edited, edited
	}
	overlay, err = o.write()
	return b.binaries[t.pkg], overlay, err
}

// inMirror returns the mirror's counterpart of a path. A workspace's module
// may lie outside the mirrored folder, and then stands for itself.
func (s *stage) inMirror(mirror, path string) string {
	if mirror == "" || !scratch.Within(s.Tool.Root(), path) {
		return path
	}
	return filepath.Join(mirror, path[len(s.Tool.Root()):])
}
