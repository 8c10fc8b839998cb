package forge

import (
	"slices"

	"github.com/naysay/naysay/internal/detector"
	fileset "github.com/naysay/naysay/internal/forge/fileset"
	"github.com/naysay/naysay/internal/forge/tamper"
	"github.com/naysay/naysay/internal/mutant"
)

// withSecond gives the case a twin that asks the verifier of --against.
func (c *inputCase) withSecond() {
	verifier := c.Verifier
	verifier.Command = c.Against
	c.second = &inputCase{
		runner: c.runner, verifier: verifier, isSecond: true, original: c.original, originalKey: c.originalKey, signers: c.signers,
		input: &Input{Path: "under --against, " + c.input.Path}, unsealable: map[string]bool{},
	}
}

// compare replaces the case's findings by the variants on which the two verifiers disagree.
func (c *inputCase) compare() {
	if c.second == nil {
		return
	}
	c.second.unsealable = c.unsealable // so that both get the same files
	pairs := slices.DeleteFunc(c.forgeries, func(v variant) bool { return len(v.tampers) == 1 })
	c.forgeries, c.warnings = nil, nil
	seen := map[string]bool{}
	for _, f := range c.fields {
		shape := f.file.Name + "#" + f.node.Shape()
		f.through, f.thorough, seen[shape] = nil, !seen[shape], true
	}
	c.each("comparing", len(c.fields), func(i int) {
		for _, t := range c.catalogue(c.fields[i]) {
			if f := c.fields[i]; c.differ(together(t)) && f.bound() {
				f.through = append(f.through, t.Class.Name)
			}
		}
	})
	rest := slices.DeleteFunc(c.oddities(), func(o oddity) bool {
		return o.Class.Role == tamper.Load || o.field != nil && (o.field.free != "" || o.field.optional && o.Class == tamper.KeyAlias)
	})
	c.each("comparing", len(rest), func(i int) { c.differ(together(rest[i].Tamper)) })
	// A combination says nothing new if they disagree about one of its parts.
	c.each("comparing", len(pairs), func(i int) {
		if !slices.ContainsFunc(pairs[i].tampers, func(t *tamper.Tamper) bool { return c.verdict(t) != c.second.verdict(t) }) {
			c.differ(pairs[i])
		}
	})
	c.crashes = slices.DeleteFunc(c.crashes, func(v variant) bool { return c.second.ask(v).Verdict == detector.Crashed })
}

// catalogue returns the tampers with one field, whether or not the main verifier binds it: the other one may.
func (c *inputCase) catalogue(f *field) (all []*tamper.Tamper) {
	if f.free != "" {
		return nil
	}
	all = slices.DeleteFunc(f.weakenings(), f.mayLack)
	if f.thorough && f.node != nil {
		all = append(all, slices.DeleteFunc(f.file.Stretches(f.node), f.mayLack)...)
	}
	if !f.scalar() {
		return all
	}
	lies := f.file.Lies(f.node)
	refused := slices.IndexFunc(lies, func(lie *tamper.Tamper) bool {
		return c.verdict(lie) == detector.Refused || c.secondRefuses(together(lie))
	})
	for _, spelling := range tamper.Spellings {
		if !f.thorough || f.node == nil {
			break
		}
		if refused >= 0 {
			if t := f.file.Disguised(f.node, spelling, lies[refused].Literal); t != nil {
				t.Plain, all = lies[refused], append(all, t)
			}
		}
		if honest := f.file.Disguised(f.node, spelling, f.node.Literal()); honest != nil {
			all = append(all, honest)
		}
	}
	return slices.Concat(lies, all, c.crossings(f))
}

// differ records a variant on which the verifiers disagree, and reports whether it is a forgery.
func (c *inputCase) differ(v variant) bool {
	main, second := c.ask(v).Verdict, c.second.ask(v).Verdict
	isForgery := main == detector.Accepted && second == detector.Refused
	if isForgery {
		c.record(&c.forgeries, v)
	} else if main != second && main != detector.Crashed {
		c.record(&c.warnings, v)
	}
	return isForgery
}

// secondRefuses reports whether the second verifier refuses a variant, or there is none.
func (c *inputCase) secondRefuses(v variant) bool {
	return c.second == nil || c.second.ask(v).Verdict == detector.Refused
}

// confirmRefusal runs the second verifier on a forgery again, and notes what it says.
func (c *inputCase) confirmRefusal(w *worker, s *fileset.FileSet, f *Finding) {
	answer := c.second.judgeFiles(w, s)
	if f.Why, f.Output = "the other verifier refuses it", answer.Output; answer.Verdict != detector.Refused {
		c.check(mutant.Invalidf(mutant.BaselineFlaky, "the verifier of --against gave two answers to %s: first refused, and then %s", f.Path, answer.Verdict).
			WithHint("its answer must depend on the input alone; if runs collide, pass -j 1").WithOutput(answer.Output))
	}
}
