package python

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
)

// Tests may import an installed copy of the project, and a build may install a folder or file under another
// name. Each build backend has its own settings for that, so this file compares the installed files with
// the sources instead. The copy may be somewhat older than the sources.

// importNames maps module names to source files. It has both the names that the layout suggests, and those
// of an installed copy.
func (s *subject) importNames() map[string]string {
	modules, names := s.modules(), s.projectNames()
	for _, site := range s.python.Sites {
		entries, _ := os.ReadDir(site)
		for _, entry := range entries {
			if info := filepath.Join(site, entry.Name()); filepath.Ext(info) == ".dist-info" && s.isThisProject(info, names) {
				s.addInstalled(modules, site, installedFiles(info))
			}
		}
	}
	return modules
}

// A move says that the sources at one path are installed at another. Both are folders, or both files.
type move struct{ from, to string }

// moveBetween drops the common suffix of two paths. For code/a.py and sea/tides/a.py, the move is from code
// to sea/tides.
func moveBetween(source, installed string) move {
	for path.Base(source) == path.Base(installed) && source != "." && installed != "." {
		source, installed = path.Dir(source), path.Dir(installed)
	}
	return move{source, installed}
}

// addInstalled adds to modules the source that each installed file was copied from.
func (s *subject) addInstalled(modules map[string]string, site string, files []string) {
	var all []string
	byName := map[string][]string{}
	for _, source := range s.Sources {
		source = fspath.Relative(s.Root, source)
		all, byName[path.Base(source)] = append(all, source), append(byName[path.Base(source)], source)
	}
	// A file in a package keeps its base name when it is installed. A top-level module may be renamed.
	candidates := func(file string) []string {
		if path.Dir(file) == "." {
			return all
		}
		return byName[path.Base(file)]
	}
	// Score each move by the lines that match under it, over all files. The best move then also places a file
	// that is empty or has been rewritten.
	weights, sourceLines := map[move]int{}, map[string]map[string]bool{}
	for _, file := range files {
		lines := linesOf(filepath.Join(site, file))
		for _, source := range candidates(file) {
			if sourceLines[source] == nil {
				sourceLines[source] = linesOf(filepath.Join(s.Root, source))
			}
			shared := 0
			for line := range lines {
				if sourceLines[source][line] {
					shared++
				}
			}
			if 2*shared > len(lines) {
				weights[moveBetween(source, file)] += shared
			}
		}
	}
	for _, file := range files {
		best := 0
		for _, source := range candidates(file) {
			if weight := weights[moveBetween(source, file)]; weight > best {
				best, modules[moduleName(file)] = weight, filepath.Join(s.Root, source)
			}
		}
	}
}

// linesOf returns a file's lines that are not blank.
func linesOf(file string) map[string]bool {
	content, _ := os.ReadFile(file)
	lines := map[string]bool{}
	for line := range strings.Lines(string(content)) {
		lines[strings.TrimSpace(line)] = true
	}
	delete(lines, "")
	return lines
}

// moduleName returns a file's dotted module name. file is relative to a folder on the import path.
func moduleName(file string) string {
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(file, ".py"), "/__init__"), "/", ".")
}
