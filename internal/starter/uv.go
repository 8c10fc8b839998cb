package starter

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/glob"
)

// uvWorkspace returns the root of the locked uv workspace that the project in dir belongs to, and the folders of
// all its members, the root among them. members is nil if there is no such workspace.
func (r repository) uvWorkspace(dir string) (root string, members []string) {
	lock := r.nearest(dir, "uv.lock")
	root = path.Dir(lock)
	workspace := r.pyproject(root).Tool.UV.Workspace
	if lock == "" || workspace == nil {
		return "", nil
	}
	matches := func(patterns []string) (dirs []string) {
		for _, pattern := range patterns {
			found, _ := glob.Find(filepath.Join(string(r), root), pattern) // uv will report an invalid one
			for _, name := range found {
				dirs = append(dirs, path.Join(root, name))
			}
		}
		return dirs
	}
	excluded := matches(workspace.Exclude)
	members = append(slices.DeleteFunc(matches(workspace.Members), func(dir string) bool { return slices.Contains(excluded, dir) }), root)
	// A folder that does not say how to install itself is part of the project above it.
	if !slices.Contains(members, path.Dir(r.nearest(dir, "pyproject.toml", "setup.py", "requirements.txt"))) {
		return "", nil
	}
	return root, members
}

// syncAll returns one command that installs what the tests of all members need. They share an environment, so a
// command for each member would remove what the last had installed.
func (r repository) syncAll(members []string) string {
	var options []string
	for _, dir := range members {
		manifest := r.pyproject(dir)
		if extra := forTests(manifest.Project.Extras); extra != "" {
			options = append(options, " --extra "+extra)
		}
		if group := forTests(manifest.Groups); group != "" {
			options = append(options, " --group "+group)
		}
	}
	slices.Sort(options)
	return "uv sync --locked --all-packages" + strings.Join(slices.Compact(options), "")
}
