package javascript

import (
	"regexp"
	"slices"
	"strings"
)

// This file says which sources a suite may read as text, from what reads.cjs saw in the baseline.

// Vite reads such a file in its own process, and only once for all suites.
var rawImport = regexp.MustCompile(`[?&]raw\b|\b(as|query):\s*["']raw["']|\braw:\s*true|\btype:\s*["'](text|bytes)["']`)

// noteTexts takes in the paths that a run read in its mirror.
func (t *suite) noteTexts(paths []string, mirror string) {
	for _, path := range paths {
		path = t.stage.Root + strings.TrimPrefix(path, mirror)
		// What a build wrote may hold the text of any source.
		if _, tailored := t.tailored[path]; tailored && !slices.Contains(t.woven, path) {
			path = t.stage.Root
		}
		t.texts.Store(path, true)
	}
}

// MayRead reports whether the baseline read a mutant's file, or copied a folder that holds it.
func (t *suite) MayRead(m int) bool {
	for path := range upwards(t.stage.PathOf(m)) {
		if _, read := t.texts.Load(path); read && (path != t.stage.Root || t.Reaches(m)) {
			return true
		}
	}
	return t.importsText() && t.Reaches(m)
}
