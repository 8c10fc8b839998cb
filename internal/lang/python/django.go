package python

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
)

// manageScript is the file through which Django's tests are run.
const manageScript = "manage.py"

var runsDjango = regexp.MustCompile(`\bexecute_from_command_line\b`)

func isManageScript(path string) bool {
	return filepath.Base(path) == manageScript && lang.Mentions([]string{path}, runsDjango)
}

// djangoFolder returns the folder of the project's manage.py, or "" if it has none. That is its root, or a folder
// just below from which all its tests are found.
func (l *layout) djangoFolder() string {
	dirs := []string{l.Root}
	for _, path := range l.Sources {
		if dir := filepath.Dir(path); filepath.Base(path) == manageScript && filepath.Dir(dir) == l.Root &&
			!slices.ContainsFunc(l.Tests, func(test string) bool { return !fspath.Within(dir, test) }) {
			dirs = append(dirs, dir)
		}
	}
	for _, dir := range dirs {
		if isManageScript(filepath.Join(dir, manageScript)) {
			return dir
		}
	}
	return ""
}

// withoutManageScripts retires the sites in each manage.py, which starts the tests and is not tested by them.
func withoutManageScripts(s *lang.Subject, dir string) *lang.Subject {
	find := s.Find
	s.Find = func(ctx context.Context, helpers []string) (*lang.Found, error) {
		found, err := find(ctx, helpers)
		if err != nil {
			return nil, err
		}
		for _, m := range found.Mutants {
			m.Retired = m.Retired || isManageScript(filepath.Join(dir, m.File))
		}
		return found, nil
	}
	return s
}
