package weave

import (
	"fmt"
	"slices"
)

// Subject weaves mutants into a source file. clauseEnd is the offset at which
// its package clause ends, and runtimePath the import path of package woven.
func Subject(source []byte, clauseEnd int, runtimePath string, mutants []Mutant) []byte {
	woven := apply(source, slices.Concat([]Mutant{importing(clauseEnd, Runtime, runtimePath)}, mutants))
	return append(woven, "\nvar _ = "+Runtime+".Loaded()\n"...)
}

func importing(clauseEnd int, name, path string) Mutant {
	return Mutant{Patches: []Patch{{Start: clauseEnd, End: clauseEnd, Before: fmt.Sprintf("; import %s %q", name, path)}}}
}
