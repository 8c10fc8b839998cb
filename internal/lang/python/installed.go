package python

import (
	"encoding/csv"
	"encoding/json"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
)

// A build may install a folder or a file under another name, and each build
// backend has its own settings for that. So the installed copy is compared with
// the sources instead. It may be somewhat older than they are.

// importNames returns the sources by the names under which they are installed, or else would be.
func (s *subject) importNames() map[string]string {
	modules, names := s.modules(), s.projectNames()
	for _, site := range s.python.Sites {
		entries, _ := os.ReadDir(site)
		for _, entry := range entries {
			if info := filepath.Join(site, entry.Name()); filepath.Ext(info) == ".dist-info" && s.isOurs(info, names) {
				s.addInstalled(modules, site, installedFiles(info))
			}
		}
	}
	return modules
}

var separators = regexp.MustCompile(`[-_.]+`)

// isOurs reports whether a distribution was installed from the project's folder, or has the project's name.
func (s *subject) isOurs(info string, names []string) bool {
	var origin struct{ URL string }
	content, _ := os.ReadFile(filepath.Join(info, "direct_url.json"))
	_ = json.Unmarshal(content, &origin) // there may be none
	if from, err := url.Parse(origin.URL); err == nil && from.Scheme == "file" {
		if real, err := filepath.EvalSymlinks(from.Path); err == nil && real == s.WorkTree(s.Root) {
			return true
		}
	}
	name, _, _ := strings.Cut(filepath.Base(info), "-")
	return slices.Contains(names, normalName(name))
}

func normalName(name string) string { return strings.ToLower(separators.ReplaceAllString(name, "_")) }

var nameSetting = regexp.MustCompile(`\bname\s*=\s*["']?([\w.-]+)`)

// projectNames returns the first name that each of the project's packaging files sets.
func (l *layout) projectNames() (names []string) {
	for _, file := range []string{"pyproject.toml", "setup.cfg", "setup.py"} {
		content, _ := os.ReadFile(filepath.Join(l.Root, file))
		if _, project, found := strings.Cut(string(content), "[project]"); found {
			content = []byte(project)
		}
		if match := nameSetting.FindSubmatch(content); match != nil {
			names = append(names, normalName(string(match[1])))
		}
	}
	return names
}

// installedFiles returns a distribution's Python files, from its folder of packages.
func installedFiles(info string) (files []string) {
	record, _ := os.ReadFile(filepath.Join(info, "RECORD"))
	rows, _ := csv.NewReader(strings.NewReader(string(record))).ReadAll()
	for _, row := range rows {
		if isPython(row[0]) && filepath.IsLocal(row[0]) {
			files = append(files, row[0])
		}
	}
	return files
}

// A move says that the sources at one path are installed at another. Both are folders, or both files.
type move struct{ from, to string }

// moveBetween takes off the end that a source's path and an installed one share.
func moveBetween(source, installed string) move {
	for path.Base(source) == path.Base(installed) && source != "." && installed != "." {
		source, installed = path.Dir(source), path.Dir(installed)
	}
	return move{source, installed}
}

// addInstalled gives each installed file the source that it was copied from.
func (s *subject) addInstalled(modules map[string]string, site string, files []string) {
	var all []string
	byName := map[string][]string{}
	for _, source := range s.Sources {
		source = fspath.Relative(s.Root, source)
		all, byName[path.Base(source)] = append(all, source), append(byName[path.Base(source)], source)
	}
	// Only a module outside any package can be given another name.
	candidates := func(file string) []string {
		if path.Dir(file) == "." {
			return all
		}
		return byName[path.Base(file)]
	}
	// A move weighs as much as the lines that it accounts for, so it also places a file that is empty or has been rewritten.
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

// moduleName returns the name of the module in a file, which is given from a folder on the import path.
func moduleName(file string) string {
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(file, ".py"), "/__init__"), "/", ".")
}
