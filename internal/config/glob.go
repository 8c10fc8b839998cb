package config

import "github.com/naysay/naysay/internal/files/glob"

// Glob returns what one of the config's globs matches: see [glob.Find].
func Glob(root, pattern string) ([]string, error) { return glob.Find(root, pattern) }

// globs reads a glob, or a list of globs. None may leave the root.
func (v value) globs() []string {
	entries := []value{v}
	if _, ok := v.data.(string); !ok {
		entries = v.list("a string or a list of strings")
	}
	var patterns []string
	for _, entry := range entries {
		pattern := entry.path()
		if !glob.Valid(pattern) {
			entry.refuse("%s %q is not a glob: a bracket or a brace is not paired", entry.name, pattern).
				hint("write [[] for a plain [")
		}
		patterns = append(patterns, pattern)
	}
	if len(patterns) == 0 {
		v.refuse("%s is empty, so it names no file", v.name)
	}
	return patterns
}
