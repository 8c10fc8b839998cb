package javascript

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/hosted"
)

// A layout sorts a project's packages and files. Paths are absolute and sorted.
type layout struct {
	hosted.Layout
	// packages has the top one first, and then its members: a workspace's, and those that are linked.
	packages []*pkg
	// subprojects has the folders below Root that are projects of their own.
	subprojects []string
	// nested is set for a project within another that does not count it as a member, such as an example.
	nested bool

	// built has the output of a compiler or a bundler.
	built []string
	// selfTesting has the sources that hold tests.
	selfTesting []string
}

// layouts divides the files around the place where naysay runs into projects.
func layouts(o lang.Options) ([]*layout, error) {
	top, err := topPackage(o)
	if err != nil {
		return nil, err
	}
	all, files := []*layout{{Layout: hosted.Layout{Root: top.dir}, packages: []*pkg{top}}}, o.Walk(top.dir)
	var dirs []string
	for _, file := range files {
		if dir := filepath.Dir(file); filepath.Base(file) == manifestName && dir != top.dir && !o.Ignored(file) {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs) // each before those in it
	for _, dir := range dirs {
		around := all[slices.IndexFunc(all, func(l *layout) bool { return l.holds(dir) })]
		member := around.packages[0].hasMember(dir)
		if !member && around.kindOf(filepath.Join(dir, "any.js")) != source {
			continue // a fixture, or build output
		}
		p, err := readPackage(o.Dir, dir)
		switch {
		case member && err != nil:
			return nil, err
		case member:
			around.packages = append(around.packages, p)
		case err != nil:
			around.subprojects = append(around.subprojects, dir) // a template, say
		// A package.json that only sets "type" does not make a package.
		case p.name != "" || len(p.scripts)+len(p.needs)+len(p.members) > 0:
			around.subprojects = append(around.subprojects, dir)
			all = append(all, &layout{Layout: hosted.Layout{Root: dir}, packages: []*pkg{p}, nested: fspath.Exists(filepath.Join(around.Root, manifestName))})
		}
	}
	for _, file := range files {
		if i := slices.IndexFunc(all, func(l *layout) bool { return l.holds(file) }); i >= 0 && isJavaScript(file) {
			all[i].add(file, o.Ignored(file))
		}
	}
	return joinLinked(all, o), nil
}

// topPackage returns the package in which naysay runs, or the workspace of which that is a member.
func topPackage(o lang.Options) (*pkg, error) {
	var top *pkg
	for dir := range upwards(o.Dir) {
		if fspath.Exists(filepath.Join(dir, manifestName)) && (top != nil || fspath.Within(o.Config.Root, dir)) {
			switch p, err := readPackage(o.Dir, dir); {
			case top == nil && err != nil:
				return nil, err
			case top == nil, err == nil && (p.hasMember(top.dir) || top.name == "" && len(top.scripts) == 0 && fspath.Within(o.Config.Root, dir)):
				top = p
			}
		}
		if fspath.Exists(filepath.Join(dir, ".git")) {
			break
		}
	}
	if top == nil {
		return readPackage(o.Dir, o.Dir)
	}
	return top, nil
}

func (l *layout) hasTests() bool { return len(l.Tests)+len(l.selfTesting) > 0 }

func (l *layout) holds(path string) bool {
	// A package that joinLinked added belongs to the project, even if it lies within a subproject.
	cutsOff := func(dir string) bool { return fspath.Within(dir, path) && !fspath.Within(dir, l.packageOf(path).dir) }
	return fspath.Within(l.Root, path) && !slices.ContainsFunc(l.subprojects, cutsOff)
}

// packageOf returns the innermost package that holds a path, or else the top one.
func (l *layout) packageOf(path string) *pkg {
	for _, p := range slices.Backward(l.packages) {
		if fspath.Within(p.dir, path) {
			return p
		}
	}
	return l.packages[0]
}

// closure returns the packages whose code a package's tests could run. A
// workspace lets a member import another that it does not list.
func (l *layout) closure(of *pkg) []*pkg {
	if of == l.packages[0] {
		return l.packages
	}
	found := []*pkg{of}
	for i := 0; i < len(found); i++ {
		var text []byte
		for _, file := range found[i].files {
			content, _ := os.ReadFile(file)
			text = append(text, content...)
		}
		has := func(words string) bool { return bytes.Contains(text, []byte(words)) }
		for _, other := range l.packages {
			named := slices.Contains(found[i].linked, other) || other.name != "" && (slices.Contains(found[i].needs, other.name) || has(`"`+other.name) || has("'"+other.name))
			if !slices.Contains(found, other) && (named || has("../"+filepath.Base(other.dir)) || other == l.packages[0] && has("../../")) {
				found = append(found, other)
			}
		}
	}
	return found
}
