package javascript

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/mutant"
)

// loadedPath returns the file in which the run-time scripts list the woven files and the stale output that
// were loaded.
func (p *part) loadedPath() string { return filepath.Join(p.Scratch.Shared(), p.key+"-loaded") }

// watchStale makes stale output report when it is loaded. Stale output, such as dist/index.js, was built by
// the user, so it has no mutants woven in.
func (p *part) watchStale() {
	for _, path := range p.built {
		_, rebuilt := p.perWorkspace[path]
		if rebuilt || isTypeScript(path) || isComponent(path) || len(p.wovenIn(p.packageOf(path))) == 0 {
			continue
		}
		if content, err := os.ReadFile(path); err == nil {
			p.putPerWorkspace(path, fmt.Appendf(content, "\n;try { %s.stale(%d); } catch (e) {}\n", p.switchAt(anyHome), len(p.stale)), anyHome)
			p.stale = append(p.stale, path)
		}
	}
}

// wovenIn returns the numbers of a package's woven files.
func (p *part) wovenIn(in *pkg) (files []int) {
	for i, path := range p.woven {
		if path != "" && p.packageOf(path) == in {
			files = append(files, i)
		}
	}
	return files
}

// checkLoaded returns an error if the tests loaded stale output in place of a woven file, since that file's
// mutants would all look unfired.
func (p *part) checkLoaded() error {
	content, _ := os.ReadFile(p.loadedPath())
	events := map[string]bool{}
	for line := range strings.Lines(string(content)) {
		events[strings.TrimSpace(line)] = true
	}
	loaded := func(file int) bool { return events["woven "+strconv.Itoa(file)] }
	for i, built := range p.stale {
		if !events["stale "+strconv.Itoa(i)] {
			continue
		}
		woven := p.wovenIn(p.packageOf(built))
		counterparts := slices.DeleteFunc(slices.Clone(woven), func(file int) bool { return !isBuiltFrom(built, p.woven[file], p.packageOf(built).dir) })
		for _, files := range [][]int{counterparts, woven} {
			if len(files) > 0 && !slices.ContainsFunc(files, loaded) {
				return p.notLoaded("the tests import %s, a built copy, and not naysay's woven %s", fspath.Relative(p.Dir, built), fspath.Relative(p.Dir, p.woven[files[0]]))
			}
		}
	}
	// Stale output reports from its last line, so one that exits as it loads reports nothing.
	if len(events) == 0 && len(p.stale) > 0 {
		return p.notLoaded("the tests ran, but loaded none of the JavaScript in scope; they may run a built copy, such as %s", fspath.Relative(p.Dir, p.stale[0]))
	}
	return nil
}

// isBuiltFrom guesses whether built was compiled from source, as dist/esm/a/b.js from src/a/b.ts. dir is
// their package's folder.
func isBuiltFrom(built, source, dir string) bool {
	stem := func(path string) string {
		return "/" + strings.TrimSuffix(fspath.Relative(dir, path), filepath.Ext(path))
	}
	from := stem(source)
	if second := strings.IndexByte(from[1:], '/'); second >= 0 {
		from = from[second+1:]
	}
	return strings.HasSuffix(stem(built), from)
}

func (p *part) notLoaded(format string, args ...any) error {
	hint := `name the build step, so that naysay builds the woven source: put build = ["npm", "run", "build"] under [javascript] in ` + config.FileName
	if len(p.builds.steps) > 0 {
		hint = "the build step did not write that file: correct build under [javascript] in " + config.FileName
	}
	return mutant.Invalidf(mutant.CodeNotLoaded, format, args...).WithHint("%s", hint)
}
