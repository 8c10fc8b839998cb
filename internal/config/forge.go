package config

import (
	"path"
	"slices"
	"strings"
)

// Forge is the [forge] table.
type Forge struct {
	// Reseal is a command that signs a tampered copy again.
	Reseal                   []string
	AcceptCodes, RefuseCodes []int
	// Optional has the fields that may be absent or blank, but not false.
	Free, Optional []Free
	Invariants     []Invariant
}

// A Free names a field that is free or optional, along with everything nested in it.
type Free struct {
	// File is a glob for a file's name within an input. Pointer is a JSON Pointer in which * matches any
	// one key. Either may be empty, and then matches everything.
	File, Pointer string
	Reason        string
}

// Covers reports whether f applies to the field at pointer in file.
func (f Free) Covers(file, pointer string) bool {
	pattern, keys := strings.Split(f.Pointer, "/"), strings.Split(pointer, "/")
	whole, _ := path.Match(f.File, file)
	base, _ := path.Match(f.File, path.Base(file))
	return (f.File == "" || whole || base) && len(pattern) <= len(keys) &&
		slices.EqualFunc(pattern, keys[:len(pattern)], func(want, key string) bool { return want == "*" || want == key })
}

// An Invariant is a command that exits 1 if a verifier's output is wrong for its input.
type Invariant struct {
	Name    string
	Command []string
}

func (f *Forge) read(table value) {
	table.table(readers{
		"reseal": func(v value) {
			if f.Reseal = v.command(); !slices.ContainsFunc(f.Reseal, func(arg string) bool { return strings.Contains(arg, inputPlaceholder) }) {
				v.refuse("reseal has no %s, so it would never see an input", inputPlaceholder)
			}
		},
		"accept_codes": func(v value) { f.AcceptCodes = v.exitCodes() },
		"refuse_codes": func(v value) { f.RefuseCodes = v.exitCodes() },
		"free":         func(v value) { f.Free = readFields(v, "[[forge.free]]") },
		"optional":     func(v value) { f.Optional = readFields(v, "[[forge.optional]]") },
		"invariant":    f.readInvariants,
	})
}

func readFields(v value, name string) (all []Free) {
	for _, table := range v.tables() {
		var free Free
		table.record(name, readers{
			"file": func(v value) {
				if _, err := path.Match(v.text(), ""); err != nil {
					v.refuse("file is not a glob: a bracket is not paired")
				}
				free.File = v.text()
			},
			"pointer": func(v value) {
				if free.Pointer = v.text(); !strings.HasPrefix(free.Pointer, "/") {
					v.refuse("pointer must start with a slash").hint(`write it as forge prints it, such as "/rows/*/note"`)
				}
			},
			"reason": func(v value) { free.Reason = v.text() },
		}, "file", "pointer")
		if free.File+free.Pointer == "" {
			table.refuse("%s has neither file nor pointer, so it would cover everything", name)
		}
		all = append(all, free)
	}
	return all
}

func (f *Forge) readInvariants(v value) {
	names := uniqueNames{}
	for _, table := range v.tables() {
		var invariant Invariant
		table.record("[[forge.invariant]]", readers{
			"name":    func(v value) { invariant.Name = v.text() },
			"command": func(v value) { invariant.Command = v.command() },
		})
		names.add(table, invariant.Name, "the name %q is taken")
		f.Invariants = append(f.Invariants, invariant)
	}
}
