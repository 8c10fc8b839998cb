package forge

import (
	"maps"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/forge/document"
	"github.com/naysay/naysay/internal/forge/tamper"
	"github.com/naysay/naysay/internal/mutant"
)

// reasonFor returns the reason of the first of the config's tables that covers a field, or "" if none does.
func reasonFor(tables []config.Free, f *tamper.File, n *document.Node) string {
	for _, free := range tables {
		if free.Covers(f.Name, n.Pointer()) {
			return free.Reason
		}
	}
	return ""
}

// mapFields gives each field its status in the result. A container with nothing bound in it is left out,
// since its fields already say that.
func (c *inputCase) mapFields() {
	sealed := c.sealedFiles()
	for _, f := range c.fields {
		field := Field{Input: c.input.Path, File: f.file.Name, Pointer: f.node.Pointer(), Shape: f.node.Shape(), Status: Unbound}
		switch {
		case f.free != "":
			field.Status, field.Reason = Free, f.free
		case len(f.through) > 0:
			field.Status, field.Through = FailOpen, slices.Compact(slices.Sorted(slices.Values(f.through)))
		case f.bound() && sealed[f.file.Name] && !f.isSeal():
			field.Status = Sealed
		case f.bound():
			field.Status = Bound
		case !f.scalar():
			continue
		case f.crashed:
			field.Reason = "a false value crashes the verifier, which does not count as a refusal"
		}
		c.result.Fields = append(c.result.Fields, field)
		if c.input.Model == Issuer && !c.signs() && c.isUnknownSeal(f) {
			c.input.Model = Outsider
			c.note("%s#%s looks like a seal that naysay cannot redo", f.file.Name, field.Pointer)
		}
	}
	some := func(holds func(*field) bool) bool { return slices.ContainsFunc(c.fields, holds) }
	// A run in which no false value is refused is invalid if some crashed the verifier, or if none was
	// accepted either. Under --fuzz crashes are findings, so they do not make it invalid.
	if !some((*field).bound) && (c.Fuzz == 0 && some(func(f *field) bool { return f.crashed }) || !some(func(f *field) bool { return len(f.accepted) > 0 })) {
		c.check(mutant.Invalidf(mutant.ControlFailed, "no false value in %s is refused: it holds none, or they crash the verifier", c.input.Path).
			WithHint("a crash does not count as a refusal; if the verifier refuses with an exit status other than 1, name it with --refuse-codes"))
	}
	if slices.Sort(c.resealFailures); len(c.resealFailures) > 0 {
		c.resealFailures = slices.Compact(c.resealFailures)
		c.note("the command of --reseal fails on %d tampers, so they were tried without resealing, such as %s", len(c.resealFailures), c.resealFailures[0])
	}
}

// sealedFiles returns the files in which any change breaks a seal that was not redone, so that a refusal says nothing
// about the field that was changed.
func (c *inputCase) sealedFiles() map[string]bool {
	sealed, acceptsLies := maps.Clone(c.unsealable), map[*tamper.File]bool{}
	for _, f := range c.fields {
		acceptsLies[f.file] = acceptsLies[f.file] || len(f.accepted) > 0
	}
	for _, f := range c.fields {
		// A digest may be of something else, unless it is at the top and nothing beside it can be changed.
		if !c.signs() && c.isUnknownSeal(f) && (tamper.IsSignature(f.node) || f.parent != nil && f.parent.parent == nil && !acceptsLies[f.file]) {
			sealed[f.file.Name] = true
		}
	}
	for range c.original.Files {
		for _, s := range c.original.Seals {
			sealed[s.Of] = sealed[s.Of] || sealed[s.File] || c.NoReseal
		}
	}
	return sealed
}

// isUnknownSeal reports whether a field is a seal that the verifier checks and naysay cannot recompute: a
// signature, or a digest that is neither a file's nor a copy of another field.
func (c *inputCase) isUnknownSeal(f *field) bool {
	if len(f.refused) == 0 || f.node == nil || f.node.Kind != document.String || !f.file.IsSeal(f.node) {
		return false
	}
	copies := 0
	for _, file := range c.original.Files {
		copies += strings.Count(string(file.Text), f.node.Value)
	}
	return tamper.IsSignature(f.node) || copies == 1 && !f.file.IsDigestOfFile(f.node)
}
