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
	"github.com/naysay/naysay/internal/lang/javascript/finder"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A part weaves a subject's files for each mirror, and runs its tests there.
type part struct {
	*subject
	stage *lang.Stage
	// temp is the part's own folder. key tells its scripts from those of another project.
	temp, key string
	plans     map[*pkg]plan
	closures  map[*pkg][]*pkg
	// copies is the result of findCopies.
	copies map[string]*pkg
	marker int
	// woven has the files with a probe, and stale the build output that says when it is loaded.
	woven, stale []string
	// tailored is what a woven mirror has in place of the user's files.
	tailored map[string]scratch.Generated

	// importsText reports whether any file has Vite import another as a string.
	importsText func() bool

	workshop *workshop
	builds   builds
	equipped sync.Map // of func() error, by home
	servers  servers
}

func (s *subject) newPart(stage *lang.Stage) *part {
	p := &part{subject: s, stage: stage, temp: s.NewFolder(), plans: map[*pkg]plan{}, closures: map[*pkg][]*pkg{}, tailored: map[string]scratch.Generated{}}
	p.key, p.workshop = fmt.Sprintf("js%.3x", sha256.Sum256([]byte(p.temp))), &workshop{part: p}
	for _, in := range s.packages {
		p.plans[in], p.closures[in] = s.planOf(in), s.closure(in)
		p.tailored[filepath.Join(in.dir, nodeModules)] = scratch.Generated{Link: true, Make: func(home string) []byte { return []byte(p.shadowOf(in, home)) }}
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
	if err := p.weave(ctx, build); err != nil {
		return nil, err
	}
	if err := p.buildWoven(ctx, build); err != nil {
		return nil, err
	}
	p.watchStale()
	maps.Copy(p.stage.Template.PerWorkspace, p.tailored)
	build.LoadChecks = append(build.LoadChecks, p.checkLoaded)
	if p.stage.Tests == "" {
		return nil, nil
	}
	runners, err := p.runners(ctx)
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

// weave leaves out a file whose woven form does not parse. Its mutants are then plain edits.
func (p *part) weave(ctx context.Context, build *sweep.Build) error {
	byFile := p.Weavable(p.stage)
	if len(byFile) == 0 {
		return nil
	}
	sources := slices.SortedFunc(maps.Keys(byFile), func(a, b *lang.Source) int { return cmp.Compare(a.Path, b.Path) })
	var texts []finder.Text
	for i, source := range sources {
		// A module that neither Vite nor require has loaded stays loaded for good.
		loaded := fmt.Sprintf(`_naysay().loaded(%d, typeof __vite_ssr_import__ + typeof require === "undefinedundefined");`, i)
		header := "function _naysay() { return _naysay.s || (_naysay.s = " + p.theSwitch(anyHome) + "); } " + loaded
		texts = append(texts, finder.Text{Path: source.Path, Bytes: p.Searched[source.Path].Weave(byFile[source], header)})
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
			p.tailor(texts[i].Path, texts[i].Bytes, anyHome)
		}
	}
	return err
}

// anyHome stands for a mirror's home in woven code, until that is put in a mirror.
const anyHome = "/naysay/any/home"

// theSwitch is an expression for the switch, in which no bundler sees an import. It uses the global
// of realms.cjs or, in a process that was started without the preload, Node's own modules.
// Either way it leaves Jest's realm, where modules may be mocks.
func (p *part) theSwitch(home string) string {
	const outerRequire = `globalThis.process.getBuiltinModule("vm").runInThisContext("process").getBuiltinModule("module").createRequire`
	return fmt.Sprintf(`(typeof _naysayRequire === "function" ? _naysayRequire : %s("%s"))("%[2]s")`, outerRequire, p.script(home, "switch"))
}

// tailor has each woven mirror hold a file that was made for another home.
func (p *part) tailor(path string, content []byte, madeFor string) {
	p.tailored[path] = scratch.Generated{Make: func(home string) []byte { return bytes.ReplaceAll(content, inString(madeFor), inString(home)) }}
}

// inString returns a text as it stands between the quotes of a string.
func inString(text string) []byte {
	quoted, _ := json.Marshal(text)
	return quoted[1 : len(quoted)-1]
}

// isWanted reports whether a package's tests have any part in the stage.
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
	if err := p.equip(run); err != nil || !run.Edit.IsPlain() {
		return err
	}
	return p.putBuild(run.Trial)
}
