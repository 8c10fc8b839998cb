package javascript

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
)

// A runner is one invocation in one folder, with the files that it would run.
type runner struct {
	*part
	invocation
	listing
	detector, dir string
	// earlier counts the script's earlier calls of the same runner.
	earlier int
	reach   func(*mutant.Mutant) bool
	// concurrency keeps its files from running at the same time, if they must not.
	concurrency concurrency
	// starts has the start-up times that its suites have measured.
	starts durations
}

// runners returns a runner for each invocation whose tests the stage needs. If two packages would run the
// same file, the innermost keeps it.
func (p *part) runners(ctx context.Context) (all []*runner, err error) {
	type job struct {
		in  *pkg
		run invocation
	}
	var jobs []job
	for _, in := range slices.Backward(p.packages) {
		switch plan := p.plans[in]; {
		case !p.isWanted(in):
		case plan.opaque:
			jobs = append(jobs, job{in: in})
		default:
			for _, run := range plan.runs {
				jobs = append(jobs, job{in, run})
			}
		}
	}
	taken, skip := map[string]*runner{}, regexp.MustCompile(cmp.Or(p.Skip, `\z.`))
	for _, job := range jobs {
		r, err := p.newRunner(ctx, p.stage.Tests, job.in.dir, job.run)
		if err != nil {
			return nil, err
		}
		for _, other := range all {
			if other.dir == r.dir && other.runner == r.runner {
				r.earlier++
			}
		}
		r.reach = p.Reach(p.canImport(job.in))
		r.Files = slices.DeleteFunc(r.Files, func(file string) bool {
			first, known := taken[file]
			if !known {
				taken[file] = r
			}
			return known && first.dir != r.dir || skip.MatchString(fspath.Relative(p.Config.Root, file))
		})
		all = append(all, r)
	}
	slices.SortStableFunc(all, func(a, b *runner) int { return cmp.Compare(a.dir, b.dir) })
	return all, nil
}

// newRunner asks a runner for its files. With no runner, it is the package's test script.
func (p *part) newRunner(ctx context.Context, detector, dir string, run invocation) (*runner, error) {
	r := &runner{part: p, invocation: run, detector: detector, dir: dir}
	if r.Opaque = run.runner == ""; r.Opaque {
		return r, nil
	}
	if run.runner != nodeTest && installed(p.WorkTree(dir), run.runner) == "" {
		if _, err := exec.LookPath(mocha); run.runner == mocha && err == nil {
			r.Opaque = true // one that is installed for the whole machine works as a command
			return r, nil
		}
		return nil, mutant.Invalidf(mutant.ToolFailed, "the tests in %s need %s, which is not installed", fspath.Relative(p.Dir, dir), run.runner).
			WithHint("install the project's dependencies, as with `npm ci`; --lang leaves JavaScript out")
	}
	r.args = slices.Concat(r.args, p.RunnerArgs)
	tr, err := p.setupMirrors.enter(true)
	if err != nil {
		return nil, err
	}
	defer p.setupMirrors.leave()
	if err := p.setupMirrors.finish(tr, false, r.list(ctx, tr)); err != nil {
		return nil, err
	}
	for i, file := range r.Files {
		r.Files[i] = strings.Replace(file, tr.Mirror, p.stage.Root, 1)
	}
	r.Files = slices.Compact(slices.Sorted(slices.Values(r.Files)))
	r.concurrency.serial.Store(r.Serial)
	return r, nil
}

// isServed reports whether the runner can stay loaded between trials. The others get a new process for each.
func (r *runner) isServed() bool { return r.runner == vitest || r.runner == jest }

// commandFor returns the command that runs Vitest or Jest through serve.cjs. task is "list", "once" or
// "serve".
func (r *runner) commandFor(run *lang.Run, task string, output io.Writer) proc.Command {
	dir := run.InMirror(r.dir)
	return proc.Command{
		Args: slices.Concat([]string{r.node.path}, r.options, []string{r.script(run.Home, "serve"), task, r.runner}, r.args),
		Dir:  dir, Env: r.environ(run), Output: output, Limits: run.Limits,
	}
}

// environ is what `npm test` would give the runner.
func (r *runner) environ(run *lang.Run) []string {
	return slices.Concat([]string{"npm_lifecycle_event=test", "npm_package_name=" + r.packageOf(r.dir).name}, r.environIn(run, r.dir, r.env))
}

// suites returns a suite for each file, or one for all if they must run together.
func (r *runner) suites() (all []trial.Suite) {
	if r.Whole != "" && len(r.Files) > 0 {
		return []trial.Suite{r.whole()}
	}
	for _, file := range r.Files {
		all = append(all, &suite{runner: r, name: fspath.Relative(r.Config.Root, file), files: []string{file}})
	}
	return all
}

func (r *runner) whole() *suite {
	name := r.runner
	if r.earlier > 0 {
		name += fmt.Sprintf(" #%d", r.earlier+1)
	}
	return &suite{runner: r, name: r.title(name), files: r.Files, together: true}
}

func (r *runner) title(program string) string {
	if r.dir == r.Config.Root {
		return program
	}
	return program + " in " + fspath.Relative(r.Config.Root, r.dir)
}
