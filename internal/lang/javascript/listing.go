package javascript

import (
	"bytes"
	"context"
	"encoding/json"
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

// This file asks a runner which test files it would run.

// A listing is a runner's description of its test files, from serve.cjs or mocha-list.cjs. Paths are in the
// user's folder, not in a mirror.
type listing struct {
	Files []string
	// Whole is empty if each file can be run alone. Otherwise it says why they must all run together, in a new
	// process.
	Whole string
	// Opaque is set if naysay cannot follow single tests, Serial if files must not run at the same time, and
	// Reuses if a worker process can serve several trials.
	Opaque, Serial, Reuses bool
	// Program is Mocha's script, and Args are the arguments that a trial gives it.
	Program string
	Args    []string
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
	if r.runner == mocha {
		command.Args = slices.Concat([]string{r.node.path}, r.options, []string{r.script(tr.Home, "mocha-list")}, r.args)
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
	if r.runner != nodeTest && ended.Code == 0 {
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
	nothingFound = regexp.MustCompile(`(?m)^Could not find '|Error: No test files found`)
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
