package lang

import (
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"github.com/naysay/naysay/internal/mutant"
)

// A Launch says that tests can run some other language's code only by starting a process, and how to
// tell from their source that they might. Tests that show no sign of it are not run for those mutants.
type Launch struct {
	// The code is chosen by its mutants' Language, or by its files' Extensions.
	Language   string
	Extensions []string
	// Sign matches the text with which a test would start that code.
	Sign *regexp.Regexp
}

// HasFile reports whether a file has one of the launch's extensions.
func (l Launch) HasFile(path string) bool { return slices.Contains(l.Extensions, filepath.Ext(path)) }

// MayLaunch returns a function that reports whether some tests could run a mutant in another language.
// mentions searches those tests, and is called at most once for each sign. If no launch applies to a
// mutant, as for one in SQL, any test could reach it.
func (o Options) MayLaunch(mentions func(sign *regexp.Regexp) bool) func(*mutant.Mutant) bool {
	var seen []func() bool
	for _, l := range o.Launches {
		seen = append(seen, sync.OnceValue(func() bool { return mentions(l.Sign) }))
	}
	return func(m *mutant.Mutant) bool {
		i := slices.IndexFunc(o.Launches, func(l Launch) bool { return l.Language != "" && l.Language == m.Language || l.HasFile(m.File) })
		return i < 0 || seen[i]()
	}
}
