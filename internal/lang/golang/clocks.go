package golang

import (
	"cmp"
	"context"
	"go/ast"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/naysay/naysay/internal/clocks"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/golang/gotool"
	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/source"
	"github.com/naysay/naysay/internal/lang/golang/wallclock"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
)

// clocks implements [lang.Subject.Clocks].
func (s *subject) clocks(ctx context.Context, stage *lang.Stage) ([]clocks.Reading, []trial.Suite, error) {
	readings, err := s.readings(ctx)
	if err != nil {
		return readings, nil, err
	}
	suites, err := s.clockSuites(ctx, stage)
	return readings, suites, err
}

// readings lists where the code in scope reads the wall clock with no way to inject one.
func (s *subject) readings(ctx context.Context) ([]clocks.Reading, error) {
	var readings []clocks.Reading
	if len(s.scope) == 0 {
		return nil, nil
	}
	var mu sync.Mutex
	err := source.Load(ctx, s.tool, s.packages, s.scope, func(p *source.Package) error {
		mu.Lock()
		defer mu.Unlock()
		for _, file := range site.NewPackage(&site.Subject{}, p).Files {
			if !s.matches(file.Path) || ast.IsGenerated(file.Syntax) {
				continue
			}
			for n := range wallclock.Readings(file) {
				call := n.Node()
				r := clocks.Reading{File: fspath.Relative(s.Dir, file.Path), Function: n.Declaration(), Call: n.Flat(call.Pos(), call.End())}
				r.Line, r.Col = file.Position(file.Offset(call.Pos()))
				readings = append(readings, r)
			}
		}
		return nil
	})
	slices.SortStableFunc(readings, func(a, b clocks.Reading) int { return cmp.Compare(a.File, b.File) })
	return readings, err
}

// clockSuites builds the tests that reach the code in scope, with a clock that can be set.
func (s *subject) clockSuites(ctx context.Context, stage *lang.Stage) ([]trial.Suite, error) {
	st := &part{subject: s, stage: stage}
	for _, p := range s.packages {
		// A package with only tests is never in scope, but a clock can still fail those tests.
		if slices.Contains(s.scope, p) || slices.ContainsFunc(p.Tests(), func(name string) bool { return s.matches(filepath.Join(p.Dir, name)) }) {
			st.targets = append(st.targets, p)
		}
	}
	if err := st.chooseSuites(ctx); err != nil || len(st.suites) == 0 {
		return nil, err
	}
	// A downloaded toolchain lies in the module cache, where the go command allows no overlay.
	if env := s.tool.Env; env.GOMODCACHE != "" && fspath.Within(env.GOMODCACHE, env.GOROOT) {
		link := st.newPath("goroot")
		if err := os.Symlink(env.GOROOT, link); err != nil {
			return nil, err
		}
		s.tool = s.tool.At(link)
	}
	files, err := wallclock.Files(s.tool.Env.GOROOT)
	if err != nil {
		return nil, err
	}
	o := st.newOverlay(st.newPath("o"))
	for path, content := range files {
		o.put(path, content)
	}
	if st.overlay, err = o.write(); err != nil {
		return nil, err
	}
	if err := st.buildSuites(ctx, st.overlay); err != nil {
		return nil, gotool.Failure(err, "the code in scope or its tests do not build")
	}
	var suites []trial.Suite
	for _, t := range st.suites {
		suites = append(suites, clockSuite{t})
	}
	return suites, nil
}

// A clockSuite is one package's tests, with no probes.
type clockSuite struct{ *suite }

func (t clockSuite) Run(ctx context.Context, tr trial.Trial) (*trial.Outcome, error) {
	s := t.part
	seen, err := tr.NewFolder()
	if err != nil {
		return nil, err
	}
	asSweep := trial.Trial{PerTestResults: true, Workspace: tr.Workspace}
	run := s.stage.NewRun(trial.Trial{Workspace: tr.Workspace}, wallclock.AheadVariable+"="+wallclock.Seconds(tr.Ahead))
	s.addToolchain(run, s.overlay)
	output, printed, tests := &proc.Capture{Keep: lang.WitnessKept}, &transcript{}, newFailureLog()
	ended, err := tr.Exec(ctx, proc.Command{
		Args:   slices.Concat(s.tool.Args.Exec, []string{t.binary}, t.without(tr.Without).flags(asSweep)),
		Dir:    tr.InMirror(t.pkg.Dir),
		Env:    slices.Concat(run.Environ(), s.tool.Environ, []string{wallclock.SeenVariable + "=" + seen}),
		Output: io.MultiWriter(output, printed, tests),
		Limits: tr.Limits,
	})
	if err != nil {
		return nil, err
	}
	outcome := &trial.Outcome{Clocks: wallclock.Seen(seen), Elapsed: ended.Elapsed}
	outcome.Passed, outcome.Skipped = printed.results()
	if ended.Code == 0 && ended.Stopped == proc.NotStopped {
		return outcome, nil
	}
	ending := map[proc.Stop]string{proc.NotStopped: ended.State, proc.OutOfTime: "ran out of time", proc.OutOfMemory: "ran out of memory"}[ended.Stopped]
	outcome.CutShort = !tests.ended || slices.Contains(s.tool.Args.Test, "-test.failfast=true")
	if outcome.Failures = tests.failures(ending); len(outcome.Failures) == 0 {
		outcome.Failures = []trial.Failure{{Output: strings.ReplaceAll(output.String(), frame, "") + ending}}
	}
	return outcome, nil
}

// without returns a suite whose flags skip some more top-level tests.
func (t clockSuite) without(tests []string) *suite {
	s := &subject{Options: t.part.Options, tool: t.part.tool}
	if len(tests) > 0 {
		s.Skip = strings.TrimPrefix(s.Skip+"|^("+strings.Join(tests, "|")+")$", "|")
	}
	return &suite{part: &part{subject: s}, pkg: t.pkg}
}
