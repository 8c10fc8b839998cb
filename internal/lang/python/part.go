package python

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/lang/patch"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A part weaves a subject's files for each mirror, and runs its tests there.
type part struct {
	*subject
	stage *lang.Stage
	// key keeps this part's switch module and virtual environments apart from those of another project, or of
	// an outer sweep.
	key    string
	marker int
	// woven has the files with a probe.
	woven []string
	// units is nil unless the sweep uses the cache.
	units *hosted.Units
	ready func() error
	venvs sync.Map // of func() error, by home
}

func (s *subject) newPart(stage *lang.Stage) *part {
	s.chooseBytecode()
	stage.Template.Writable = append(stage.Template.Writable, s.bytecode)
	return &part{subject: s, stage: stage, key: fmt.Sprintf("%x", sha256.Sum256([]byte(s.temp)))[:6], ready: sync.OnceValue(s.setUp)}
}

func (p *part) Build(ctx context.Context, build *sweep.Build) (_ []trial.Suite, err error) {
	p.marker = p.stage.NewLoadedMarker(name, false)
	if p.units, err = p.Outline(ctx, p.stage, p.newFinder); err != nil {
		return nil, err
	}
	if err := p.weave(ctx, build); err != nil {
		return nil, err
	}
	// If the user's virtual environment is inside the project, a command may name it by path. Link that path
	// to the private one.
	if prefix := p.python.Prefix; p.python.Virtual && fspath.Within(p.stage.Root, prefix) && prefix != p.stage.Root {
		p.stage.Template.PerWorkspace[prefix] = scratch.Generated{Link: true, Make: func(home string) []byte { return []byte(p.venvIn(home)) }}
	}
	if p.stage.Tests == "" || !p.isWanted() {
		return nil, nil
	}
	return p.suites()
}

// weave weaves each file, unless its woven form does not compile. That file's mutants are then plain edits.
func (p *part) weave(ctx context.Context, build *sweep.Build) error {
	byFile := p.Weavable(p.stage)
	if len(byFile) == 0 {
		return nil
	}
	sources := slices.SortedFunc(maps.Keys(byFile), func(a, b *lang.Source) int { return cmp.Compare(a.Path, b.Path) })
	var texts [][]byte
	var patches [][]patch.Mutant
	for i, source := range sources {
		patches = append(patches, p.units.AddProbes(source.Path, byFile[source], func(hosted.Function) bool { return true }))
		texts = append(texts, p.Searched[source.Path].Weave(patches[i], p.header("")))
	}
	complaints, err := p.python.compile(ctx, p.stage, texts)
	for i, source := range sources {
		if complaints[i] == "" {
			lang.MarkWoven(build, byFile[source])
			p.woven = append(p.woven, source.Path)
			p.stage.Template.PerWorkspace[source.Path] = scratch.Generated{Make: func(home string) []byte { return p.Searched[source.Path].Weave(patches[i], p.header(home)) }}
		} else {
			p.units.DropProbes(source.Path)
		}
	}
	return err
}

// header is the statement with which a woven file finds the switch.
func (p *part) header(home string) string { return "_naysay = " + p.switchAt(home) + ".loaded()" }

// switchAt returns a Python expression that loads _naysay_switch.py once, and yields it. It depends on no
// environment variable or import path, so it works in any process.
func (p *part) switchAt(home string) string {
	key := quote("_naysay_" + p.key)
	return fmt.Sprintf(`(getattr(__import__("sys"), %s, 0) or exec(__import__("_frozen_importlib_external").SourceFileLoader("_", %s).get_code("_"), `+
		`{"HOME": %s, "KEY": %[1]s, "MARKER": %[4]d, "EXPRESSIONS": %[5]s}) or getattr(__import__("sys"), %[1]s))`,
		key, quote(filepath.Join(p.temp, "_naysay_switch.py")), quote(home), p.marker, quote(filepath.Join(p.temp, "_naysay_expressions.py")))
}

// isWanted reports whether the stage needs this project's tests.
func (p *part) isWanted() bool {
	if p.stage.ToTests != nil && !p.stage.ToTests(p.Root) {
		return false
	}
	return !p.stage.ToMutants && len(p.InScope) > 0 || slices.ContainsFunc(p.stage.Mutants, p.Reach(p.holds)) ||
		slices.ContainsFunc(p.stage.Changed, func(path string) bool {
			return p.role(path) != lang.Foreign || !isPython(path) && !p.NeedsLaunch(path)
		})
}

// Prepare makes the workspace's private virtual environment if need be, and puts it first on PATH.
func (p *part) Prepare(run *lang.Run) error {
	if run.Home == "" {
		return nil
	}
	made, _ := p.venvs.LoadOrStore(run.Home, sync.OnceValue(func() error {
		if err := p.ready(); err != nil {
			return err
		}
		return p.makeVenv(run.Workspace)
	}))
	if err := made.(func() error)(); err != nil {
		return err
	}
	run.Path = append(run.Path, filepath.Join(p.venvIn(run.Home), "bin"))
	// Bytecode is written to naysay's own folder, so keep it on even if the user has turned it off.
	run.Env = append(run.Env, "PYTHONPYCACHEPREFIX="+p.bytecode, "PYTHONDONTWRITEBYTECODE=")
	if os.Getenv("PYTHONHASHSEED") == "" {
		run.Env = append(run.Env, "PYTHONHASHSEED=0") // so that tests parametrised by a set have the same order in every process
	}
	return nil
}
