package forge

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/detector"
	fileset "github.com/naysay/naysay/internal/forge/fileset"
	"github.com/naysay/naysay/internal/forge/tamper"
	"github.com/naysay/naysay/internal/mutant"
)

// describe returns the Finding for a variant, without the verifier's answer.
func (c *inputCase) describe(v variant) Finding {
	f := Finding{Input: c.input.Path, Classes: []string{}, Edits: []Edit{}, Sources: []string{}}
	for _, t := range v.tampers {
		file, pointer := t.Place()
		f.Edits = append(f.Edits, Edit{t.Class.Name, file, pointer, t.Node.Shape(), t.What})
		for _, class := range []*tamper.Class{t.Class, cmp.Or(t.Plain, t).Class} {
			if !slices.Contains(f.Classes, class.Name) {
				if f.Classes = append(f.Classes, class.Name); class.Source != "" {
					f.Sources = append(f.Sources, class.Source)
				}
			}
		}
	}
	f.ID = fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%q %q %v", f.Input, f.Edits, v.raw)))
	return f
}

// distinct sorts variants by their position in the input, and keeps the first for each key.
func (c *inputCase) distinct(variants []variant, key func(variant) string) []variant {
	place := func(v variant) (file, offset int) {
		if t := v.tampers[0]; t.Node != nil {
			offset = t.Node.Outer + 1
		}
		return slices.Index(c.original.Files, v.tampers[0].File), offset
	}
	slices.SortFunc(variants, func(a, b variant) int {
		fileA, offsetA := place(a)
		fileB, offsetB := place(b)
		if order := cmp.Or(fileA-fileB, offsetA-offsetB, len(a.tampers)-len(b.tampers), isPlain(a)-isPlain(b)); order != 0 {
			return order
		}
		return cmp.Compare(fmt.Sprint(c.describe(a).Edits), fmt.Sprint(c.describe(b).Edits))
	})
	seen := map[string]bool{}
	return slices.DeleteFunc(variants, func(v variant) (repeated bool) {
		repeated, seen[key(v)] = seen[key(v)], true
		return repeated
	})
}

// isPlain is 0 for a disguised lie, which shows more than the true value in the same disguise, and otherwise 1.
func isPlain(v variant) int {
	if v.tampers[0].Plain != nil {
		return 0
	}
	return 1
}

// warningKey is like variantShape, but keeps each false value of a field that refuses others.
func (c *inputCase) warningKey(v variant) string {
	t := v.tampers[0]
	isPartlyBound := func(f *field) bool { return f.node == t.Node && f.file == t.File && f.thorough && len(f.refused) > 0 }
	if c.second == nil && t.Class.IsFalseValue() && slices.ContainsFunc(c.fields, isPartlyBound) {
		return variantShape(v) + t.What
	}
	return variantShape(v)
}

// variantShape returns a key that is equal for variants that differ only in their rows and values.
func variantShape(v variant) string { return fmt.Sprint(v.tampers[0].Shape(), len(v.tampers) > 1) }

// publish confirms the findings, and writes them to the output folder and the result.
func (r *runner) publish(cases []*inputCase) {
	if !r.check(clearOut(r.abs(r.Out))) {
		return
	}
	for _, c := range cases {
		// A lie that is a forgery is not also a warning.
		c.warnings = slices.DeleteFunc(c.warnings, func(w variant) bool {
			return slices.ContainsFunc(c.forgeries, func(v variant) bool { return slices.Equal(v.tampers, w.tampers) })
		})
		for _, v := range c.distinct(c.warnings, c.warningKey) {
			f := c.describe(v)
			if c.second != nil {
				f.Why = "it " + outcome(c.ask(v)) + ", and under --against it " + outcome(c.second.ask(v))
			}
			r.result.Warnings = append(r.result.Warnings, f)
		}
		for _, v := range c.distinct(c.blocked, variantShape) {
			f := c.describe(v)
			f.Blocked = mutant.FirstBlocked(c.ask(v).Blocked)
			r.result.Blocked = append(r.result.Blocked, f)
		}
		r.result.Forgeries = append(r.result.Forgeries, c.confirm(c.distinct(c.forgeries, variantShape), detector.Accepted)...)
		r.result.Crashes = append(r.result.Crashes, c.confirm(c.distinct(c.crashes, func(v variant) string { return symptom(c.ask(v)) }), detector.Crashed)...)
	}
}

// confirm saves each variant, and runs the verifier again on what was saved.
func (c *inputCase) confirm(variants []variant, verdict detector.Verdict) []Finding {
	findings := make([]Finding, len(variants))
	c.each("confirming", len(variants), func(i int) {
		v, by := variants[i], Outsider
		if _, resealed := c.draft(v); resealed || c.signs() && !c.isRaw(v) {
			// Prefer the variant without resealing if that is accepted too: it is smaller, and anyone can
			// forge it.
			if raw := (variant{v.tampers, true}); verdict == detector.Accepted && c.ask(raw).Verdict == verdict && c.secondRefuses(raw) {
				v = raw
			} else {
				by = Issuer
			}
		}
		f := c.describe(variants[i])
		c.withWorker(func(w *worker) {
			s := c.build(w, v)
			if f.By, f.Path = by, c.savedAt(c.Out, f.ID, s); !c.check(c.save(f, s)) {
				return
			}
			answer := c.judge(w, detector.Fixture{Path: c.abs(f.Path)}, c.limits, nil)
			if answer.Verdict != verdict && len(mutant.Refused(answer.Blocked)) > 0 {
				answer = c.judgeFiles(w, s) // the verifier may need to write beside its input
			}
			if f.Why, f.Output = answer.Why, answer.Output; answer.Verdict != verdict {
				c.check(mutant.Invalidf(mutant.BaselineFlaky, "the verifier gave two answers to %s: first %s, and then %s", f.Path, verdict, answer.Verdict).
					WithHint("its answer must depend on the input alone; if runs collide, pass -j 1").WithOutput(answer.Output))
			}
			if c.second != nil && verdict == detector.Accepted {
				c.confirmRefusal(w, s, &f)
			}
			c.check(c.save(f, s)) // again, in case the verifier changed the files
		})
		findings[i] = f
	})
	return findings
}

func (c *inputCase) build(w *worker, v variant) *fileset.FileSet {
	draft, _ := c.draft(v)
	return c.finish(w, v, draft)
}

// symptom returns a key that is equal for crashes that look alike.
func symptom(answer detector.Answer) string {
	return answer.Why + " " + messagePattern(Headline(answer.Output))
}

// Headline returns the line of a crash's output that says what went wrong. Python has it last, and most others first.
func Headline(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	if strings.Contains(output, "Traceback (most recent call last)") {
		return lines[len(lines)-1]
	}
	return lines[max(0, slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "panic") || strings.Contains(line, "Error") }))]
}
