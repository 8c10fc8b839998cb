package glob

import (
	"path"

	"github.com/bmatcuk/doublestar/v4"
)

// Covers reports whether pattern may match name, or a folder that holds it. The file need not exist, so
// this errs towards yes: unlike Find, it lets wildcards match hidden names, node_modules and virtual
// environments.
func Covers(pattern, name string) bool {
	pattern = path.Clean(pattern)
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if ok, _ := doublestar.Match(pattern, name); ok || name == pattern {
			return true
		}
	}
	return pattern == "."
}
