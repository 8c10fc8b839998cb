package python

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/hosted"
)

// A layout sorts a project's Python files. Its Tests are those that a runner would collect.
type layout struct {
	hosted.Layout
	// subprojects has the folders below Root that are projects of their own.
	subprojects []string
	// testNames are the globs of pytest's python_files.
	testNames []string
}

func (l *layout) holds(path string) bool {
	within := func(dir string) bool { return fspath.Within(dir, path) }
	return within(l.Root) && !slices.ContainsFunc(l.subprojects, within)
}

// pytestFiles hold nothing but pytest's settings, and count even if they are empty.
var pytestFiles = []string{"pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini"}

var markers = append([]string{"pyproject.toml", "setup.py", "setup.cfg", "tox.ini"}, pytestFiles...)

func hasMarker(dir string) bool {
	return slices.ContainsFunc(markers, func(marker string) bool {
		// In a package, setup.py is a module like any other.
		return fspath.Exists(filepath.Join(dir, marker)) && !(marker == "setup.py" && fspath.Exists(filepath.Join(dir, "__init__.py")))
	})
}

var testContent = regexp.MustCompile(`(?m)^\s*((async )?def test|class Test)|\b(pytest|unittest|doctest)\b|TestCase\b|import.*[Tt]est`)

// isTest reports whether a file is a test or supports them. Outside the tests' folders, a
// name such as ab_test.py is not enough.
func (l *layout) isTest(path string) bool {
	rel := fspath.Relative(l.Root, path)
	if !isCollected(rel) || isTest(filepath.ToSlash(filepath.Join(filepath.Dir(rel), "any.py"))) {
		return isTest(rel) || l.namedAsTest(rel)
	}
	return !fspath.Exists(path) || lang.Mentions([]string{path}, testContent)
}

var (
	pythonFiles = regexp.MustCompile(`(?m)^python_files\s*=\s*(\[[^\]]*\]|.*(?:\n[ \t]+\S.*)*)`)
	globWord    = regexp.MustCompile(`[^\s"',\[\]]+`)
)

func (l *layout) readTestNames() (globs []string) {
	for _, file := range l.settingsFiles() {
		content, _ := os.ReadFile(file)
		if match := pythonFiles.FindSubmatch(content); match != nil {
			globs = append(globs, globWord.FindAllString(string(match[1]), -1)...)
		}
	}
	// Ignore a glob that matches every source file, or nothing would be left to mutate.
	return slices.DeleteFunc(globs, func(glob string) bool { return glob == "*.py" || glob == "*" || glob == "__init__.py" })
}

func (l *layout) namedAsTest(file string) bool {
	return slices.ContainsFunc(l.testNames, func(glob string) bool {
		matched, _ := path.Match(glob, path.Base(file))
		return matched
	})
}

// layouts divides the Python files around the place where naysay runs into projects.
func layouts(o lang.Options) []layout {
	top := o.Dir
	for top != o.Config.Root && fspath.Within(o.Config.Root, top) && !hasMarker(top) && !hasTests(o, top) && !fspath.Exists(filepath.Join(top, "package.json")) {
		top = filepath.Dir(top)
	}
	// Tests that lie within a marked project are still run from its top.
	for dir := top; fspath.Within(o.Config.Root, dir) && !hasMarker(top) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if hasMarker(dir) {
			top = dir
		}
	}
	all := []layout{{Layout: hosted.Layout{Root: top}}}
	files := o.Walk(top)
	for _, file := range files {
		if slices.Contains(markers, filepath.Base(file)) && hasMarker(filepath.Dir(file)) && !hasMarker(top) && !isTest(fspath.Relative(top, file)) && !o.Ignored(file) {
			all[0].subprojects = append(all[0].subprojects, filepath.Dir(file))
		}
	}
	slices.Sort(all[0].subprojects)
	for _, dir := range all[0].subprojects {
		if !slices.ContainsFunc(all[1:], func(l layout) bool { return l.holds(dir) }) {
			all = append(all, layout{Layout: hosted.Layout{Root: dir}})
		}
	}
	for i := range all {
		all[i].testNames = all[i].readTestNames()
	}
	for _, file := range files {
		i := slices.IndexFunc(all, func(l layout) bool { return l.holds(file) })
		switch l, rel := &all[i], fspath.Relative(all[i].Root, file); {
		case !isPython(file) || isTooling(rel):
		case l.namedAsTest(rel), isCollected(rel) && l.isTest(file):
			l.Tests = append(l.Tests, file)
		case !l.isTest(file) && !o.Ignored(file):
			l.Sources = append(l.Sources, file)
		}
	}
	return all
}

func hasTests(o lang.Options, dir string) bool {
	return slices.ContainsFunc(o.Walk(dir), func(file string) bool { return isPython(file) && isCollected(fspath.Relative(dir, file)) })
}

// sourceRoots returns the folders from which a project's packages are installed.
func (l *layout) sourceRoots() (roots []string) {
	for _, file := range l.Sources {
		for dir := filepath.Dir(file); dir != l.Root && fspath.Within(l.Root, dir); dir = filepath.Dir(dir) {
			conventional := slices.Contains([]string{"src", "lib", "python"}, filepath.Base(dir)) && (filepath.Dir(dir) == l.Root || hasMarker(filepath.Dir(dir)))
			if !slices.Contains(roots, dir) && (conventional || hasMarker(dir)) && !fspath.Exists(filepath.Join(dir, "__init__.py")) {
				roots = append(roots, dir)
			}
		}
	}
	return append(roots, l.Root)
}

// importsAsPackage reports whether the tests import a folder by its own name, as in `from src import
// django`. Its modules must then not be known by their bare names, which may belong to other packages.
func (l *layout) importsAsPackage(dir string) bool {
	return dir != l.Root && lang.Mentions(l.Tests, regexp.MustCompile(`(?m)^\s*(from|import) `+regexp.QuoteMeta(filepath.Base(dir))+`\b`))
}

// modules returns the sources by the names under which they would be installed.
func (l *layout) modules() map[string]string {
	modules := map[string]string{}
	roots := slices.DeleteFunc(l.sourceRoots(), func(dir string) bool { return !hasMarker(dir) && l.importsAsPackage(dir) })
	for _, file := range l.Sources {
		nearest := ""
		for _, root := range roots {
			if fspath.Within(root, file) && len(root) > len(nearest) {
				nearest = root
			}
		}
		modules[moduleName(fspath.Relative(nearest, file))] = file
	}
	return modules
}

func (l *layout) settingsFiles() (paths []string) {
	for _, marker := range markers {
		paths = append(paths, filepath.Join(l.Root, marker))
	}
	return paths
}

var doctestOption = regexp.MustCompile(`--doctest-`)

func (l *layout) hasDoctests() bool { return lang.Mentions(l.settingsFiles(), doctestOption) }

func (l *layout) conftests() []string {
	paths := []string{filepath.Join(l.Root, "conftest.py")}
	for _, test := range l.Tests {
		paths = append(paths, filepath.Join(filepath.Dir(test), "conftest.py"))
	}
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(paths))), func(path string) bool { return !fspath.Exists(path) })
}
