package javascript

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang"
	shell "github.com/naysay/naysay/internal/lang/shell/finder"
)

// The runners that naysay knows.
const nodeTest, vitest, jest, mocha = "node", "vitest", "jest", "mocha"

// An invocation is one call of a runner.
type invocation struct {
	runner string
	// For node:test, command is the whole command. For the others, args go to the runner and options to Node.
	command, options, args []string
	env                    []string
}

// A plan is a package's test script, broken down into builds, test runs and linters.
type plan struct {
	builds  [][]string
	runs    []invocation
	linters []string
	// opaque is set if naysay cannot break the script down, and must run it as a command.
	opaque bool
	// unknown has the commands of programs that naysay does not know.
	unknown [][]string
	// delegates is set if it runs the scripts of a workspace's members.
	delegates bool
}

var (
	assignment   = regexp.MustCompile(`^\w+=`)
	linter       = regexp.MustCompile(`^(eslint|prettier|biome|oxlint|xo|standard|semistandard|ts-standard|stylelint|tslint|jshint|dprint|knip|publint|attw|tsd|tstyche|markdownlint(-cli2)?|cspell|size-limit|bundlewatch|bundlesize)$`)
	builder      = regexp.MustCompile(`^(tsc|tsgo|tsup|tsdown|tshy|esbuild|rollup|rolldown|babel|swc|webpack|unbuild|microbundle|rimraf|del-cli)$`)
	buildScript  = regexp.MustCompile(`^(build|compile|bundle|clean)\b`)
	checkScript  = regexp.MustCompile(`^(test[:-])?(lint|format|fmt|prettier|type-?check|check[-:]types|types)\b`)
	forMembers   = regexp.MustCompile(`^(--workspaces?|-ws?|-r|--recursive|--filter|-F|workspaces?)(=|$)`)
	runnerScript = regexp.MustCompile(`(?:^|/)(?:\.bin/_?(jest|vitest|mocha)|(jest)(?:-cli)?/bin/jest(?:\.js)?|(vitest)/vitest\.mjs|(mocha)/bin/_?mocha(?:\.js)?)$`)
)

// maxDepth limits nesting, since a script may call itself.
const maxDepth = 8

// addScript adds a script, with those that npm runs before and after it.
func (p *plan) addScript(in *pkg, script string, env, args []string, depth int) {
	if _, known := in.scripts[script]; !known || depth > maxDepth {
		p.opaque = true
		return
	}
	for _, name := range []string{"pre" + script, script, "post" + script} {
		commands, plain := shell.Commands(in.scripts[name], in.dir)
		p.opaque = p.opaque || !plain
		for i, words := range commands {
			if name == script && i == len(commands)-1 {
				words = append(words, args...)
			}
			p.addCommand(in, slices.Concat(env, words), depth)
		}
	}
}

func (p *plan) addCommand(in *pkg, words []string, depth int) {
	env, words := unwrap(words)
	if len(words) == 0 {
		p.opaque = true
		return
	}
	program := filepath.Base(words[0])
	if run, ok := invocationOf(words, in.dir); ok {
		run.env = env
		p.runs = append(p.runs, run)
		return
	}
	switch {
	case linter.MatchString(program):
		p.linters = append(p.linters, program)
	case program == "echo", program == "true", builder.MatchString(program) && slices.ContainsFunc(words, isNoEmit):
	case (program == "c8" || program == "nyc") && len(words) > 1 && (words[1] == "report" || words[1] == "check-coverage"):
	case builder.MatchString(program), program == "vite" && slices.Contains(words, "build"):
		p.addBuild(env, words)
	case program == "run-s" || program == "run-p" || program == "npm-run-all" || program == "npm-run-all2":
		for _, script := range slices.DeleteFunc(words[1:], isOption) {
			p.addCall(in, script, env, nil, depth)
		}
	case slices.Contains([]string{"turbo", "lerna", "nx"}, program), isManager(program) && slices.ContainsFunc(words, forMembers.MatchString):
		if slices.ContainsFunc(words, buildScript.MatchString) {
			p.addBuild(env, words)
		} else {
			p.delegates = true
		}
	case isManager(program), program == "node" && len(words) > 2 && words[1] == "--run":
		p.addManager(in, env, words, depth)
	default:
		p.unknown = append(p.unknown, words)
	}
}

func isNoEmit(word string) bool  { return strings.EqualFold(word, "--noEmit") }
func isOption(word string) bool  { return strings.HasPrefix(word, "-") }
func isManager(word string) bool { return word == "npm" || word == "pnpm" || word == "yarn" }

// addBuild records a build that comes before the tests. A later one cannot affect them.
func (p *plan) addBuild(env, words []string) {
	if len(p.runs) == 0 {
		p.builds = append(p.builds, slices.Concat(env, words))
	}
}

// addManager adds a command such as `npm run unit -- --bail`, or `yarn jest`.
func (p *plan) addManager(in *pkg, env, words []string, depth int) {
	rest := words[1:]
	for len(rest) > 0 && (isOption(rest[0]) || rest[0] == "run" || rest[0] == "run-script") {
		rest = rest[1:]
	}
	if len(rest) == 0 {
		p.opaque = true
		return
	}
	args := rest[1:]
	if dashes := slices.Index(args, "--"); dashes >= 0 {
		args = args[dashes+1:]
	} else if words[0] == "npm" {
		args = nil // they are npm's own
	}
	if _, known := in.scripts[rest[0]]; known || words[0] == "npm" {
		p.addCall(in, rest[0], env, args, depth)
	} else {
		p.addCommand(in, slices.Concat(env, rest), depth+1)
	}
}

// addCall adds a call of another script. One that is named like a build or a lint is taken for that,
// whatever its commands.
func (p *plan) addCall(in *pkg, script string, env, args []string, depth int) {
	switch _, known := in.scripts[script]; {
	case known && buildScript.MatchString(script):
		p.addBuild(env, slices.Concat([]string{"npm", "run", script, "--"}, args))
	case known && checkScript.MatchString(script):
		var checks plan
		checks.addScript(in, script, env, args, depth+1)
		p.linters = append(p.linters, checks.linters...)
	default:
		p.addScript(in, script, env, args, depth+1)
	}
}

// unwrap splits off leading VARIABLE=value words, and drops wrappers such as npx and cross-env.
func unwrap(words []string) (env, command []string) {
	for len(words) > 0 {
		switch program := filepath.Base(words[0]); {
		case assignment.MatchString(words[0]):
			env, words = append(env, words[0]), words[1:]
		case isManager(program) && len(words) > 1 && words[1] == "exec":
			words = slices.Concat([]string{"npx"}, words[2:])
		case program == "cross-env" || program == "env":
			words = words[1:]
		case program == "npx":
			for words = words[1:]; len(words) > 0 && isOption(words[0]); {
				words = words[1:]
			}
		case program == "c8" || program == "nyc":
			at := coveredCommand(words)
			if at < 0 {
				return env, words
			}
			if program == "nyc" {
				// nyc may load a compiler for the tests. mocha-list.cjs asks it, with these options.
				options, _ := json.Marshal(words[1:at])
				env = append(env, "NAYSAY_NYC="+string(options))
			}
			words = words[at:]
		default:
			return env, words
		}
	}
	return env, nil
}

var takesScript = regexp.MustCompile(`^(-[icnx]|--(require|config|nycrc-path|include|exclude))$`)

// coveredCommand returns the index of the command that c8 or nyc runs, or -1. Their options may take values, so
// the command is known only by its name.
func coveredCommand(words []string) int {
	for i := 1; i < len(words); i++ {
		if (nodeProgram.MatchString(words[i]) || runnerScript.MatchString(words[i])) && !isOption(words[i]) && !takesScript.MatchString(words[i-1]) {
			return i
		}
	}
	return -1
}

var (
	importsNodeTest = regexp.MustCompile(`["']node:test["']`)
	// With these, no file can be run without the rest.
	togetherOption = regexp.MustCompile(`^--(experimental-)?test-(isolation|global-setup)`)
)

// invocationOf reads a command that starts a runner.
func invocationOf(words []string, dir string) (invocation, bool) {
	program := filepath.Base(words[0])
	if program == vitest || program == jest || program == mocha || program == "_mocha" {
		return invocation{runner: strings.TrimPrefix(program, "_"), args: words[1:]}, true
	}
	if runnerScript.MatchString(words[0]) {
		program, words = "node", slices.Concat([]string{"node"}, words)
	}
	if program != "node" && program != "tsx" || slices.ContainsFunc(words, togetherOption.MatchString) {
		return invocation{}, false
	}
	if at := slices.IndexFunc(words, runnerScript.MatchString); at > 0 && program == "node" {
		match := runnerScript.FindStringSubmatch(words[at])
		return invocation{runner: cmp.Or(match[1:]...), options: words[1:at], args: words[at+1:]}, true
	}
	if last := words[len(words)-1]; !slices.Contains(words, "--test") {
		if !isJavaScript(last) || !lang.Mentions([]string{filepath.Join(dir, last)}, importsNodeTest) {
			return invocation{}, false
		}
		words = slices.Insert(slices.Clone(words), 1, "--test")
	}
	return invocation{runner: nodeTest, command: slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "--watch" })}, true
}
