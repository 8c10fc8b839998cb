package javascript

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/lang/javascript/finder"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A part weaves a subject's files for each mirror, and runs its tests there.
type part struct {
	*subject
	stage *lang.Stage
	// temp is the part's own folder. key keeps its scripts apart from those of another project.
	temp, key string
	plans     map[*pkg]plan
	closures  map[*pkg][]*pkg
	// copies is the result of findCopies.
	copies map[string]*pkg
	marker int
	// woven has the woven files by number, with "" for one that could not be woven. stale has the files that
	// watchStale watches.
	woven, stale []string
	// perWorkspace has this part's entries for [workspace.Template.PerWorkspace].
	perWorkspace map[string]scratch.Generated

	// importsText reports whether any file has Vite import another as a string.
	importsText func() bool

	// units is nil unless the sweep uses the cache. accounted has the files that they stand for, and outlined the
	// sources among those.
	units     *hosted.Units
	accounted map[string]bool
	outlined  []string

	setupMirrors *setupMirrors
	builds       builds
	runtimes     sync.Map // of func() error, by home
	servers      servers
}

func (s *subject) newPart(stage *lang.Stage) *part {
	p := &part{subject: s, stage: stage, temp: s.NewFolder(), plans: map[*pkg]plan{}, closures: map[*pkg][]*pkg{}, perWorkspace: map[string]scratch.Generated{}}
	p.key, p.setupMirrors = fmt.Sprintf("js%.3x", sha256.Sum256([]byte(p.temp))), &setupMirrors{part: p}
	for _, in := range s.packages {
		p.plans[in], p.closures[in] = s.planOf(in), s.closure(in)
		p.perWorkspace[filepath.Join(in.dir, nodeModules)] = scratch.Generated{Link: true, Make: func(home string) []byte { return []byte(p.privateModules(in, home)) }}
	}
	p.importsText = sync.OnceValue(func() bool { return lang.Mentions(slices.Concat(s.Tests, s.Sources), rawImport) })
	p.copies = s.findCopies()
	p.builds.steps = p.buildSteps()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, earlier := range s.parts {
		earlier.servers.closeAll()
	}
	s.parts = append(s.parts, p)
	return p
}

func (p *part) Build(ctx context.Context, build *sweep.Build) (suites []trial.Suite, err error) {
	p.marker = p.stage.NewLoadedMarker(name, true)
	if p.units, err = p.Outline(ctx, p.stage, p.newFinder); err != nil {
		return nil, err
	}
	if err := p.weave(ctx, build); err != nil {
		return nil, err
	}
	if err := p.buildWoven(ctx, build); err != nil {
		return nil, err
	}
	p.watchStale()
	maps.Copy(p.stage.Template.PerWorkspace, p.perWorkspace)
	build.LoadChecks = append(build.LoadChecks, p.checkLoaded)
	if p.stage.Tests == "" {
		return nil, nil
	}
	runners, err := p.runners(ctx)
	p.chooseAccounted(runners)
	for _, r := range runners {
		if !r.Opaque {
			suites = append(suites, r.suites()...)
			continue
		}
		script := slices.Concat([]string{"npm", "test", "--"}, p.RunnerArgs)
		if r.packageOf(r.dir).scripts["test"] == "" {
			script = slices.Concat([]string{"npx", "--no", "--", r.runner}, r.args)
		}
		suite, err := p.stage.Command(ctx, p.stage, config.Detector{Name: r.detector, Kind: config.Tests, Command: script, Dir: r.dir, Title: r.title("npm test"), Place: manifestName})
		if err != nil {
			return nil, err
		}
		suites = append(suites, suite)
	}
	return suites, err
}

// weave weaves each file, unless its woven form does not parse. That file's mutants are then plain edits.
func (p *part) weave(ctx context.Context, build *sweep.Build) error {
	byFile := p.Weavable(p.stage)
	if len(byFile) == 0 {
		return nil
	}
	sources := slices.SortedFunc(maps.Keys(byFile), func(a, b *lang.Source) int { return cmp.Compare(a.Path, b.Path) })
	var texts []finder.Text
	for i, source := range sources {
		// The second argument says that neither Vite nor require loaded the module. Node can then never unload
		// it.
		loaded := fmt.Sprintf(`_naysay().loaded(%d, typeof __vite_ssr_import__ + typeof require === "undefinedundefined");`, i)
		header := "function _naysay() { return _naysay.s || (_naysay.s = " + p.switchAt(anyHome) + "); } " + loaded
		if isComponent(source.Path) {
			// A component uses the global of realms.cjs. Vue moves the arguments of defineProps out of the script's scope.
			header = loaded
		}
		patches := p.units.AddProbes(source.Path, byFile[source], holdsAny(byFile[source]))
		texts = append(texts, finder.Text{Path: source.Path, Bytes: p.Searched[source.Path].Weave(patches, header)})
	}
	f, err := p.newFinder(ctx)
	if err != nil {
		return err
	}
	checked, err := finder.Check(ctx, f, texts)
	p.woven = make([]string, len(checked))
	for i, result := range checked {
		if result.Complaint == "" {
			lang.MarkWoven(build, byFile[sources[i]])
			p.woven[i] = texts[i].Path
			p.putPerWorkspace(texts[i].Path, texts[i].Bytes, anyHome)
		} else {
			p.units.DropProbes(texts[i].Path)
		}
	}
	return err
}

// anyHome is the placeholder for a workspace's Home in woven code. It is replaced as the code is put in a
// mirror.
const anyHome = "/naysay/any/home"

// switchAt returns a JavaScript expression for the switch, written so that bundlers do not see an import.
// It uses the global that realms.cjs defines or, in a process without the preload, Node's built-in modules.
// Both bypass Jest's module registry, where modules may be mocks.
func (p *part) switchAt(home string) string {
	const outerRequire = `globalThis.process.getBuiltinModule("vm").runInThisContext("process").getBuiltinModule("module").createRequire`
	return fmt.Sprintf(`(typeof _naysayRequire === "function" ? _naysayRequire : %s("%s"))("%[2]s")`, outerRequire, p.script(home, "switch"))
}

// putPerWorkspace adds a file to every woven mirror, with the path madeFor replaced by that workspace's
// Home.
func (p *part) putPerWorkspace(path string, content []byte, madeFor string) {
	p.perWorkspace[path] = scratch.Generated{Make: func(home string) []byte { return bytes.ReplaceAll(content, inString(madeFor), inString(home)) }}
}

// inString returns a text as it stands between the quotes of a string.
func inString(text string) []byte {
	quoted, _ := json.Marshal(text)
	return quoted[1 : len(quoted)-1]
}

// isWanted reports whether the stage needs a package's tests.
func (p *part) isWanted(in *pkg) bool {
	if p.stage.ToTests != nil && !p.stage.ToTests(p.Root) {
		return false
	}
	near := p.canImport(in)
	return !p.stage.ToMutants && slices.ContainsFunc(p.InScope, near) || slices.ContainsFunc(p.stage.Mutants, p.Reach(near)) ||
		slices.ContainsFunc(p.stage.Changed, func(path string) bool { return near(path) && !p.NeedsLaunch(path) })
}

// canImport returns a function that reports whether a package's tests could import a file.
func (p *part) canImport(in *pkg) func(path string) bool {
	return func(path string) bool { return p.holds(path) && slices.Contains(p.closures[in], p.packageOf(path)) }
}

// Prepare gives a mirror its scripts and its node_modules, and a plain edit its build.
func (p *part) Prepare(run *lang.Run) error {
	if run.Home == "" {
		return nil
	}
	if err := p.addRuntime(run); err != nil || !run.Edit.IsPlain() {
		return err
	}
	return p.putBuild(run.Trial)
}
