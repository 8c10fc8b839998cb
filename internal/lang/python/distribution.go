package python

import (
	"encoding/csv"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// This file recognises the project among the installed distributions.

var separators = regexp.MustCompile(`[-_.]+`)

// isThisProject reports whether a distribution was installed from the project's folder, or has the project's name.
func (s *subject) isThisProject(info string, names []string) bool {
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

// installedFiles returns a distribution's Python files, relative to site-packages.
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
