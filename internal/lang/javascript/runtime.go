package javascript

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/javascript/finder"
)

// This file gives a run its scripts and its environment. Neither depends on the run's mutant.

//go:embed script/*.cjs
var scripts embed.FS

// settings are the input of the run-time scripts in one workspace. settings.cjs reads them.
type settings struct {
	Key string
	// Tree is the user's folder that Mirror is a copy of. Scratch, which holds the mirrors, may lie within it.
	Home, Mirror, Tree, Scratch string
	Woven                       bool
	// Switch is an expression for the switch.
	Switch string
	// Request is the file that holds a trial's request, and Loaded the one that lists what was loaded.
	Request, Loaded string
	Marker          int
}

// script returns the path of a run-time script. They lie in a folder named node_modules, because runners do
// not transform files there.
func (p *part) script(home, name string) string {
	return filepath.Join(home, p.key, nodeModules, "naysay", name+".cjs")
}

func (p *part) requestPath(home string) string { return filepath.Join(home, p.key, "request") }

// noTaskCache turns off the caches of task runners. Their keys are the files, which are the same in every
// woven trial.
var noTaskCache = []string{"TURBO_FORCE=true", "NX_SKIP_NX_CACHE=true", "NX_DAEMON=false", "WIREIT_CACHE=none"}

// addRuntime makes a run's Node processes load preload.cjs. On a workspace's first run, it also writes the
// scripts and the private node_modules.
func (p *part) addRuntime(run *lang.Run) error {
	bin := filepath.Join(run.Home, p.key, "bin")
	run.Env = slices.Concat(run.Env, noTaskCache, []string{"npm_config_update_notifier=false", "npm_config_logs_max=0", preload(run.Env, p.script(run.Home, "preload"))})
	run.Path = append(run.Path, bin)
	made, _ := p.runtimes.LoadOrStore(run.Home, sync.OnceValue(func() error {
		dir := filepath.Dir(p.script(run.Home, "any"))
		own, _ := fs.Sub(scripts, "script")
		given, _ := json.Marshal(settings{
			Key: p.key, Home: run.Home, Mirror: run.Mirror, Tree: p.WorkTree(p.stage.Root), Scratch: string(p.Scratch), Woven: !run.Edit.IsPlain(),
			Switch: p.switchAt(run.Home), Request: p.requestPath(run.Home), Loaded: p.loadedPath(), Marker: p.marker,
		})
		unchecked, _ := json.Marshal(p.unchecked(run))
		err := errors.Join(
			os.CopyFS(dir, own),
			p.Scratch.WriteFile(filepath.Join(dir, "settings.json"), given, 0o600),
			p.Scratch.WriteFile(filepath.Join(dir, "unchecked.json"), unchecked, 0o600),
			p.Scratch.WriteFile(filepath.Join(dir, "expressions.cjs"), []byte(finder.Expressions), 0o600),
			p.Scratch.WriteFile(filepath.Join(bin, "node"), p.nodeWrapper(run.Home), 0o755),
		)
		for _, in := range p.packages {
			err = errors.Join(err, p.linkModules(p.modulesOf(in), p.privateModules(in, run.Home), run.Trial))
		}
		return err
	}))
	return made.(func() error)()
}

// unchecked returns the mirror's files in which TypeScript and ESLint must report nothing. In a plain
// mirror, test helpers are still checked, since a test may compile one and expect an error. Such a test
// fails in a woven mirror, and the sweep then runs it in a plain one.
func (p *part) unchecked(run *lang.Run) []string {
	paths := []string{}
	for _, path := range slices.Concat(p.Sources, p.Tests) {
		isHelper := p.kindOf(path) == test && !specFile.MatchString(path)
		if !strings.Contains(fspath.Relative(p.Root, path), "fixtures") && (!isHelper || !run.Edit.IsPlain()) {
			paths = append(paths, run.InMirror(path))
		}
	}
	return paths
}

// nodeWrapper returns a shell script to put on PATH as node. It restores the preload if a test script has
// replaced NODE_OPTIONS. It also drops node:test's options for minimum coverage and for rerunning only
// earlier failures.
func (p *part) nodeWrapper(home string) []byte {
	// Some shells drop a variable whose name has a hyphen, as the inputs of a GitHub Action do.
	shell := "/bin/bash"
	if !fspath.Exists(shell) {
		shell = "/bin/sh"
	}
	return fmt.Appendf(nil, `#!%s
preload=%s
case $NODE_OPTIONS in *"$preload"*) ;; *) export NODE_OPTIONS="$preload $NODE_OPTIONS" ;; esac
option=
for argument do
	shift
	case $option$argument in
	--test-coverage-lines=* | --test-coverage-branches=* | --test-coverage-functions=* | --test-rerun-failures=*) ;;
	--test-coverage-lines | --test-coverage-branches | --test-coverage-functions | --test-rerun-failures) option=$argument= && continue ;;
	*) set -- "$@" "$argument" ;;
	esac
	option=
done
exec %s "$@"
`, shell, shellQuoted(requireOption(p.script(home, "preload"))), shellQuoted(p.node.path))
}

func shellQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func requireOption(script string) string {
	return `--require "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(script) + `"`
}

// preload returns a NODE_OPTIONS that loads a script first, followed by the options that env already has.
func preload(env []string, script string) string {
	return "NODE_OPTIONS=" + strings.TrimSpace(requireOption(script)+" "+nodeOptions(env))
}

// nodeOptions returns the value of NODE_OPTIONS once env is added to naysay's own environment.
func nodeOptions(env []string) string {
	options := os.Getenv("NODE_OPTIONS")
	for _, variable := range env {
		if value, is := strings.CutPrefix(variable, "NODE_OPTIONS="); is {
			options = value
		}
	}
	return options
}

// environIn returns the environment for one command of an npm script. env has the variables that the script
// sets. As under npm, each node_modules/.bin above dir is on PATH.
func (p *part) environIn(run *lang.Run, dir string, env []string) []string {
	own := *run
	own.Path = slices.Clone(run.Path)
	for above := range upwards(run.InMirror(dir)) {
		if bin := filepath.Join(above, nodeModules, ".bin"); fspath.Exists(bin) {
			own.Path = append(own.Path, bin)
		}
	}
	// The script's NODE_OPTIONS replaces the user's, but naysay's preloads stay. This project's must come
	// first, because a server tells only its own switch about a new trial.
	preloads := strings.TrimSuffix(nodeOptions(run.Env), strings.TrimSpace(os.Getenv("NODE_OPTIONS")))
	if first := requireOption(p.script(run.Home, "preload")); !strings.HasPrefix(preloads, first) {
		preloads = first + " " + preloads
	}
	return slices.Concat(env, own.Environ(), []string{"NODE_OPTIONS=" + strings.TrimSpace(preloads+" "+nodeOptions(env))})
}
