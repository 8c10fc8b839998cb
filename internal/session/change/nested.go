package change

import (
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/lang"
)

// Nested returns the folders of the projects within the one at root that a change touches. A sweep of
// the whole leaves such a project out, but a change must not escape its gate by going into one, or by
// dropping a go.mod into its folder. leftOut says which changed files the sweep does not take in yet.
//
// A project that had a naysay.toml at the merge base has a gate of its own, and is not among them. Nor
// is Python or JavaScript that had a manifest there and has no tests: that is taken for tooling.
func Nested(diff *git.Diff, root string, scope *lang.Scope, leftOut func(path string) bool) (dirs []string) {
	added, moved := map[string]bool{}, map[string]bool{}
	for _, c := range diff.Changes {
		added[c.New], moved[c.New] = c.Old == "", c.Old != c.New
	}
	for _, c := range diff.Changes {
		for _, path := range slices.Compact([]string{c.Old, c.New}) {
			if path == "" || !leftOut(path) {
				continue
			}
			nearest, ownGate := "", false
			for dir := filepath.Dir(path); dir != root && fspath.Within(root, dir); dir = filepath.Dir(dir) {
				for _, name := range manifests {
					manifest := filepath.Join(dir, name)
					if !fspath.Exists(manifest) {
						continue
					}
					ownGate = ownGate || !added[manifest] && (name == config.FileName || name == config.LockName)
					if nearest == "" && (moved[manifest] || name == "go.mod" || hasTests(scope, dir)) {
						nearest = dir
					}
				}
			}
			if nearest != "" && !ownGate && !slices.Contains(dirs, nearest) {
				dirs = append(dirs, nearest)
			}
		}
	}
	return dirs
}

func hasTests(scope *lang.Scope, dir string) bool {
	return slices.ContainsFunc(scope.Walk(dir), func(path string) bool { return lang.IsTestPath(fspath.Relative(dir, path)) })
}
