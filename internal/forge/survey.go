package forge

import (
	"slices"
	"strconv"

	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/forge/document"
	"github.com/naysay/naysay/internal/forge/tamper"
)

// A field is a sampled value. A file's is its root, or has no node if it is opaque.
type field struct {
	file   *tamper.File
	node   *document.Node
	parent *field
	// free is the config's reason, if it has one.
	free string
	// refused and accepted are the lies about it. lie is the first that was refused, here or below.
	refused, accepted []*tamper.Tamper
	lie               *tamper.Tamper
	// crashed is set if some lie crashed the verifier.
	crashed bool
	// thorough is set for the first bound field of its shape, or of its label. The rarer tampers are for those alone.
	thorough bool
	// weak has its accepted weakenings, and through the classes by which it fails open.
	weak    []*tamper.Tamper
	through []string
}

func (f *field) scalar() bool { return f.node == nil || f.node.Kind < document.Array }
func (f *field) bound() bool  { return f.lie != nil }

// survey tries each tamper alone: first the lies, which show what is bound, and then the rest.
func (c *examination) survey() {
	files := c.sampleFiles()
	if len(files) < len(c.subject.Files) {
		c.noteSample("", "", len(files), len(c.subject.Files))
	}
	for _, f := range files {
		c.sample(f, f.Root, nil, false)
	}
	c.each("lies", len(c.fields), func(i int) { c.tell(c.fields[i]) })
	seen := map[string]bool{}
	for _, f := range c.fields {
		sort := f.file.Name + "#" + f.node.Shape()
		if f.node != nil && f.node.Kind == document.String && f.file.Labels(f.node) != nil && tamper.IsLabel(f.node) {
			sort += "=" + f.node.Value
		}
		if !f.scalar() || len(f.refused) > 0 {
			f.thorough, seen[sort] = !seen[sort], true
		}
		for above := f; len(f.refused) > 0 && above != nil && above.lie == nil; above = above.parent {
			above.lie = f.refused[0]
		}
	}
	c.each("weakenings", len(c.fields), func(i int) { c.weaken(c.fields[i]) })
	for _, f := range c.fields {
		c.weakenings = append(c.weakenings, f.weak...)
	}
	c.tryOddities()
}

func (c *examination) tell(f *field) {
	if !f.scalar() {
		return
	}
	for _, lie := range f.file.Lies(f.node) {
		switch c.verdict(lie) {
		case detector.Refused:
			f.refused = append(f.refused, lie)
		case detector.Accepted:
			f.accepted = append(f.accepted, lie)
		case detector.Crashed:
			f.crashed = true
		}
	}
	// With a least value of 1, no other number is false.
	if len(f.refused) == 0 && f.node != nil && f.node.Kind == document.Number && number(f.node.Value) != 0 {
		if zero := f.file.Set(tamper.Change, f.node, "0"); c.verdict(zero) == detector.Refused {
			f.refused = append(f.refused, zero)
		}
	}
}

// expose records a forgery, by which a field fails open.
func (c *examination) expose(f *field, class *tamper.Class, tampers ...*tamper.Tamper) {
	if f.free == "" {
		f.through = append(f.through, class.Name)
		c.record(&c.forgeries, together(tampers...))
	}
}

func (c *examination) warn(f *field, t *tamper.Tamper) {
	if f == nil || f.free == "" {
		c.record(&c.warnings, together(t))
	}
}

func (c *examination) weaken(f *field) {
	var weakenings []*tamper.Tamper
	if f.node != nil {
		weakenings = f.file.Weakenings(f.node)
	}
	if f.parent == nil {
		weakenings = append(weakenings, f.file.Weakenings(nil)...)
	}
	for _, t := range weakenings {
		if !c.accepts(t) {
			continue
		}
		if f.free == "" {
			f.weak = append(f.weak, t)
		}
		if f.bound() && !f.merelyLower(t) {
			c.expose(f, t.Class, t)
		}
	}
	for _, lie := range f.accepted {
		if downgrade := lie.AsDowngrade(); downgrade != nil && f.free == "" {
			f.weak = append(f.weak, downgrade)
		}
	}
	if f.bound() && f.node != nil {
		c.stretch(f)
		if f.scalar() {
			c.dress(f)
		}
	}
}

// merelyLower reports whether a weakening is a 0 where no lower number is refused. That is a value like any other.
func (f *field) merelyLower(t *tamper.Tamper) bool {
	return t.Literal == "0" && !slices.ContainsFunc(f.refused, func(lie *tamper.Tamper) bool {
		return (number(lie.Literal) < number(f.node.Value)) == (number(f.node.Value) > 0)
	})
}

// stretch tries the false values that a verifier which refuses all ordinary ones should refuse too.
func (c *examination) stretch(f *field) {
	unknown := func(t *tamper.Tamper) bool { return t.Class == tamper.UnknownLabel }
	if len(f.accepted) > 0 && !slices.ContainsFunc(f.accepted, func(t *tamper.Tamper) bool { return !unknown(t) }) {
		c.expose(f, tamper.UnknownLabel, f.accepted[0])
	}
	if !f.thorough {
		return
	}
	for _, t := range f.file.Stretches(f.node) {
		switch accepted := c.accepts(t); {
		case accepted && t.Class == tamper.Retype:
			f.weak = append(f.weak, t)
			c.expose(f, t.Class, t)
		case accepted && len(f.accepted) == 0:
			c.expose(f, t.Class, t)
		}
	}
}

// dress tries each guise. If the true value passes in one and no lie does, the verifier merely sees through it.
func (c *examination) dress(f *field) {
	guises := tamper.Guises
	if !f.thorough {
		guises = guises[:2]
	}
	for _, guise := range guises {
		honest := f.file.Disguised(f.node, guise, f.node.Literal())
		if honest == nil || !c.accepts(honest) {
			continue
		}
		var lying *tamper.Tamper
		for _, lie := range f.refused {
			if t := f.file.Disguised(f.node, guise, lie.Literal); lying == nil && t != nil && c.accepts(t) {
				lying, t.Also = t, lie.Class
			}
		}
		if lying == nil {
			c.warn(f, honest)
			continue
		}
		// A label that is not understood may turn a check off.
		if c.expose(f, guise.Class, lying); f.free == "" && f.node.Kind == document.String {
			f.weak = append(f.weak, honest)
		}
	}
}

// An oddity is a tamper that is at most a warning by itself.
type oddity struct {
	*tamper.Tamper
	field *field
}

func (c *examination) oddities() (all []oddity) {
	add := func(f *field, tampers []*tamper.Tamper) {
		for _, t := range tampers {
			all = append(all, oddity{t, f})
		}
	}
	// How keys are read is the parser's doing, so one field of each type stands for its file.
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
	add(nil, c.subject.Additions())
	return all
}

func (c *examination) tryOddities() {
	all := c.oddities()
	verdicts := make([]detector.Verdict, len(all))
	c.each("oddities", len(all), func(i int) { verdicts[i] = c.verdict(all[i].Tamper) })
	// A verifier that refuses one unlisted file means to refuse them all.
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
	// A stale seal is refused for a reason of its own, which a corpus should have.
	for _, f := range c.fields {
		if f.parent == nil && f.bound() && c.Corpus != "" {
			c.ask(variant{tampers: []*tamper.Tamper{f.lie}, raw: true})
		}
	}
}
