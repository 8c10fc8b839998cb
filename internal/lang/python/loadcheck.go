package python

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// checkLoaded returns an error if the tests imported an unwoven copy of a file in scope, since its mutants
// would all look unfired.
func (t *suite) checkLoaded(report *journal, tr trial.Trial) error {
	if tr.Edit != trial.Woven {
		return nil
	}
	byName := map[string][]string{}
	for _, module := range report.modules {
		byName[filepath.Base(module)] = append(byName[filepath.Base(module)], module)
	}
	for _, path := range slices.Sorted(slices.Values(t.woven)) {
		modules := byName[filepath.Base(path)]
		for _, module := range modules {
			content, _ := os.ReadFile(module)
			if module == t.WorkTree(path) || bytes.Equal(content, t.Searched[path].Bytes) && !slices.Contains(modules, tr.InMirror(path)) {
				if rel, err := filepath.Rel(tr.Mirror, module); err == nil && filepath.IsLocal(rel) {
					module = filepath.Join(t.stage.Root, rel)
				}
				if slices.Contains(t.Sources, module) && module != path {
					continue // it is another source file with the same content
				}
				return mutant.Invalidf(mutant.CodeNotLoaded, "the tests import %s, and not naysay's woven copy of %s", module, fspath.Relative(t.Dir, path)).
					WithHint("have them import the project's own source, by its name or by a path relative to the tests")
			}
		}
	}
	return nil
}
