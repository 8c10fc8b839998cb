package javascript

import (
	"regexp"
	"slices"
	"strings"
)

// This file says which sources a suite may read as text, from what reads.cjs saw in the baseline.

// rawImport matches an import of a file as a string. reads.cjs cannot attribute it to a suite, since Vite
// reads the file once, in its own process.
var rawImport = regexp.MustCompile(`[?&]raw\b|\b(as|query):\s*["']raw["']|\braw:\s*true|\btype:\s*["'](text|bytes)["']`)

// noteTexts records the paths that a run read in its mirror. The root stands for any file.
func (t *suite) noteTexts(paths []string, mirror string) {
	for _, path := range paths {
		path = t.stage.Root + strings.TrimPrefix(path, mirror)
		// What a build wrote may hold the text of any source.
		if _, perWorkspace := t.perWorkspace[path]; perWorkspace && !slices.Contains(t.woven, path) {
			path = t.stage.Root
		}
		t.texts.Store(path, true)
	}
}

// MayRead reports whether the baseline read a mutant's file, or copied a folder that holds it.
func (t *suite) MayRead(m int) bool { return t.mayReadText(t.stage.PathOf(m), t.Reaches(m)) }

// mayReadText says the same of any file. A suite that could have read any counts only if the file is within its reach.
func (t *suite) mayReadText(file string, inReach bool) bool {
	for path := range upwards(file) {
		if _, read := t.texts.Load(path); read && (path != t.stage.Root || inReach) {
			return true
		}
	}
	return t.importsText() && inReach
}
