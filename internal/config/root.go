package config

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/usage"
)

// findRoot returns the nearest folder at or above dir that holds naysay.toml or naysay.lock. Failing that,
// it returns the nearest that holds one of projectFiles, and failing that, dir.
func findRoot(dir string) (string, error) {
	project := ""
	for folder := dir; ; folder = filepath.Dir(folder) {
		if err := checkNames(dir, folder); err != nil {
			return "", err
		}
		if holds(folder, FileName, LockName) {
			return folder, nil
		}
		if project == "" && holds(folder, projectFiles...) {
			project = folder
		}
		// Stop at the top of a git checkout: the folders above it are not part of the project.
		if holds(folder, ".git") || folder == filepath.Dir(folder) {
			return cmp.Or(project, dir), nil
		}
	}
}

// projectFiles mark the top of a project.
var projectFiles = []string{"go.work", "go.mod", "pyproject.toml", "setup.py", "setup.cfg", "package.json", ".git"}

// InProject reports whether a folder is, or lies below, the top of any project.
func InProject(dir string) bool {
	return holds(dir, FileName, LockName) || holds(dir, projectFiles...) || dir != filepath.Dir(dir) && InProject(filepath.Dir(dir))
}

func holds(folder string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Lstat(filepath.Join(folder, name))
		return err == nil
	})
}

// checkNames refuses a name in the wrong case, such as Naysay.toml, which macOS would read and Linux would
// not.
func checkNames(dir, folder string) error {
	for _, name := range []string{FileName, LockName} {
		if actual := spelling(folder, name); actual != name {
			return usage.Errorf("%s: the file's name must be in lower case", fspath.Relative(dir, filepath.Join(folder, actual))).
				WithHint("rename it to %s", name)
		}
	}
	return nil
}

// spelling returns name in the letter case in which folder lists it.
func spelling(folder, name string) string {
	// If the folder cannot be listed, assume that name is spelled correctly.
	entries, _ := os.ReadDir(folder)
	actual := name
	for _, entry := range entries {
		if entry.Name() == name {
			return name
		}
		if strings.EqualFold(entry.Name(), name) {
			actual = entry.Name()
		}
	}
	return actual
}

// checkFloors refuses a floor whose path does not exist. It would cover no mutant, and so always pass.
func (c *Config) checkFloors() error {
	for _, floor := range c.Floors {
		folder := c.Root
		for name := range strings.SplitSeq(floor.Path, "/") {
			if actual := spelling(folder, name); actual != name {
				return usage.Errorf("%s: the floor's path has %q where the disk has %q", floor.Place, name, actual).
					WithHint("letter case counts")
			}
			if !holds(folder, name) {
				return usage.Errorf("%s: the floor's path %q does not exist", floor.Place, floor.Path).
					WithHint("name a file or a folder, without wildcards, relative to the folder of %s", FileName)
			}
			folder = filepath.Join(folder, name)
		}
	}
	return nil
}
