package weave

import (
	"fmt"
	"slices"
)

// Subject weaves mutants into a source file. clauseEnd is the offset at which
// its package clause ends, and runtimePath the import path of package woven.
func Subject(source []byte, clauseEnd int, runtimePath string, mutants []Mutant) []byte {
	return append(Probed(source, clauseEnd, runtimePath, mutants), "\nvar _ = "+Runtime+".Loaded()\n"...)
}

// Probed is like Subject, for a file that has only probes. Loading it does not count as loading woven code.
func Probed(source []byte, clauseEnd int, runtimePath string, probes []Mutant) []byte {
	return apply(source, slices.Concat([]Mutant{importing(clauseEnd, Runtime, runtimePath)}, probes))
}

// EntryProbe returns a probe that hits a marker as a function is entered. body is the offset after its opening brace.
func EntryProbe(marker, body int) Mutant {
	return Mutant{Number: marker, Patches: []Patch{{Start: body, End: body, Before: Runtime + ".Entered(" + ID + ");"}}}
}

func importing(clauseEnd int, name, path string) Mutant {
	return Mutant{Patches: []Patch{{Start: clauseEnd, End: clauseEnd, Before: fmt.Sprintf("; import %s %q", name, path)}}}
}
