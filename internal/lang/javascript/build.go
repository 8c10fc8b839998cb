package javascript

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/workspace"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// builds holds the build steps, for tests that import compiled output. The woven source is built once, and
// every mirror gets that output. Each plain edit needs a build of its own.
type builds struct {
	steps []step
	// plain builds with an edit, once. It is a closure over the sweep's context, because Prepare is given
	// none.
	plain func(edit) (*outputs, error)
	made  sync.Map // of func() (*outputs, error), by the edit's key
}

// A step is one build command. Its words may start with VARIABLE=value.
type step struct {
	dir   string
	words []string
}

// An edit is what a plain trial does to the source.
type edit struct {
	mutants []int
	kind    trial.Edit
}

func (e edit) key() string { return fmt.Sprint(e) }

func editOf(tr trial.Trial) edit {
	if len(tr.Mutants) == 0 {
		return edit{nil, trial.Plain}
	}
	return edit{tr.Mutants, tr.Edit}
}

// outputs are the files that a build wrote, by the user's paths, or else why it failed.
type outputs struct {
	files     map[string][]byte
	complaint string
}

// buildSteps returns the config's build command, or else the builds that the test scripts run before their
// tests.
func (p *part) buildSteps() (steps []step) {
	if command := p.Config.JavaScript.Build; len(command) > 0 {
		return []step{{p.Config.Root, command}}
	}
	// Build the top package first, then members after their dependencies. A package's closure is larger than
	// that of any dependency, so sort by its size.
	members := slices.SortedStableFunc(slices.Values(p.packages[1:]), func(a, b *pkg) int { return len(p.closures[a]) - len(p.closures[b]) })
	for _, in := range slices.Concat(p.packages[:1], members) {
		for _, words := range p.plans[in].builds {
			if !p.plans[in].opaque && p.stage.Tests != "" {
				steps = append(steps, step{in.dir, words})
			}
		}
	}
	return steps
}

// runSteps builds in a trial's mirror. It returns a complaint if a step fails.
func (p *part) runSteps(ctx context.Context, tr trial.Trial) (complaint string, err error) {
	run := p.stage.NewRun(tr)
	if err := p.addRuntime(run); err != nil {
		return "", err
	}
	for _, step := range p.builds.steps {
		env, words := unwrap(step.words)
		output := &proc.Capture{Keep: lang.Kept}
		command := proc.Command{
			Args: slices.Clone(words), Dir: tr.InMirror(step.dir), Env: p.environIn(run, step.dir, env), Output: output, Limits: proc.Limits{Time: hosted.LongestLoad},
		}
		var ended proc.Result
		if len(words) == 0 {
			err = errors.New("it names no program")
		} else if command.Args[0], err = detector.Resolve(words[0], command.Dir, command.Env); err == nil {
			ended, err = tr.Exec(ctx, command)
		}
		switch line := strings.Join(step.words, " "); {
		case ctx.Err() != nil:
			return "", context.Cause(ctx)
		case err != nil:
			return "", mutant.Invalidf(mutant.ToolFailed, "the build step `%s` cannot run: %v", line, err).WithHint("install the project's dependencies, or correct build under [javascript]")
		case ended.Code != 0:
			return fmt.Sprintf("`%s` ends with %s\n%s", line, ended.State, strings.ReplaceAll(output.String(), tr.Mirror, p.stage.Root)), nil
		}
	}
	return "", nil
}

// build runs the steps in a set-up mirror. It also returns that mirror's Home, whose path appears in woven
// output.
func (p *part) build(ctx context.Context, woven bool, e edit) (made *outputs, home string, err error) {
	tr, err := p.setupMirrors.enter(woven)
	if err != nil {
		return nil, "", err
	}
	defer p.setupMirrors.leave()
	if len(e.mutants) > 0 {
		tr.Mutants, tr.Edit = e.mutants, e.kind
		if err := p.stage.EditMirror(tr); err != nil {
			return nil, "", err
		}
	}
	made = &outputs{files: map[string][]byte{}}
	before := p.modTimes(tr.Mirror)
	made.complaint, err = p.runSteps(ctx, tr)
	if err = p.setupMirrors.finish(tr, true, err); err != nil || made.complaint != "" {
		return made, "", err
	}
	for path, stamp := range p.modTimes(tr.Mirror) {
		if stamp != before[path] && !strings.HasSuffix(path, ".tsbuildinfo") {
			if made.files[p.stage.Root+path[len(tr.Mirror):]], err = os.ReadFile(path); err != nil {
				return nil, "", err
			}
		}
	}
	return made, tr.Home, nil
}

// modTimes returns when each regular file was written. It also deletes tsc's .tsbuildinfo files, with which
// a build could skip its work.
func (p *part) modTimes(root string) map[string]time.Time {
	all := map[string]time.Time{}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case strings.HasSuffix(path, ".tsbuildinfo"):
			_ = p.Scratch.Remove(path)
		case entry.Type().IsRegular():
			if info, err := entry.Info(); err == nil {
				all[path] = info.ModTime()
			}
		}
		return nil
	})
	return all
}

// buildWoven builds the woven source, and adds the output to every woven mirror. If the build fails only
// when woven, all of the subject's mutants become plain edits.
func (p *part) buildWoven(ctx context.Context, build *sweep.Build) error {
	if len(p.builds.steps) == 0 {
		return nil
	}
	p.builds.plain = func(e edit) (*outputs, error) {
		once, _ := p.builds.made.LoadOrStore(e.key(), sync.OnceValues(func() (*outputs, error) {
			made, _, err := p.build(ctx, false, e)
			return made, err
		}))
		return once.(func() (*outputs, error))()
	}
	made, home, err := p.build(ctx, true, edit{})
	if err == nil && made.complaint != "" {
		made, err = p.builds.plain(edit{nil, trial.Plain})
		p.unweave(build)
	}
	if err != nil {
		return err
	}
	if made.complaint != "" {
		return buildFailure(made.complaint)
	}
	for path, content := range made.files {
		p.putPerWorkspace(path, content, cmp.Or(home, anyHome))
	}
	p.setupMirrors.woven = workspace.Workspace{}
	return nil
}

func (p *part) unweave(build *sweep.Build) {
	for m := range p.stage.Mutants {
		build.Woven[m] = build.Woven[m] && !slices.Contains(p.woven, p.stage.PathOf(m))
	}
	maps.DeleteFunc(p.perWorkspace, func(_ string, t scratch.Generated) bool { return !t.Link })
	p.woven = nil
}

func buildFailure(complaint string) error {
	first, output, _ := strings.Cut(complaint, "\n")
	return mutant.Invalidf(mutant.BuildFailed, "the build step %s", first).WithHint("make it pass in a copy of the project").WithOutput(output)
}

func (p *part) Viable(_ context.Context, m int, kind trial.Edit) (string, error) {
	if p.builds.plain == nil {
		return "", nil
	}
	made, err := p.builds.plain(edit{[]int{m}, kind})
	if err != nil {
		return "", err
	}
	return made.complaint, nil
}

func (p *part) Release(m int) { p.builds.made.Delete(edit{[]int{m}, trial.Plain}.key()) }

// putBuild gives a plain trial's mirror the output of its edit.
func (p *part) putBuild(tr trial.Trial) error {
	if p.builds.plain == nil {
		return nil
	}
	made, err := p.builds.plain(editOf(tr))
	if err != nil {
		return err
	}
	if made.complaint != "" {
		return buildFailure(made.complaint)
	}
	for path, content := range made.files {
		err = cmp.Or(err, tr.Put(path, content))
	}
	return err
}

// edited returns the files that a plain trial changes, which a running server must drop from its cache.
func (p *part) edited(tr trial.Trial) []string {
	paths := []string{}
	if !tr.Edit.IsPlain() {
		return paths
	}
	for _, m := range tr.Mutants {
		paths = append(paths, p.stage.PathOf(m))
	}
	if p.builds.plain != nil {
		if made, err := p.builds.plain(editOf(tr)); err == nil {
			paths = slices.AppendSeq(paths, maps.Keys(made.files))
		}
	}
	// A runner that reached a file through a link into the user's folder has cached it under that path.
	for i, path := range paths {
		paths[i] = tr.InMirror(path)
		paths = append(paths, p.WorkTree(path))
	}
	return paths
}
