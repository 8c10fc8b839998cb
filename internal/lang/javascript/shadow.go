package javascript

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/javascript/finder"
	"github.com/naysay/naysay/internal/scratch"
	"github.com/naysay/naysay/internal/sweep"
)

// A shadow is a node_modules of naysay's own, one for each package and mirror.
// It links to each installed package, but to the mirror for a workspace's own.
// The caches that tools keep there then stay out of the user's tree.

//go:embed script/*.cjs
var scripts embed.FS

// settings are what a mirror's scripts are told.
type settings struct {
	Home, Mirror string
	// Order is the file that holds a trial's order, and Loaded the one that lists what was loaded.
	Order, Loaded string
	Beacon        int
}

// script returns the path of a script. No runner transforms what lies in a node_modules.
func (p *part) script(home, name string) string {
	return filepath.Join(home, p.key, nodeModules, "naysay", name+".cjs")
}

func (p *part) orderPath(home string) string { return filepath.Join(home, p.key, "order") }

func (p *part) shadowOf(in *pkg, home string) string {
	return filepath.Join(home, p.key, strconv.Itoa(slices.Index(p.packages, in)), nodeModules)
}

// equip fills a mirror's home, once.
func (p *part) equip(run *lang.Run) error {
	run.Env = append(run.Env, "npm_config_update_notifier=false", "npm_config_logs_max=0")
	made, _ := p.equipped.LoadOrStore(run.Home, sync.OnceValue(func() error {
		dir := filepath.Dir(p.script(run.Home, "any"))
		own, _ := fs.Sub(scripts, "script")
		given, _ := json.Marshal(settings{Home: run.Home, Mirror: run.Mirror, Order: p.orderPath(run.Home), Loaded: p.loadedPath(), Beacon: p.beacon})
		err := errors.Join(
			os.CopyFS(dir, own),
			os.WriteFile(filepath.Join(dir, "settings.json"), given, 0o600),
			os.WriteFile(filepath.Join(dir, "expressions.cjs"), []byte(finder.Expressions), 0o600),
		)
		for _, in := range p.packages {
			err = errors.Join(err, p.shadow(filepath.Join(p.WorkTree(in.dir), nodeModules), p.shadowOf(in, run.Home), run.Trial))
		}
		return err
	}))
	return made.(func() error)()
}

var toolCache = regexp.MustCompile(`^\.(cache|tmp|vite|vite-temp|vitest|experimental-vitest-cache)$`)

// shadow makes the folder to stand for the user's folder from.
func (p *part) shadow(from, to string, trial sweep.Trial) error {
	err := os.MkdirAll(to, 0o755)
	entries, _ := os.ReadDir(from) // there may be none
	for _, entry := range entries {
		theirs, ours := filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())
		switch {
		case toolCache.MatchString(entry.Name()):
		case entry.IsDir() && (entry.Name() == ".bin" || entry.Name()[0] == '@'):
			err = errors.Join(err, p.shadow(theirs, ours, trial))
		case filepath.Base(from) != ".bin":
			err = errors.Join(err, os.Symlink(p.endOf(theirs, trial.Mirror), ours))
		// A linter would go red at any edit that leaves a constant condition or dead code.
		case p.isLinter(entry.Name()):
			err = errors.Join(err, os.WriteFile(ours, []byte("#!/bin/sh\n"), 0o755))
		case hasFloor.MatchString(entry.Name()) && !slices.ContainsFunc(p.packages, func(in *pkg) bool { return in.name == entry.Name() }):
			err = errors.Join(err, os.WriteFile(ours, p.floorless(theirs, trial.Home), 0o755))
		case entry.Type().IsRegular():
			err = errors.Join(err, p.shadowShim(theirs, ours, trial.Mirror))
		default:
			err = errors.Join(err, os.Symlink(p.endOf(theirs, trial.Mirror), ours))
		}
	}
	return err
}

var hasFloor = regexp.MustCompile(`^(c8|nyc|jest|vitest)$`)

// floorless returns a script that runs a program with no coverage floor. It is
// JavaScript, since a test script may hand it to Node.
func (p *part) floorless(program, home string) []byte {
	return fmt.Appendf(nil, "#!/usr/bin/env node\nrequire(\"%s\").run(\"%s\", \"%s\");\n", inString(p.script(home, "floorless")), filepath.Base(program), inString(program))
}

// shadowShim copies a script of pnpm's, which finds its program by a path from its own folder.
func (p *part) shadowShim(theirs, ours, mirror string) error {
	content, err := os.ReadFile(theirs)
	content = shimTarget.ReplaceAllFunc(content, func(match []byte) []byte {
		path := filepath.Join(filepath.Dir(theirs), string(shimTarget.FindSubmatch(match)[1]))
		return []byte("'" + strings.ReplaceAll(p.endOf(path, mirror), "'", `'\''`) + "'")
	})
	return errors.Join(err, os.WriteFile(ours, content, 0o755))
}

var shimTarget = regexp.MustCompile(`"\$basedir/(\.\./[^"]+)"`)

// endOf returns the mirror's counterpart of a path that leads to the project's own files, or else the path.
func (p *part) endOf(path, mirror string) string {
	root := p.WorkTree(p.stage.Root)
	end, err := filepath.EvalSymlinks(path)
	if target, linkErr := os.Readlink(path); err != nil && linkErr == nil {
		// The program of a member may not have been built yet.
		end = filepath.Join(filepath.Dir(path), target)
		for dir := range upwards(end) {
			if real, err := filepath.EvalSymlinks(dir); err == nil {
				end = real + end[len(dir):]
				break
			}
		}
	}
	if !scratch.Within(root, end) || slices.Contains(strings.Split(end[len(root):], string(filepath.Separator)), nodeModules) {
		return path
	}
	return filepath.Join(mirror, end[len(root):])
}

func (p *part) isLinter(program string) bool {
	return slices.ContainsFunc(p.packages, func(in *pkg) bool { return slices.Contains(p.plans[in].linters, program) })
}

// linkShadows points a mirror that the sweep did not make at its shadows.
func (p *part) linkShadows(trial sweep.Trial) (err error) {
	for _, in := range p.packages {
		link := p.stage.InMirror(trial.Mirror, filepath.Join(in.dir, nodeModules))
		err = errors.Join(err, p.Scratch.Remove(link), p.Scratch.Symlink(p.shadowOf(in, trial.Home), link))
	}
	return err
}
