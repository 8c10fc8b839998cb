package golang

import (
	"bytes"
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/golang/gotool"
	"github.com/naysay/naysay/internal/lang/golang/outline"
	"github.com/naysay/naysay/internal/lang/golang/weave"
	"github.com/naysay/naysay/internal/trial"
)

// This file tells the cache which code a run used. The functions of the tests, and of each package that has a woven
// mutant, get a probe that records their entry. Any other package counts as a whole, and so needs no compiling.

// entryProbes are the probes of a range of markers.
type entryProbes struct {
	first int
	// units has the name of each marker's function.
	units []string
}

// A probedFile is a file, with the probes to weave into it.
type probedFile struct {
	*outline.File
	pkg    *gotool.Package
	probes []weave.Mutant
}

// countsAllocations matches tests that could fail because a probe keeps a function from being inlined.
var countsAllocations = regexp.MustCompile(`AllocsPer(Run|Op)|ReadMemStats`)

// defineUnits outlines the code, and chooses the probes.
func (s *part) defineUnits() {
	var tested []*gotool.Package
	withProbes, units := map[*gotool.Package]bool{}, s.stage.Units
	for m, woven := range s.woven {
		withProbes[s.wovenFormOf(m).file.pkg] = withProbes[s.wovenFormOf(m).file.pkg] || woven
	}
	for _, t := range s.suites {
		if tested = append(tested, t.pkg); lang.Mentions(pathsOf(t.pkg, t.pkg.Tests()), countsAllocations) {
			maps.DeleteFunc(withProbes, func(p *gotool.Package, _ bool) bool { return t.links[p.ImportPath] })
		}
	}
	outlines := outline.Read(s.packages, tested)
	s.probed, s.entries.first = map[string]probedFile{}, s.stage.NewMarkers(0)
	// always has, for each package, the units that count for every run that links it. whole has the one for all of it.
	always, whole := map[*gotool.Package][]string{}, map[*gotool.Package]string{}
	for _, p := range s.packages {
		always[p], whole[p] = s.define(p, p.ImportPath, outlines.Sources[p], withProbes[p], &s.entries)
		units.AddCompiled(whole[p])
	}
	s.stage.NewMarkers(len(s.entries.units))
	// No process has the tests of two suites, so these can share their numbers. Then a new test leaves the others' builds as they are.
	most := 0
	for _, t := range s.suites {
		t.entries.first = s.stage.NewMarkers(0)
		own, all := s.define(t.pkg, t.pkg.ImportPath+" (tests)", outlines.Tests[t.pkg], true, &t.entries)
		t.wovenUnits, t.plainUnits, most = append(own, t.linkUnit()), []string{all, t.linkUnit()}, max(most, len(t.entries.units))
		for _, p := range s.packages {
			if t.links[p.ImportPath] {
				t.wovenUnits, t.plainUnits = append(t.wovenUnits, always[p]...), append(t.plainUnits, whole[p])
			}
		}
	}
	s.stage.NewMarkers(most)
}

// define defines the units of a package's sources or tests, and adds their probes to entries.
func (s *part) define(p *gotool.Package, title string, o *outline.Outline, withProbes bool, entries *entryProbes) (always []string, whole string) {
	units, digests := s.stage.Units, []string{o.Rest}
	always = []string{units.Define("rest of "+title, o.Rest)}
	for _, f := range o.Files {
		var probes []weave.Mutant
		for _, u := range slices.Concat(f.Functions, f.Others) {
			units.Place(units.Define(u.Name, u.Digest), f.Path, u.Start, u.End)
			switch digests = append(digests, u.Digest); {
			case u.Body == 0 || !withProbes:
			case s.stage.Embedded[f.Path]:
				always = append(always, u.Name)
			default:
				probes = append(probes, weave.EntryProbe(entries.first+len(entries.units), u.Body))
				entries.units = append(entries.units, u.Name)
			}
		}
		if probes != nil {
			s.probed[f.Path] = probedFile{f, p, probes}
		}
	}
	if whole = units.Define("all of "+title, lang.Digest(digests)); !withProbes {
		always = []string{whole}
	}
	return always, whole
}

// probesIn returns the probes for a file. It returns none if the file has changed since it was outlined: the cache
// then stores nothing.
func (s *part) probesIn(path string, source []byte) []weave.Mutant {
	if f, has := s.probed[path]; has && bytes.Equal(f.Source, source) {
		return f.probes
	}
	return nil
}

// weaveProbed adds the source files that have probes and no mutant to an overlay. Mirrors do without them.
func (s *part) weaveProbed(o *overlay) {
	for path, f := range s.probed {
		if _, woven := o.Replace[path]; !woven && s.built[path] != nil {
			o.put(path, weave.Probed(f.Source, f.ClauseEnd, runtimePath(f.pkg), f.probes))
		}
	}
}

// Accounts implements [lang.Outlined]. A test binary opens a source file only to read it as text.
func (t *suite) Accounts(string) bool { return false }

// used says what a run depended on, given the markers that it hit.
func (t *suite) used(edit trial.Edit, marked []int) trial.Used {
	used := trial.Used{Units: t.plainUnits, Variables: t.variables, KnowsVariables: t.variables != nil}
	if edit.IsPlain() {
		return used
	}
	used.Units = slices.Clone(t.wovenUnits)
	for _, marker := range marked {
		for _, entries := range []entryProbes{t.part.entries, t.entries} {
			if i := marker - entries.first; i >= 0 && i < len(entries.units) {
				used.Units = append(used.Units, entries.units[i])
			}
		}
	}
	return used
}

func pathsOf(p *gotool.Package, names []string) (paths []string) {
	for _, name := range names {
		paths = append(paths, filepath.Join(p.Dir, name))
	}
	return paths
}
