package forge

import (
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/forge/document"
	"github.com/naysay/naysay/internal/forge/tamper"
	"github.com/naysay/naysay/internal/mutant"
)

// freedom returns the config's reason why a field may be anything, or "".
func (c *examination) freedom(f *tamper.File, n *document.Node) string {
	for _, free := range c.Free {
		if free.Covers(f.Name, n.Pointer()) {
			return free.Reason
		}
	}
	return ""
}

// mapFields writes the binding map. A container that holds nothing bound adds nothing to its fields, and is left out.
func (c *examination) mapFields() {
	for _, f := range c.fields {
		field := Field{Input: c.input.Path, File: f.file.Name, Pointer: f.node.Pointer(), Shape: f.node.Shape(), Status: Unbound}
		switch {
		case f.free != "":
			field.Status, field.Reason = Free, f.free
		case len(f.through) > 0:
			field.Status, field.Through = FailOpen, slices.Compact(slices.Sorted(slices.Values(f.through)))
		case f.bound():
			field.Status = Bound
		case !f.scalar():
			continue
		case f.crashed:
			field.Reason = "a false value crashes the verifier, which is no refusal"
		}
		c.result.Fields = append(c.result.Fields, field)
		if c.input.Model == Issuer && c.Resealer == nil && c.isUnknownSeal(f) {
			c.input.Model = Outsider
			c.note("%s#%s looks like a seal that naysay cannot redo", f.file.Name, field.Pointer)
		}
	}
	some := func(holds func(*field) bool) bool { return slices.ContainsFunc(c.fields, holds) }
	// To the fuzzer, a crash is a finding. To the map it is none.
	if !some((*field).bound) && (c.Fuzz == 0 && some(func(f *field) bool { return f.crashed }) || !some(func(f *field) bool { return len(f.accepted) > 0 })) {
		c.check(mutant.Invalidf(mutant.ControlFailed, "no false value in %s is refused: it holds none, or they crash the verifier", c.input.Path).
			WithHint("a crash is no refusal; if an exit status other than 1 is one, name it with --refuse-codes"))
	}
	if slices.Sort(c.stale); len(c.stale) > 0 {
		c.stale = slices.Compact(c.stale)
		c.note("the command of --reseal fails on %d tampers, which were thus tried only as an outsider's, such as %s", len(c.stale), c.stale[0])
	}
}

// isUnknownSeal reports whether a field is checked, and is a signature, or a digest that is no file's and no copy of another.
func (c *examination) isUnknownSeal(f *field) bool {
	if len(f.refused) == 0 || f.node == nil || f.node.Kind != document.String || !f.file.IsSeal(f.node) {
		return false
	}
	copies := 0
	for _, file := range c.subject.Files {
		copies += strings.Count(string(file.Text), f.node.Value)
	}
	return tamper.IsSignature(f.node) || copies == 1 && !f.file.IsDigestOfFile(f.node)
}
