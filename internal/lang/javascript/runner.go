package javascript

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/usage"
)

// A runner is one invocation in one folder, with the files that it would run.
type runner struct {
	*part
	invocation
	listing
	detector, dir string
	reach         func(*mutant.Mutant) bool
	// concurrency keeps its files from running at the same time, if they must not.
	concurrency concurrency
	// starts has the start-up times that its suites have measured.
	starts durations
}

// A listing is a runner's description of its test files, from serve.cjs. Paths are in the user's folder,
// not in a mirror.
type listing struct {
	Files []string
	// Whole is empty if each file can be run alone. Otherwise it says why they must all run together, in a new
	// process.
	Whole string
	// Opaque is set if naysay cannot follow single tests, Serial if files must not run at the same time, and
	// Reuses if a worker process can serve several trials.
	Opaque, Serial, Reuses bool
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
		return nil, mutant.Invalidf(mutant.ToolFailed, "the tests in %s need %s, which is not installed", fspath.Relative(p.Dir, dir), run.runner).
			WithHint("install the project's dependencies, as with `npm ci`; --lang leaves JavaScript out")
	}
	r.args = slices.Concat(r.args, p.RunnerArgs)
	tr, err := p.setupMirrors.enter(true)
	if err != nil {
		return nil, err
	}
	defer p.setupMirrors.leave()
	if err := r.list(ctx, tr); err != nil {
		return nil, err
	}
	for i, file := range r.Files {
		r.Files[i] = strings.Replace(file, tr.Mirror, p.stage.Root, 1)
	}
	r.Files = slices.Compact(slices.Sorted(slices.Values(r.Files)))
	r.concurrency.serial.Store(r.Serial)
	return r, nil
}

func (r *runner) list(ctx context.Context, tr trial.Trial) error {
	run, output := r.stage.NewRun(tr), &proc.Capture{Keep: lang.Kept}
	if err := r.addRuntime(run); err != nil {
		return err
	}
	answer := r.requestPath(tr.Home)
	_ = os.Remove(answer) // there may be none
	command := r.commandFor(run, "list", output)
	if r.runner == vitest && slices.ContainsFunc(r.RunnerArgs, isOption) {
		// Vitest's API ignores an unknown option, so try the options on its command line. The config file named
		// here does not exist, so it stops before running any test.
		check, report := command, &proc.Capture{Keep: lang.Kept}
		check.Output, check.Args = report, slices.Concat([]string{r.node.path, filepath.Join(installed(r.WorkTree(r.dir), vitest), "vitest.mjs"), "run", "--config", answer}, r.RunnerArgs)
		if _, err := tr.Exec(ctx, check); err == nil && badArgument.MatchString(report.String()) {
			return r.startFailure(report.String(), nil)
		}
	}
	if r.runner == nodeTest {
		command.Args = r.nodeCommand()
		command.Env = append(command.Env, preload(command.Env, r.script(tr.Home, "node-list")))
		if program, err := detector.Resolve(command.Args[0], command.Dir, command.Env); err == nil {
			command.Args[0] = program
		}
	}
	command.Limits.Time = hosted.LongestLoad
	ended, err := tr.Exec(ctx, command)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	report, _ := os.ReadFile(answer)
	if err != nil || ended.Code != 0 && !nothingFound.MatchString(output.String()) {
		return r.startFailure(strings.ReplaceAll(output.String(), tr.Mirror, r.stage.Root), err)
	}
	if r.runner != nodeTest {
		return json.Unmarshal(report, &r.listing)
	}
	r.Serial = slices.Contains(command.Args, "--test-concurrency=1")
	for line := range bytes.Lines(report) {
		var child struct {
			File    string
			Options []string
		}
		if err := json.Unmarshal(line, &child); err != nil {
			return err
		}
		r.Files, r.options = append(r.Files, child.File), withoutReports(child.Options)
	}
	return nil
}

// nodeCommand puts the user's options before the script's files, where Node still reads them.
func (r *runner) nodeCommand() []string {
	files := slices.IndexFunc(r.args, func(arg string) bool { return fspath.Exists(filepath.Join(r.dir, arg)) && !isOption(arg) })
	if files < 0 {
		files = len(r.args)
	}
	command := slices.Concat(r.command[:1], r.args[:files], r.command[1:], r.args[files:])
	if command[0] == "node" {
		command[0] = r.node.path
	}
	return command
}

var (
	nothingFound = regexp.MustCompile(`(?m)^Could not find '`)
	badArgument  = regexp.MustCompile("(?m)(Unknown option `[^`]*`|Unrecognized (option|CLI).*|bad option: .*)")
	reportOption = regexp.MustCompile(`^--(test-reporter|test-coverage|experimental-test-coverage|test-shard|test-rerun-failures)`)
)

func (r *runner) startFailure(output string, err error) error {
	if complaint := badArgument.FindString(output); complaint != "" && len(r.RunnerArgs) > 0 {
		return usage.Errorf("%s does not take its arguments: %s", r.runner, complaint).
			WithHint("correct what follows --, or test_args under [javascript] in naysay.toml")
	}
	if err != nil {
		output = err.Error()
	}
	return mutant.Invalidf(mutant.BuildFailed, "%s does not start in %s", r.runner, fspath.Relative(r.Dir, r.dir)).
		WithHint(`make the tests pass by themselves; if they do, give their command in a [[detector]] with kind = "tests"`).WithOutput(output)
}

// withoutReports drops node:test's options for reporters, coverage, shards and rerunning failures.
func withoutReports(options []string) (kept []string) {
	for i, option := range options {
		if !reportOption.MatchString(option) && (isOption(option) || i == 0 || !reportOption.MatchString(options[i-1])) {
			kept = append(kept, option)
		}
	}
	return kept
}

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
	return &suite{runner: r, name: r.title(r.runner), files: r.Files, together: true}
}

func (r *runner) title(program string) string {
	if r.dir == r.Config.Root {
		return program
	}
	return program + " in " + fspath.Relative(r.Config.Root, r.dir)
}
