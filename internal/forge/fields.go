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
		}
		c.result.Fields = append(c.result.Fields, field)
		if c.input.Model == Issuer && c.Resealer == nil && c.isUnknownSeal(f) {
			c.input.Model = Outsider
			c.note("%s#%s looks like a seal that naysay cannot redo", f.file.Name, field.Pointer)
		}
	}
	if !slices.ContainsFunc(c.fields, func(f *field) bool { return len(f.refused)+len(f.accepted) > 0 }) {
		c.check(mutant.Invalidf(mutant.ControlFailed, "no false value in %s was either accepted or refused, so nothing was measured", c.input.Path).
			WithHint("the input holds no value, or each one crashes the verifier; --refuse-codes names other exit statuses"))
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
