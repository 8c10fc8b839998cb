package javascript

import (
	"regexp"
	"slices"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/lang/patch"
	"github.com/naysay/naysay/internal/trial"
)

// This file tells the cache which code a run used: its own test files, all sources in scope apart from the bodies of
// their functions, and the functions that it entered. Only a function with a woven mutant gets a probe, since any
// other may be sent as text to where there is no switch. Those count as entered.

// testImport matches the name of a test file in a string.
var testImport = regexp.MustCompile(`\.(test|spec)(\.\w+)?["']`)

// holdsAny returns a function that reports whether a function holds one of some mutants.
func holdsAny(mutants []patch.Mutant) func(hosted.Function) bool {
	return func(f hosted.Function) bool {
		return slices.ContainsFunc(mutants, func(m patch.Mutant) bool { return f.Start < m.Patches[0].Start && m.Patches[0].End < f.End })
	}
}

// chooseAccounted lists the files that units stand for. A runner reads all its test files, but a suite runs only its
// own, unless one imports another.
func (p *part) chooseAccounted(runners []*runner) {
	if p.units == nil {
		return
	}
	p.accounted = map[string]bool{}
	for _, path := range p.InScope {
		if p.units.Outlines[path] != nil {
			p.accounted[path], p.outlined = true, append(p.outlined, path)
		}
	}
	if lang.Mentions(slices.Concat(p.Tests, p.Sources), testImport) {
		return
	}
	for _, r := range runners {
		for _, path := range r.Files {
			p.accounted[path] = p.units.Outlines[path] != nil
		}
	}
}

// Accounts implements [lang.Outlined].
func (t *suite) Accounts(path string) bool { return t.accounted[path] && !t.mayReadText(path, true) }

// used says what a run depended on. Runners copy the whole environment, so no read of a variable can be seen.
func (t *suite) used(run *lang.Run, served bool) trial.Used {
	if t.units == nil {
		return trial.Used{}
	}
	units := t.units.Used(t.outlined, run.Edit, run.Marked)
	for _, path := range t.files {
		if t.units.Outlines[path] != nil {
			units = append(units, t.units.Whole(path))
		}
	}
	return trial.Used{Units: units, Served: served}
}
