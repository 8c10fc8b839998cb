package python

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/trial"
)

// This file tells the cache which code a run used, and which variables it read.

// loading is what a suite's baseline imported. Every run depends on that, whichever tests it selects.
type loading struct {
	// outlined is the set of those files that have an outline, and sources lists the ones that are no tests.
	outlined map[string]bool
	sources  []string
	// unit stands for which modules were imported, and for what the test files do besides defining tests.
	unit string
	// tests has a unit for all tests of each name, and allTests one for them all.
	tests    map[string]string
	allTests string
}

// defineLoading takes the files of the modules that a baseline imported.
func (t *suite) defineLoading(modules []string, tr trial.Trial) {
	if t.units == nil || t.loading.Load() != nil {
		return
	}
	title, units := t.detector+" "+t.name, t.stage.Units
	l := &loading{outlined: map[string]bool{}, tests: map[string]string{}}
	loaded, tests := map[string]string{}, map[string][]string{}
	for _, module := range slices.Sorted(slices.Values(modules)) {
		path, theirs := tr.Origin(module)
		switch o := t.units.Outlines[path]; {
		case !theirs || t.isToolchain(path) || l.outlined[path]:
		case o == nil:
			for _, root := range []string{t.stage.Root, t.WorkTree(t.stage.Root)} {
				path = strings.TrimPrefix(path, root)
			}
			loaded[path] = ""
		case t.IsInScope(path):
			l.outlined[path], l.sources = true, append(l.sources, path)
			loaded[strings.TrimPrefix(path, t.stage.Root)] = ""
		default:
			if l.outlined[path] = true; o.Rest != "" {
				loaded[strings.TrimPrefix(path, t.stage.Root)] = o.Rest
			}
			for _, f := range o.Functions {
				tests[f.Name] = append(tests[f.Name], fspath.Relative(t.stage.Root, path), f.Digest)
			}
		}
	}
	for name, digests := range tests {
		l.tests[name] = units.Define(title+" "+name, lang.Digest(digests))
	}
	l.unit, l.allTests = units.Define(title+" (modules)", lang.Digest(loaded)), units.Define(title+" (tests)", lang.Digest(tests))
	t.loading.Store(l)
}

// Accounts implements [lang.Outlined].
func (t *suite) Accounts(path string) bool {
	l := t.loading.Load()
	return l != nil && l.outlined[path] && !t.mayReadText(path)
}

// variableSet has the variables that a suite's runs have been seen to read.
type variableSet struct {
	mu    sync.Mutex
	names map[string]bool
}

// anyVariable in a journal's variables means that the tests looked at them all.
const anyVariable = "*"

// add returns them all.
func (v *variableSet) add(names []string) []string {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.names == nil {
		v.names = map[string]bool{}
	}
	for _, name := range names {
		v.names[name] = true
	}
	return slices.Collect(maps.Keys(v.names))
}

// used says what a run depended on. from is the server that forked it, or nil.
func (t *suite) used(run *lang.Run, report *journal, from *server) trial.Used {
	used := trial.Used{Variables: t.variables.add(report.variables), Served: from != nil}
	used.KnowsVariables = !slices.Contains(used.Variables, anyVariable)
	l, marked := t.loading.Load(), run.Marked
	if l == nil {
		return used
	}
	if from != nil {
		marked = slices.Concat(marked, from.marked)
	}
	used.Units = append(t.units.Used(l.sources, run.Edit, marked), l.unit)
	// A source that only this run imported counts as a whole, since the run read its file.
	for _, test := range append(slices.Clip(report.Tests), trial.Test{Name: report.Unfinished}) {
		if test.Name != "" || len(report.Tests) == 0 {
			used.Units = append(used.Units, cmp.Or(l.tests[functionOf(test.Name)], l.allTests))
		}
	}
	return used
}

// functionOf returns the name of a test's function, as in "tests/a.py::TestA::test_b[1] #2" or "a.A.test_b".
func functionOf(test string) string {
	test, _, _ = strings.Cut(test, "[")
	test, _, _ = strings.Cut(test[strings.LastIndexAny(test, ":.")+1:], " ")
	return test
}
