package forge

import (
	"slices"

	"github.com/naysay/naysay/internal/forge/tamper"
)

// crossings returns the tampers that give a field the values that it has in the other valid inputs. A seal has none,
// since it goes with the rest of its input.
func (c *inputCase) crossings(f *field) (all []*tamper.Tamper) {
	if !f.scalar() || f.isSeal() {
		return nil
	}
	for _, other := range c.original.Others {
		if t := f.file.Crossing(f.node, other); t != nil {
			all = append(all, t)
		}
	}
	return all
}

// isMadeUp reports whether a false value is one that no valid input has.
func (c *inputCase) isMadeUp(f *field, lie *tamper.Tamper) bool {
	return !slices.ContainsFunc(c.crossings(f), lie.SameEdit)
}

// tryCrossings gives each bound field its values from the other inputs, such as one user's token with another's
// invoice. A verifier that refuses every made-up value but accepts these checks that the value exists, and not whose
// it is.
func (c *inputCase) tryCrossings() {
	fields := slices.DeleteFunc(slices.Clone(c.fields), func(f *field) bool { return len(f.refused) == 0 || f.free != "" })
	if len(c.original.Others) == 0 {
		return
	}
	c.each("crossings", len(fields), func(i int) {
		f := fields[i]
		for _, t := range c.crossings(f) {
			switch {
			case c.isValid(t, fields) || !c.accepts(t):
			case len(f.accepted) == 0:
				c.recordFailOpen(f, t.Class, t)
			default:
				c.warn(f, t)
			}
		}
	})
}

// isValid reports whether a crossing merely turns the input into another valid one, as far as some fields go.
func (c *inputCase) isValid(crossing *tamper.Tamper, fields []*field) bool {
	return slices.ContainsFunc(c.original.Others, func(other *tamper.Original) bool {
		return !slices.ContainsFunc(fields, func(f *field) bool {
			// Two inputs nearly always differ in their times, which say nothing about what goes with what.
			isTime := slices.ContainsFunc(f.accepted, func(lie *tamper.Tamper) bool { return lie.Class == tamper.Time })
			if !f.scalar() || f.isSeal() || isTime && f.node != crossing.Node {
				return false
			}
			theirs := f.file.Crossing(f.node, other)
			if f.file == crossing.File && f.node == crossing.Node {
				return theirs == nil || !theirs.SameEdit(crossing)
			}
			return theirs != nil
		})
	})
}
