package forge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/forge/document"
	"github.com/naysay/naysay/internal/forge/tamper"
)

// fewPairs is the number of pairs up to which each gets its own run, without grouping.
const fewPairs = 200

// tryPairs looks for an accepted weakening that lets a refused lie through: delete the check, then change
// the number. To save runs, weakenings are tried in groups, and a group that lets a lie through is
// bisected.
func (c *inputCase) tryPairs() {
	lies := c.liesToPair()
	var groups [][]*tamper.Tamper
	for _, w := range c.weakenings {
		i := slices.IndexFunc(groups, func(group []*tamper.Tamper) bool { return !slices.ContainsFunc(group, w.Conflicts) })
		// A Raw weakening brings its own signature, which any other edit would break, so it stays alone.
		if i < 0 || w.Raw || groups[i][0].Raw || len(lies)*len(c.weakenings) <= fewPairs {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], w)
	}
	parts := make([][][]*tamper.Tamper, len(groups))
	c.each("pairs", len(groups), func(i int) { parts[i] = c.acceptedParts(groups[i]) })
	groups = slices.Concat(parts...)

	found := make([][]*tamper.Tamper, len(groups)*len(lies))
	c.each("pairs", len(found), func(i int) {
		lie := lies[i/len(groups)]
		found[i] = c.culprits(slices.DeleteFunc(slices.Clone(groups[i%len(groups)]), func(w *tamper.Tamper) bool { return w.Conflicts(lie) || removes(w, lie) || balances(w, lie) }), lie)
	})
	// Report one lie for each weakening. The lies are sorted with the most telling first.
	shown := map[*tamper.Tamper]bool{}
	for i, culprits := range found {
		for _, w := range culprits {
			if !shown[w] {
				shown[w] = true
				c.recordPair(w, lies[i/len(groups)])
			}
		}
	}
}

// removes reports whether a weakening takes away the very field that a lie changes.
func removes(w, lie *tamper.Tamper) bool {
	return w.File == lie.File && w.Node != nil && w.Class.Role != tamper.Ambiguity && strings.HasPrefix(lie.Node.Pointer()+"/", w.Node.Pointer()+"/")
}

// balances reports whether a downgrade and a lie change labels in two rows of one table. Together they may
// just be another valid input.
func balances(w, lie *tamper.Tamper) bool {
	return w.Class == tamper.Downgrade && w.File == lie.File && lie.Node != nil && w.Node.Parent != lie.Node.Parent && w.Node.Parent.Shape() == lie.Node.Parent.Shape()
}

func (c *inputCase) recordPair(w, lie *tamper.Tamper) {
	c.record(&c.forgeries, together(w, lie))
	for _, f := range c.fields {
		if slices.Contains(f.weak, w) {
			f.through = append(f.through, w.Class.Name)
		}
	}
}

// liesToPair returns a refused lie for up to two fields of each shape. Numbers outside any rows come
// first, since those are usually the input's headline claims.
func (c *inputCase) liesToPair() (lies []*tamper.Tamper) {
	taken := map[string]int{}
	for _, f := range c.fields {
		shape := f.file.Name + "#" + f.node.Shape()
		if len(f.refused) > 0 && f.free == "" && taken[shape] < 2 {
			taken[shape]++
			lies = append(lies, f.refused[0])
		}
	}
	rank := func(t *tamper.Tamper) int {
		if t.Node == nil || t.Node.Kind != document.Number {
			return 1000
		}
		return strings.Count(t.Node.Shape(), "*")
	}
	slices.SortStableFunc(lies, func(a, b *tamper.Tamper) int { return cmp.Compare(rank(a), rank(b)) })
	return lies
}

// acceptedParts splits a group until each part is accepted as a whole.
func (c *inputCase) acceptedParts(group []*tamper.Tamper) [][]*tamper.Tamper {
	if len(group) == 1 || c.accepts(group...) {
		return [][]*tamper.Tamper{group}
	}
	return slices.Concat(c.acceptedParts(group[:len(group)/2]), c.acceptedParts(group[len(group)/2:]))
}

// culprits bisects a group, and returns the weakenings that each let the lie through.
func (c *inputCase) culprits(group []*tamper.Tamper, lie *tamper.Tamper) []*tamper.Tamper {
	if len(group) == 0 || !c.accepts(append(slices.Clip(group), lie)...) {
		return nil
	}
	if len(group) == 1 {
		return group
	}
	return slices.Concat(c.culprits(group[:len(group)/2], lie), c.culprits(group[len(group)/2:], lie))
}
