package forge

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/forge/specimen"
	"github.com/naysay/naysay/internal/forge/tamper"
	"github.com/naysay/naysay/internal/mutant"
)

// describe returns a variant as a finding, less what the verifier made of it.
func (c *examination) describe(v variant) Finding {
	f := Finding{Input: c.input.Path, Classes: []string{}, Edits: []Edit{}, Sources: []string{}}
	for _, t := range v.tampers {
		file, pointer := t.Place()
		f.Edits = append(f.Edits, Edit{t.Class.Name, file, pointer, t.Node.Shape(), t.What})
		for _, class := range []*tamper.Class{t.Class, t.Also} {
			if class != nil && !slices.Contains(f.Classes, class.Name) {
				if f.Classes = append(f.Classes, class.Name); class.Source != "" {
					f.Sources = append(f.Sources, class.Source)
				}
			}
		}
	}
	f.ID = fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%q %q %v", f.Input, f.Edits, v.raw)))
	return f
}

// distinct orders variants as their input does, and keeps the first of those with one key.
func (c *examination) distinct(variants []variant, key func(variant) string) []variant {
	place := func(v variant) (file, offset int) {
		if t := v.tampers[0]; t.Node != nil {
			offset = t.Node.Outer + 1
		}
		return slices.Index(c.subject.Files, v.tampers[0].File), offset
	}
	slices.SortFunc(variants, func(a, b variant) int {
		fileA, offsetA := place(a)
		fileB, offsetB := place(b)
		if order := cmp.Or(fileA-fileB, offsetA-offsetB, len(a.tampers)-len(b.tampers)); order != 0 {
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

// sameTrick is the key of variants that differ only in their rows and their values.
func sameTrick(v variant) string { return fmt.Sprint(v.tampers[0].Shape(), len(v.tampers) > 1) }

// publish confirms the findings, and writes them out.
func (l *lab) publish(cases []*examination) {
	if !l.check(clearOut(l.abs(l.Out))) {
		return
	}
	for _, c := range cases {
		for _, v := range c.distinct(c.warnings, sameTrick) {
			l.result.Warnings = append(l.result.Warnings, c.describe(v))
		}
		l.result.Forgeries = append(l.result.Forgeries, c.confirm(c.distinct(c.forgeries, sameTrick), detector.Accepted)...)
		l.result.Crashes = append(l.result.Crashes, c.confirm(c.distinct(c.crashes, func(v variant) string { return symptom(c.ask(v)) }), detector.Crashed)...)
	}
}

// confirm saves each variant, and runs the verifier again on what was saved.
func (c *examination) confirm(variants []variant, verdict detector.Verdict) []Finding {
	findings := make([]Finding, len(variants))
	c.each("confirming", len(variants), func(i int) {
		v, by := variants[i], Outsider
		if _, resealed := c.draft(v); resealed || c.Resealer != nil && !c.isRaw(v) {
			// It is the smaller, and the worse, if it needs no resealing.
			if raw := (variant{v.tampers, true}); verdict == detector.Accepted && c.ask(raw).Verdict == verdict {
				v = raw
			} else {
				by = Issuer
			}
		}
		f := c.describe(variants[i])
		c.withWorker(func(r *worker) {
			s := c.build(r, v)
			if f.By, f.Path = by, c.savedAt(c.Out, f.ID, s); !c.check(c.save(f, s)) {
				return
			}
			answer := c.judge(r, detector.Fixture{Path: c.abs(f.Path)}, c.limits, nil)
			if f.Why, f.Output = answer.Why, answer.Output; answer.Verdict != verdict {
				c.check(mutant.Invalidf(mutant.BaselineFlaky, "the verifier gave two answers to %s: first %s, and then %s", f.Path, verdict, answer.Verdict).
					WithHint("its answer must depend on the input alone; if runs collide, pass -j 1").WithOutput(answer.Output))
			}
			c.check(c.save(f, s)) // again, in case the verifier has changed it
		})
		findings[i] = f
	})
	return findings
}

func (c *examination) build(r *worker, v variant) *specimen.Specimen {
	draft, _ := c.draft(v)
	return c.finish(r, v, draft)
}

// symptom is the same for crashes that look alike.
func symptom(answer detector.Answer) string {
	return answer.Why + " " + gist(Headline(answer.Output))
}

// Headline returns the line of a crash's output that says what went wrong. Python has it last, and most others first.
func Headline(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	if strings.Contains(output, "Traceback (most recent call last)") {
		return lines[len(lines)-1]
	}
	return lines[max(0, slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "panic") || strings.Contains(line, "Error") }))]
}
