package hosted

import (
	"context"
	"math"
	"os"
	"slices"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/patch"
	"github.com/naysay/naysay/internal/trial"
)

// An Outline divides a file into units for the cache (see [lang.Units]).
type Outline struct {
	// Rest is a digest of all but the bodies of Functions. It is empty if nothing else in the file acts.
	Rest      string
	Functions []Function
}

// A Function is one that lies in no other. In a test file, it is a test.
type Function struct {
	Name, Digest string
	Start, End   int
	// Probe hits a marker as the function is entered. It is nil if there is no place for one.
	Probe *patch.Patch
}

// Units are those of a project's files in one stage.
type Units struct {
	// Outlines has those of the sources in scope and of the tests that parse, by path.
	Outlines map[string]*Outline

	stage *lang.Stage
	// unprobed has, by path, the units of a source that count whenever it is loaded. entered has the others, by marker.
	unprobed map[string][]string
	entered  map[int]string
}

// Outline defines the units of the sources in scope, and outlines the tests. It returns nil if the stage has no use for units.
func (p *Project) Outline(ctx context.Context, stage *lang.Stage, newFinder func(context.Context) (Finder, error)) (*Units, error) {
	if stage.Units == nil {
		return nil, nil
	}
	type text struct {
		Path   string
		Bytes  []byte
		IsTest bool
	}
	texts := []text{}
	for _, path := range p.InScope {
		if f, searched := p.Searched[path]; searched {
			texts = append(texts, text{path, f.Bytes, false})
		}
	}
	for _, path := range p.Layout.Tests {
		if content, err := os.ReadFile(path); err == nil && !p.IsInScope(path) {
			texts = append(texts, text{path, content, true})
		}
	}
	u := &Units{Outlines: map[string]*Outline{}, stage: stage, unprobed: map[string][]string{}, entered: map[int]string{}}
	if len(p.InScope) == 0 {
		return u, nil // the finder may need a parser that is not installed
	}
	finder, err := newFinder(ctx)
	if err == nil {
		err = finder.Ask(ctx, map[string]any{"Outline": texts}, &u.Outlines)
	}
	for path, o := range u.Outlines {
		u.define(path, o)
	}
	return u, err
}

// Name returns the name of a unit in a file.
func (u *Units) Name(path, what string) string {
	return fspath.Relative(u.stage.Root, path) + " " + what
}

// Whole returns the unit for all of an outlined file.
func (u *Units) Whole(path string) string { return u.Name(path, "(all)") }

// Rest returns the unit for all of it but the bodies of its functions.
func (u *Units) Rest(path string) string { return u.Name(path, "(rest)") }

func (u *Units) define(path string, o *Outline) {
	units, digests := u.stage.Units, []string{o.Rest}
	for _, f := range o.Functions {
		units.Place(units.Define(u.Name(path, f.Name), f.Digest), path, f.Start, f.End)
		digests = append(digests, f.Digest)
	}
	units.Place(units.Define(u.Rest(path), lang.Digest(o.Rest)), path, 0, math.MaxInt)
	u.unprobed[path] = []string{units.Define(u.Whole(path), lang.Digest(digests))}
}

// AddProbes returns a file's mutants together with probes for those of its functions that wanted accepts. It
// does nothing if u is nil.
func (u *Units) AddProbes(path string, mutants []patch.Mutant, wanted func(Function) bool) []patch.Mutant {
	if u == nil || u.Outlines[path] == nil {
		return mutants
	}
	all := slices.Clone(mutants)
	u.unprobed[path] = []string{u.Rest(path)}
	for _, f := range u.Outlines[path].Functions {
		if f.Probe == nil || !wanted(f) || !patch.Fits(*f.Probe, mutants) {
			u.unprobed[path] = append(u.unprobed[path], u.Name(path, f.Name))
			continue
		}
		marker := u.stage.NewMarkers(1)
		// It comes first, and so lies outside any mutant's patch of the same range.
		all, u.entered[marker] = slices.Insert(all, 0, patch.Mutant{Number: marker, Patches: []patch.Patch{*f.Probe}}), u.Name(path, f.Name)
	}
	return all
}

// DropProbes is for a file that is not woven after all.
func (u *Units) DropProbes(path string) {
	if u != nil && u.Outlines[path] != nil {
		u.unprobed[path] = []string{u.Whole(path)}
	}
}

// Used returns the units of some loaded sources that a run has used.
func (u *Units) Used(sources []string, edit trial.Edit, marked []int) (units []string) {
	for _, path := range sources {
		if edit.IsPlain() {
			units = append(units, u.Whole(path))
		} else {
			units = append(units, u.unprobed[path]...)
		}
	}
	for _, marker := range marked {
		if unit, ours := u.entered[marker]; ours {
			units = append(units, unit)
		}
	}
	return units
}
