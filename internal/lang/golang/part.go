package golang

import (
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

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/golang/gotool"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/usage"
)

// A part applies mutants through overlays, so the subject's tree is only read.
type part struct {
	*subject
	stage   *lang.Stage
	mutants []*mutant.Mutant
	// targets are the packages that must build, and whose tests must run.
	targets []*gotool.Package
	suites  []*suite
	// woven says which mutants are in the one build.
	woven []bool
	// overlay is the woven build's, and files the part of it that a mirror holds.
	overlay string
	files   map[string]string
	// variable and live are where woven code looks for its switch. They depend
	// on the subject alone, so that go's build cache serves the next sweep, and
	// a sweep that runs inside this one does not take its switch.
	variable, live string

	programs sync.Map // of func() (string, error), by programKey
	shims    sync.Map // of func() string, by overlay
	plain    sync.Map // of func() *plainBuild, by plainKey
}

func (s *subject) newPart(stage *lang.Stage) lang.Part {
	key := fmt.Sprintf("%X", sha256.Sum256([]byte(s.tool.Root())))[:12]
	links := filepath.Join(s.Cache, "live")
	if s.Cache == "" || os.MkdirAll(links, 0o700) != nil {
		links = s.temp
	}
	p := &part{subject: s, stage: stage, mutants: stage.Mutants, variable: "NAYSAY_SWITCH_" + key, live: filepath.Join(links, key+"-")}
	stage.CompiledIn = name
	return lang.Part{Build: p.Build, Viable: p.Viable, Release: p.Release, Prepare: p.Prepare, Program: p.Program}
}

// newPath returns an unused path in the run's temporary folder.
func (s *part) newPath(prefix string) string { return s.stage.NewPath(prefix) }

func (s *part) newPathIn(dir, prefix string) string {
	return filepath.Join(dir, filepath.Base(s.newPath(prefix)))
}

func (s *part) formOf(m int) form { return s.forms[s.mutants[m].ID] }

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
		s.woven[m] = len(s.formOf(m).patches) > 0
	}
	if err := s.buildWoven(ctx); err != nil {
		return nil, err
	}
	maps.Copy(s.stage.Template.Woven, s.files)
	for m := range s.mutants {
		build.Woven[m], build.TimingSensitive[m] = build.Woven[m] || s.woven[m], build.TimingSensitive[m] || s.formOf(m).timingSensitive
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
	// The link that woven.Attach left, if it got that far.
	run.Ended = append(run.Ended, func(pid int) { _ = os.Remove(s.live + strconv.Itoa(pid)) })
	// A mirror holds the edits already. But go test would take a result from its cache, whatever the switch says,
	// and a complaint of its vet is no catch.
	run.Env = append(run.Env, "GOFLAGS="+strings.TrimSpace(s.tool.Env.GOFLAGS+" -count=1 -vet=off"))
	return nil
}

// preciseRounds is how often single mutants are taken out of a weave that
// does not build, before whole files are. The compiler stops at ten errors.
const preciseRounds = 4

// buildWoven builds the weave. A mutant that breaks it is taken out, and will
// get a build of its own.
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

// unweave takes out the mutants on the lines, or else in the files, that a
// complaint names, and reports whether there were any.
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
	binaries, err := s.compile(ctx, overlay, s.newPath("b"), packages)
	for _, suite := range s.suites {
		suite.binary = binaries[suite.pkg]
	}
	return err
}
