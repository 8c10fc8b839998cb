package javascript

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
)

// A package may use another folder of the repository with no workspace to say so.
// Its tests then run that folder's code, so the two are swept as one project.

// joinLinked merges each project with those that it uses. all starts with the top one,
// and has each project before those within it.
func joinLinked(all []*layout, o lang.Options) []*layout {
	top := all[0]
	isWrapper := !fspath.Exists(filepath.Join(top.Root, manifestName)) || len(top.Sources)+len(top.Tests) == 0
	// Two sibling projects can be joined only by merging both into the top one. Do so if the top has no code
	// of its own, or if a pattern names the used project.
	mayJoinAtTop := func(user, used *layout) bool {
		around := func(l *layout) bool { return l != top && l != user && fspath.Within(l.Root, user.Root) }
		names := func(p *lang.Pattern) bool { return !p.Default && fspath.Within(used.Root, p.Path) }
		isApp := !slices.ContainsFunc(all, around) && !exampleFolder.MatchString(fspath.Relative(top.Root, user.Root))
		return isApp && (isWrapper || slices.ContainsFunc(o.Patterns, names))
	}
	for queue := slices.Clone(all); len(queue) > 0 && len(all) > 1; queue = queue[1:] {
		user := queue[0]
		if !slices.Contains(all, user) {
			continue
		}
		for _, used := range user.uses(all, o.WorkTree) {
			into := user
			if !fspath.Within(user.Root, used.Root) {
				if into = top; !mayJoinAtTop(user, used) {
					continue
				}
			}
			for _, part := range []*layout{user, used} {
				if part != into && slices.Contains(all, part) {
					into.absorb(part)
					all = slices.DeleteFunc(all, func(l *layout) bool { return l == part })
					queue = append(queue, into)
				}
			}
			user = into
		}
	}
	return all
}

// absorb merges in a project that lies within this one. Its packages become members.
func (l *layout) absorb(other *layout) {
	l.subprojects = append(slices.DeleteFunc(l.subprojects, func(dir string) bool { return dir == other.Root }), other.subprojects...)
	l.packages = append(l.packages, other.packages...)
	slices.SortFunc(l.packages, func(a, b *pkg) int { return strings.Compare(a.dir, b.dir) })
	merge := func(a, b []string) []string { return slices.Sorted(slices.Values(slices.Concat(a, b))) }
	l.Sources, l.Tests, l.built = merge(l.Sources, other.Sources), merge(l.Tests, other.Tests), merge(l.built, other.built)
	l.selfTesting = merge(l.selfTesting, other.selfTesting)
}

var (
	specifier     = regexp.MustCompile(`\b(?:from|import|require)[\s(]*["']([^"'\n]+)["']`)
	exampleFolder = regexp.MustCompile(`(?i)(^|/)(examples?|demos?|samples?|templates?|playgrounds?|bench(marks?)?)(/|$)`)
)

// uses returns the other projects that this one depends on by path, links to, or imports from. It also
// records them in each package's linked.
func (l *layout) uses(all []*layout, workTree func(string) string) (used []*layout) {
	for _, p := range l.packages {
		imports := l.importsOf(p)
		for _, other := range all[1:] {
			for _, target := range other.packages {
				if other != l && !fspath.Within(other.Root, l.Root) && p.isLinkedTo(target, other, imports, workTree) {
					p.linked, used = append(p.linked, target), append(used, other)
				}
			}
		}
	}
	return used
}

// importsOf returns the names of the packages, and the absolute paths, that a package's files import.
func (l *layout) importsOf(p *pkg) (imports []string) {
	for _, file := range p.files {
		content, _ := os.ReadFile(file)
		for _, match := range specifier.FindAllSubmatch(content, -1) {
			name := string(match[1])
			if strings.HasPrefix(name, ".") {
				name = filepath.Join(filepath.Dir(file), name)
			}
			// A test that runs an example does not make that part of the product.
			if !filepath.IsAbs(name) || l.kindOf(file) == source || !exampleFolder.MatchString(fspath.Relative(l.Root, name)) {
				imports = append(imports, name)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(imports)))
}

// isLinkedTo reports whether p uses target, which is a package of the project in.
func (p *pkg) isLinkedTo(target *pkg, in *layout, imports []string, workTree func(string) string) bool {
	for name := range p.paths {
		if p.folderOf(name) == target.dir {
			return true
		}
	}
	if slices.ContainsFunc(imports, func(path string) bool { return in.holds(path) && in.packageOf(path) == target }) {
		return true
	}
	if target.name == "" {
		return false
	}
	if found := installed(workTree(p.dir), target.name); found != "" {
		real, _ := filepath.EvalSymlinks(found)
		return real == workTree(target.dir)
	}
	// An import of a name that is not installed goes through an alias, such as a tsconfig's paths.
	return slices.ContainsFunc(imports, func(name string) bool { return strings.HasPrefix(name+"/", target.name+"/") })
}

// folderOf returns the folder that a dependency is taken from, or "" if it is not given by path.
func (p *pkg) folderOf(dependency string) string {
	if path := p.paths[dependency]; path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.dir, p.paths[dependency])
}
