package change

import (
	"regexp"
	"slices"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
)

var generated = regexp.MustCompile(`(?m)^// Code generated .* DO NOT EDIT\.\r?$`)

// Dropped returns the files that were swept at the merge base and are still there, but that the change
// would take out of the sweep: by deleting their project's tests, say, or by calling them generated.
//
// files are those of the copy, and wasSwept says which of them were swept. leftOut says which of
// today's are not, and under which lie within the patterns all the same.
func (b *Base) Dropped(files []string, wasSwept, leftOut, under func(path string) bool) (dropped []string) {
	// A file may become a test, or move out of the patterns. Its guards are then reported as removed.
	source := func(path string) bool { return under(path) && !lang.IsTestPath(fspath.Relative(b.root, path)) }
	for _, old := range files {
		path, moved := b.renamed[old]
		if !moved {
			path = b.InWorkTree(old)
		}
		if wasSwept(old) && fspath.Exists(path) && leftOut(path) && (!moved || source(path)) {
			dropped = append(dropped, path)
		}
	}
	some := len(dropped) > 0
	for _, c := range b.diff.Changes {
		switch {
		case c.New == "" || slices.Contains(dropped, c.New):
		case c.Old == "" && some && source(c.New) && leftOut(c.New),
			c.Old != "" && wasSwept(b.Old(c)) && lang.Mentions([]string{c.New}, generated) && !lang.Mentions([]string{b.Old(c)}, generated):
			dropped = append(dropped, c.New)
		}
	}
	return dropped
}
