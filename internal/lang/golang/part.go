package golang

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/golang/gotool"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/usage"
)

// A part applies a subject's mutants through overlays, so the user's files are never written.
type part struct {
	*subject
	stage   *lang.Stage
	mutants []*mutant.Mutant
	// targets are the packages that must build, and whose tests must run.
	targets []*gotool.Package
	suites  []*suite
	// woven says which mutants are in the woven build.
	woven []bool
	// overlay is the path of the woven build's overlay. files has its entries other than tests, which also go
	// into mirrors.
	overlay string
	files   map[string]string
	// variable and linkPrefix tell woven code where to find its switch (see woven.Attach). They depend only on
	// the subject's folder. So go's build cache can serve the next sweep, and a sweep nested in this one's
	// tests does not use this one's switch.
	variable, linkPrefix string

	// probed has the files with probes for the cache, by path, and entries those probes that are not in tests.
	probed  map[string]probedFile
	entries entryProbes

	warm       sync.Map // of []*warmProcess, by the Home of a workspace
	programs   sync.Map // of func() (string, error), by programKey
	goWrappers sync.Map // of func() string, by overlay
	plain      sync.Map // of func() *plainBuild, by plainKey
}

func (s *subject) newPart(stage *lang.Stage) lang.Part {
	key := fmt.Sprintf("%X", sha256.Sum256([]byte(s.tool.Root())))[:12]
	links := filepath.Join(s.Cache, "live")
	if s.Cache == "" || os.MkdirAll(links, 0o700) != nil {
		links = s.Scratch.Shared()
	} else {
		stage.Template.Writable = append(stage.Template.Writable, links)
	}
	p := &part{subject: s, stage: stage, mutants: stage.Mutants, variable: "NAYSAY_SWITCH_" + key, linkPrefix: filepath.Join(links, key+"-")}
	stage.CompiledIn, s.parts = name, append(s.parts, p)
	return lang.Part{Build: p.Build, Viable: p.Viable, Release: p.Release, Prepare: p.Prepare, Program: p.Program}
}

// newPath returns an unused path in the run's temporary folder.
func (s *part) newPath(prefix string) string { return s.stage.NewPath(prefix) }

func (s *part) newPathIn(dir, prefix string) string {
	return filepath.Join(dir, filepath.Base(s.newPath(prefix)))
}

func (s *part) wovenFormOf(m int) wovenForm { return s.wovenForms[s.mutants[m].ID] }

func (s *part) Build(ctx context.Context, build *sweep.Build) ([]trial.Suite, error) {
	if cache := s.tool.Env.GOMODCACHE; cache != "" && fspath.Within(cache, s.tool.Root()) {
		return nil, usage.Errorf("%s is in the module cache, where the go command allows no overlay", s.tool.Root()).WithHint("sweep a copy")
	}
	if goos := s.tool.Env.GOOS; goos != runtime.GOOS {
		return nil, usage.Errorf("GOOS is %s, and tests built for it cannot run here", goos).WithHint("unset GOOS; `naysay list` and `naysay pin` work with any")
	}
	s.chooseTargets()
	if err := s.chooseSuites(ctx); err != nil {
		return nil, err
	}
	s.woven = make([]bool, len(s.mutants))
	for m := range s.mutants {
		s.woven[m] = len(s.wovenFormOf(m).patches) > 0
	}
	for _, p := range s.packages {
		for _, path := range pathsOf(p, slices.Concat(p.EmbedFiles, p.TestEmbedFiles, p.XTestEmbedFiles)) {
			s.stage.Embedded[path] = true
		}
	}
	var meanwhile errgroup.Group
	if s.stage.Units != nil {
		meanwhile.Go(func() error { return s.examineLinks(ctx) })
		s.defineUnits()
	}
	if err := cmp.Or(s.buildWoven(ctx), meanwhile.Wait()); err != nil {
		return nil, err
	}
	maps.Copy(s.stage.Template.Woven, s.files)
	for m := range s.mutants {
		build.Woven[m], build.TimingSensitive[m] = build.Woven[m] || s.woven[m], build.TimingSensitive[m] || s.wovenFormOf(m).timingSensitive
	}
	var suites []trial.Suite
	for _, suite := range s.suites {
		suites = append(suites, suite)
	}
	return suites, nil
}

// Prepare lets a suite in any language build and run this code.
func (s *part) Prepare(run *lang.Run) error {
	run.Env = append(run.Env, s.variable+"="+run.SwitchPath)
	// Remove the link that woven.Attach may have made.
	run.Ended = append(run.Ended, func(pid int) { _ = os.Remove(s.linkPrefix + strconv.Itoa(pid)) })
	if run.Box.HasPrivateHome() && fspath.Exists(s.tool.Env.GOMODCACHE) {
		// Otherwise the modules would have other paths, and all of them would be compiled again.
		run.Env = append(run.Env, "GOPATH="+s.tool.Env.GOPATH)
	}
	// No overlay is needed, since a mirror holds the edits. But go test must not reuse a cached result, as the
	// switch is not part of its key. And a complaint from vet must not count as a catch.
	run.Env = append(run.Env, "GOFLAGS="+strings.TrimSpace(s.tool.Env.GOFLAGS+" -count=1 -vet=off"))
	return nil
}

// preciseRounds is how many times to retry a failed woven build without the mutants on the offending lines.
// After that, whole files are left unwoven. It takes several rounds because the compiler stops at ten
// errors.
const preciseRounds = 4

// buildWoven builds the woven source. A mutant that breaks the build is left unwoven, and is later tried as
// a plain edit.
func (s *part) buildWoven(ctx context.Context) error {
	for round := 0; ; round++ {
		err := s.weave()
		if err == nil {
			err = s.buildSuites(ctx, s.overlay)
		}
		complaint, complained := gotool.Complaint(err)
		if !complained {
			return err
		}
		if round == 0 {
			if err := s.buildSuites(ctx, ""); err != nil {
				return gotool.Failure(err, "the code in scope or its tests do not build")
			}
		}
		if !(round < preciseRounds && s.unweave(complaint, true) || s.unweave(complaint, false)) {
			if !slices.Contains(s.woven, true) {
				return mutant.Invalidf(mutant.ToolFailed, "the subject builds, but not with naysay's probes").
					WithHint("this is a bug in naysay; please report it with the output below").WithOutput(complaint)
			}
			clear(s.woven)
		}
	}
}

var compilerPlace = regexp.MustCompile(`([^\s/\\:]+\.go):(\d+)`)

// unweave stops weaving the mutants on the lines, or else in the files, that the compiler's complaint
// names. It reports whether there were any.
func (s *part) unweave(complaint string, byLine bool) (some bool) {
	for _, place := range compilerPlace.FindAllStringSubmatch(complaint, -1) {
		line, _ := strconv.Atoi(place[2])
		for i, m := range s.mutants {
			if s.woven[i] && filepath.Base(m.File) == place[1] && (!byLine || m.Line <= line && line <= m.LastLine()) {
				s.woven[i], some = false, true
			}
		}
	}
	return some
}

// buildSuites builds every suite's binary, and the packages in scope that have none.
func (s *part) buildSuites(ctx context.Context, overlay string) error {
	packages := slices.Clone(s.targets)
	for _, suite := range s.suites {
		if !slices.Contains(packages, suite.pkg) {
			packages = append(packages, suite.pkg)
		}
	}
	binaries, err := s.compile(ctx, overlay, s.newPath("b"), packages, s.Kept)
	for _, suite := range s.suites {
		suite.binary = binaries[suite.pkg]
	}
	return err
}
