package forge

import (
	"slices"

	"github.com/naysay/naysay/internal/forge/document"
	fileset "github.com/naysay/naysay/internal/forge/fileset"
	"github.com/naysay/naysay/internal/forge/seal"
)

// shrink removes from a failing variant's files whatever the failure does not need, and returns the
// result, with its digests recomputed.
func (c *inputCase) shrink(v variant, t problem) *fileset.FileSet {
	runs := 300
	if t.kind == hang {
		runs = 6 // each that still hangs takes a whole time limit
	}
	s := c.original.Apply(v.tampers...)
	sealed := func(s *fileset.FileSet) *fileset.FileSet {
		if s = s.Clone(); !c.isRaw(v) {
			seal.Redo(c.original.Seals, c.original.FileSet, s)
		}
		return s
	}
	for i := range s.Entries {
		e := &s.Entries[i]
		if was := c.original.Entry(e.Name); was != nil && fileset.Same(was.Text, e.Text) {
			continue
		}
		// Cut from the end, so that the offsets of the remaining cuts stay valid.
		for shrunk := true; shrunk && runs > 0; {
			shrunk = false
			limit := len(e.Text)
			for _, cut := range cuts(e) {
				if before := e.Text; runs > 0 && cut.End <= limit {
					runs--
					if e.Text = document.Apply(before, cut); c.examineFiles(v, sealed(s)).symptom == t.symptom {
						shrunk, limit = true, cut.Start
					} else {
						e.Text = before
					}
				}
			}
		}
	}
	return sealed(s)
}

// cuts returns ways of making a file smaller, ordered from its end to its start, with larger cuts before
// those inside them.
func cuts(e *fileset.Entry) (all []document.Splice) {
	d, err := document.Parse(e.Format, e.Text)
	if err != nil || d.Root == nil {
		for size := len(e.Text) / 2; size > 0 && len(all) < 64; size /= 2 {
			for end := len(e.Text); end >= size; end -= size {
				all = append(all, document.Splice{Start: end - size, End: end})
			}
		}
		return all
	}
	var visit func(*document.Node)
	visit = func(n *document.Node) {
		if half := len(n.Children) / 2; half > 2 && d.Removable(n.Children[0]) {
			all = append(all, document.Splice{Start: n.Children[half-1].End, End: n.Children[len(n.Children)-1].End}, document.Splice{Start: n.Children[0].Outer, End: n.Children[half].Outer})
		}
		if runes := []rune(n.Value); n.Kind == document.String && len(runes) > 16 {
			all = append(all, d.Set(n, document.Quote(string(runes[:len(runes)/2]))))
		}
		for _, child := range slices.Backward(n.Children) {
			if d.Removable(child) {
				all = append(all, d.Remove(child))
			}
			visit(child)
		}
	}
	visit(d.Root)
	return all
}
