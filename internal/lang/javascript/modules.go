package javascript

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/trial"
)

// Each package has a private node_modules in each workspace. It holds a link to each installed package,
// except that the project's own packages lead to the mirror. The caches that tools write in node_modules
// also stay out of the user's folder this way.

func (p *part) privateModules(in *pkg, home string) string {
	return filepath.Join(home, p.key, strconv.Itoa(slices.Index(p.packages, in)), nodeModules)
}

// findCopies maps the real path of each copy that an installer has made of one of the project's
// packages to that package. Yarn and pnpm copy a file: dependency, and no edit would reach the copy.
func (s *subject) findCopies() map[string]*pkg {
	copies := map[string]*pkg{}
	for _, in := range s.packages {
		for name := range in.paths {
			from, at := s.packageOf(in.folderOf(name)), installed(s.WorkTree(in.dir), name)
			if real, _ := filepath.EvalSymlinks(at); at != "" && from.dir == in.folderOf(name) && real != s.WorkTree(from.dir) {
				copies[real] = from
			}
		}
	}
	return copies
}

// modulesOf returns the folder that has a package's dependencies. For one that was copied, they may be with the copy.
func (p *part) modulesOf(in *pkg) string {
	own := filepath.Join(p.WorkTree(in.dir), nodeModules)
	for _, at := range slices.Sorted(maps.Keys(p.copies)) {
		if p.copies[at] != in || fspath.Exists(own) {
			continue
		}
		if strings.Contains(at, ".pnpm") {
			return strings.TrimSuffix(at, filepath.FromSlash("/"+in.name))
		}
		return filepath.Join(at, nodeModules)
	}
	return own
}

var toolCache = regexp.MustCompile(`^\.(cache|tmp|vite|vite-temp|vitest|experimental-vitest-cache)$`)

// linkModules fills the private folder to with links to the entries of the user's folder from.
func (p *part) linkModules(from, to string, tr trial.Trial) error {
	err := p.Scratch.MkdirAll(to)
	entries, _ := os.ReadDir(from) // there may be none
	for _, entry := range entries {
		theirs, ours := filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())
		switch {
		case toolCache.MatchString(entry.Name()):
		case entry.IsDir() && (entry.Name() == ".bin" || entry.Name()[0] == '@'):
			err = errors.Join(err, p.linkModules(theirs, ours, tr))
		case filepath.Base(from) != ".bin":
			err = errors.Join(err, p.Scratch.Symlink(p.linkTarget(theirs, tr.Mirror), ours))
		// Replace a linter with a script that does nothing. It would fail at any edit that leaves a constant
		// condition or dead code.
		case p.isLinter(entry.Name()):
			err = errors.Join(err, p.Scratch.WriteFile(ours, []byte("#!/bin/sh\n"), 0o755))
		case entry.Type().IsRegular():
			err = errors.Join(err, p.copyShim(theirs, ours, tr.Mirror))
		default:
			err = errors.Join(err, p.Scratch.Symlink(p.linkTarget(theirs, tr.Mirror), ours))
		}
	}
	return err
}

// copyShim copies one of pnpm's scripts in .bin. It makes the program's path absolute, since the original
// is relative to the script.
func (p *part) copyShim(theirs, ours, mirror string) error {
	content, err := os.ReadFile(theirs)
	content = shimTarget.ReplaceAllFunc(content, func(match []byte) []byte {
		path := filepath.Join(filepath.Dir(theirs), string(shimTarget.FindSubmatch(match)[1]))
		return []byte(shellQuoted(p.linkTarget(path, mirror)))
	})
	return errors.Join(err, p.Scratch.WriteFile(ours, content, 0o755))
}

var shimTarget = regexp.MustCompile(`"\$basedir/(\.\./[^"]+)"`)

// linkTarget returns the same file in the mirror, if path leads to one of the project's own files.
// Otherwise it returns path.
func (p *part) linkTarget(path, mirror string) string {
	root := p.WorkTree(p.stage.Root)
	end, err := filepath.EvalSymlinks(path)
	if target, linkErr := os.Readlink(path); err != nil && linkErr == nil {
		// The link is broken, as when a member's program has not been built yet. Resolve as much of it as exists.
		end = filepath.Join(filepath.Dir(path), target)
		for dir := range upwards(end) {
			if real, err := filepath.EvalSymlinks(dir); err == nil {
				end = real + end[len(dir):]
				break
			}
		}
	}
	for at, from := range p.copies {
		if fspath.Within(at, end) && !strings.Contains(end[len(at):], nodeModules) {
			end = p.WorkTree(from.dir) + end[len(at):]
		}
	}
	if !fspath.Within(root, end) || slices.Contains(strings.Split(end[len(root):], string(filepath.Separator)), nodeModules) {
		return path
	}
	return filepath.Join(mirror, end[len(root):])
}

func (p *part) isLinter(program string) bool {
	return slices.ContainsFunc(p.packages, func(in *pkg) bool { return slices.Contains(p.plans[in].linters, program) })
}

// usePrivateModules links each package's node_modules to its private one. A sweep does that through the
// workspace template, but `naysay clocks` does not.
func (p *part) usePrivateModules(tr trial.Trial) (err error) {
	for _, in := range p.packages {
		link := tr.InMirror(filepath.Join(in.dir, nodeModules))
		err = errors.Join(err, p.Scratch.Remove(link), p.Scratch.Symlink(p.privateModules(in, tr.Home), link))
	}
	return err
}
