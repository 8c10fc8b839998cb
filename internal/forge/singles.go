package forge

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/forge/document"
	"github.com/naysay/naysay/internal/forge/tamper"
)

// A field is a value that was chosen for tampering. The field for a whole file has the root node, or no
// node if the file is opaque.
type field struct {
	file   *tamper.File
	node   *document.Node
	parent *field
	// free is the config's reason, if the config declares the field free.
	free string
	// optional is set if the config says that it may be absent. required is set if it is bound, or a field below it
	// is, that is neither optional nor free.
	optional, required bool
	// refused and accepted are the lies about this field, by the verifier's answer. lie is the first
	// refused one about it or any field below it.
	refused, accepted []*tamper.Tamper
	lie               *tamper.Tamper
	// crashed is set if some lie crashed the verifier.
	crashed bool
	// thorough is set for the first bound field of each shape and label. Only those get the rarer tampers.
	thorough bool
	// weak has its accepted weakenings, and through the classes of tamper by which it fails open.
	weak    []*tamper.Tamper
	through []string
}

func (f *field) scalar() bool { return f.node == nil || f.node.Kind < document.Array }
func (f *field) bound() bool  { return f.lie != nil }
func (f *field) isSeal() bool { return f.node != nil && f.file.IsSeal(f.node) }

// weakenings returns the ways to take the field away.
func (f *field) weakenings() (all []*tamper.Tamper) {
	if f.node != nil {
		all = f.file.Weakenings(f.node)
	}
	if f.parent == nil {
		all = append(all, f.file.Weakenings(nil)...)
	}
	return all
}

// mayLack reports whether a tamper only takes away what the config lets an input lack: an optional field, or a
// container that holds nothing else that is bound.
func (f *field) mayLack(t *tamper.Tamper) bool {
	// An object that becomes a value of another type has lost its members. A list that becomes a string has a new value.
	emptied := t.Class == tamper.Retype && !f.scalar() && (f.node.Kind == document.Object || t.Literal == "{}")
	return (f.optional || f.bound() && !f.required) &&
		(emptied || slices.Contains([]*tamper.Class{tamper.Delete, tamper.Blank, tamper.DropItem, tamper.Hollow, tamper.Remove, tamper.StripSeal}, t.Class))
}

// trySingles tries each tamper on its own: first the lies, which show which fields are bound, and then the
// rest.
func (c *inputCase) trySingles() {
	files := c.sampleFiles()
	if len(files) < len(c.original.Files) {
		c.noteSample("", "", len(files), len(c.original.Files))
	}
	for _, f := range files {
		c.sample(f, f.Root, nil, false)
	}
	c.each("lies", len(c.fields), func(i int) { c.tryLies(c.fields[i]) })
	seen := map[string]bool{}
	for _, f := range c.fields {
		sort := f.file.Name + "#" + f.node.Shape()
		if f.node != nil && f.node.Kind == document.String && f.file.Labels(f.node) != nil && tamper.IsLabel(f.node) {
			sort += "=" + f.node.Value
		}
		if !f.scalar() || len(f.refused) > 0 {
			f.thorough, seen[sort] = !seen[sort], true
		}
		for above := f; len(f.refused) > 0 && above != nil; above = above.parent {
			above.lie, above.required = cmp.Or(above.lie, f.refused[0]), above.required || !f.optional && f.free == ""
		}
	}
	c.each("weakenings", len(c.fields), func(i int) { c.tryWeakenings(c.fields[i]) })
	for _, f := range c.fields {
		c.weakenings = append(c.weakenings, f.weak...)
	}
	c.tryOddities()
}

func (c *inputCase) tryLies(f *field) {
	if !f.scalar() {
		return
	}
	for _, lie := range f.file.Lies(f.node) {
		switch c.verdict(lie) {
		case detector.Refused:
			f.refused = append(f.refused, lie)
		case detector.Accepted:
			if c.isMadeUp(f, lie) {
				f.accepted = append(f.accepted, lie)
			}
		case detector.Crashed:
			f.crashed = true
		}
	}
	// A verifier may only require the number to be positive, so try 0 as a last lie.
	if len(f.refused) == 0 && f.node != nil && f.node.Kind == document.Number && number(f.node.Value) != 0 {
		if zero := f.file.Set(tamper.Change, f.node, "0"); c.verdict(zero) == detector.Refused {
			f.refused = append(f.refused, zero)
		}
	}
}

// recordFailOpen records a forgery that makes a field fail open, unless the field is free.
func (c *inputCase) recordFailOpen(f *field, class *tamper.Class, tampers ...*tamper.Tamper) {
	if f.free == "" {
		f.through = append(f.through, class.Name)
		c.record(&c.forgeries, together(tampers...))
	}
}

func (c *inputCase) warn(f *field, t *tamper.Tamper) {
	if f == nil || f.free == "" {
		c.record(&c.warnings, together(t))
	}
}

func (c *inputCase) tryWeakenings(f *field) {
	for _, t := range f.weakenings() {
		if !c.accepts(t) {
			continue
		}
		if f.free == "" {
			f.weak = append(f.weak, t)
		}
		if f.bound() && !f.merelyLower(t) && !f.mayLack(t) {
			c.recordFailOpen(f, t.Class, t)
		}
	}
	for _, lie := range f.accepted {
		c.warn(f, lie)
		if downgrade := lie.AsDowngrade(); downgrade != nil && f.free == "" {
			f.weak = append(f.weak, downgrade)
		}
	}
	if f.bound() && f.node != nil {
		c.tryStretches(f)
		if f.scalar() {
			c.trySpellings(f)
		}
	}
}

// merelyLower reports whether a weakening sets a number to 0 although the verifier accepts lower numbers
// anyway. Then 0 is just another valid value, and no forgery.
func (f *field) merelyLower(t *tamper.Tamper) bool {
	return t.Literal == "0" && !slices.ContainsFunc(f.refused, func(lie *tamper.Tamper) bool {
		return (number(lie.Literal) < number(f.node.Value)) == (number(f.node.Value) > 0)
	})
}

// tryStretches tries unusual false values, such as a truncated string. A verifier that refuses every plain
// lie about a field should refuse these too.
func (c *inputCase) tryStretches(f *field) {
	unknown := func(t *tamper.Tamper) bool { return t.Class == tamper.UnknownLabel }
	if len(f.accepted) > 0 && !slices.ContainsFunc(f.accepted, func(t *tamper.Tamper) bool { return !unknown(t) }) {
		c.recordFailOpen(f, tamper.UnknownLabel, f.accepted[0])
	}
	if !f.thorough {
		return
	}
	for _, t := range f.file.Stretches(f.node) {
		switch accepted := c.accepts(t); {
		case !c.isMadeUp(f, t):
		case accepted && f.mayLack(t):
			f.weak = append(f.weak, t)
		case accepted && t.Class == tamper.Retype:
			f.weak = append(f.weak, t)
			c.recordFailOpen(f, t.Class, t)
		case accepted && len(f.accepted) == 0:
			c.recordFailOpen(f, t.Class, t)
		case accepted:
			c.warn(f, t)
		}
	}
}

// trySpellings tries the field's true value in each other spelling, such as "3" for 3. If that is
// accepted, it tries the refused lies in the same spelling. An accepted lie is a forgery. Otherwise the
// verifier merely understands the spelling, which is a warning.
func (c *inputCase) trySpellings(f *field) {
	spellings := tamper.Spellings
	if !f.thorough {
		spellings = spellings[:2]
	}
	for _, spelling := range spellings {
		honest := f.file.Disguised(f.node, spelling, f.node.Literal())
		if honest == nil || !c.accepts(honest) {
			continue
		}
		var lying *tamper.Tamper
		for _, lie := range f.refused {
			if t := f.file.Disguised(f.node, spelling, lie.Literal); lying == nil && t != nil && c.accepts(t) {
				lying, t.Plain = t, lie
			}
		}
		if lying == nil {
			c.warn(f, honest)
			continue
		}
		// A label that the verifier does not recognise may turn a check off, so also pair this with other
		// lies.
		if c.recordFailOpen(f, spelling.Class, lying); f.free == "" && f.node.Kind == document.String {
			f.weak = append(f.weak, honest)
		}
	}
}

// An oddity is a tamper with syntax or files: an ambiguity or a load. If accepted, it is usually only a
// warning.
type oddity struct {
	*tamper.Tamper
	field *field
}

func (c *inputCase) oddities() (all []oddity) {
	add := func(f *field, tampers []*tamper.Tamper) {
		for _, t := range tampers {
			all = append(all, oddity{t, f})
		}
	}
	// How keys are read depends on the parser and not the field, so one field of each type is enough for
	// each file.
	seen := map[string]bool{}
	first := func(f *field, what string) (is bool) {
		is, seen[f.file.Name+"#"+what] = !seen[f.file.Name+"#"+what], true
		return is
	}
	for _, f := range c.fields {
		if !f.bound() {
			continue
		}
		if f.parent == nil {
			add(f, slices.Concat(f.file.Malformations(), f.file.Displacements()))
		}
		if f.node == nil || !first(f, f.node.Shape()) {
			continue
		}
		add(f, slices.Concat(f.file.Rearrangements(f.node), f.file.Misdirections(f.node)))
		if f.scalar() && f.parent != nil && f.node.Parent.Kind == document.Object && first(f, "kind "+strconv.Itoa(int(f.node.Kind))) {
			add(f, f.file.Ambiguities(f.lie))
		}
	}
	add(nil, c.original.Additions())
	return all
}

func (c *inputCase) tryOddities() {
	all := c.oddities()
	verdicts := make([]detector.Verdict, len(all))
	c.each("oddities", len(all), func(i int) { verdicts[i] = c.verdict(all[i].Tamper) })
	// If the verifier refuses a plain unlisted file, it means to refuse them all, so accepting a hidden
	// one is a forgery.
	closes := false
	for i, o := range all {
		closes = closes || o.Class == tamper.Smuggle && verdicts[i] == detector.Refused && o.What == tamper.PlainSmuggle
	}
	for i, o := range all {
		switch {
		case verdicts[i] != detector.Accepted || o.Class.Role == tamper.Load:
		case o.Class == tamper.Smuggle && closes:
			c.record(&c.forgeries, together(o.Tamper))
		default:
			if c.warn(o.field, o.Tamper); o.Class == tamper.BadLine {
				c.weakenings = append(c.weakenings, o.Tamper)
			}
		}
	}
	// For a corpus, also try a lie without resealing, to get a fixture for the verifier's check of the
	// seal.
	for _, f := range c.fields {
		if f.parent == nil && f.bound() && c.Corpus != "" {
			c.ask(variant{tampers: []*tamper.Tamper{f.lie}, raw: true})
		}
	}
}
