package testgen

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/seed"
)

func (w *writer) Probes(ctx context.Context, variants []*seed.Variant) (map[string][]byte, error) {
	var codes []string
	for _, v := range variants {
		codes = append(codes, w.probe(v))
	}
	// One that does not compile would keep its whole file from loading.
	var compiles []bool
	if err := w.script.Ask(ctx, map[string]any{"Compile": codes}, &compiles); err != nil {
		return nil, err
	}
	all := additions{}
	for i, v := range variants {
		if compiles[i] {
			v.Probe = probeName(v)
			all.add(w.origins[v.Seed], codes[i])
		}
	}
	return all.apply(w.width), nil
}

func probeName(v *seed.Variant) string { return fmt.Sprintf("test_naysay_probe_%d", v.ID) }

func (w *writer) probe(v *seed.Variant) string {
	o, steps := w.origins[v.Seed], v.Steps
	if v.What == "" {
		steps = o.watched(steps)
	}
	return o.define(probeName(v), v.Steps, 0, func(b *body) {
		b.open(fmt.Sprintf(`with __import__("_naysay_probe").Probe(%d, globals()) as _probe:`, v.ID))
		call := b.steps(steps)
		if b.line("_probe.call()"); v.What == "" {
			b.line(fmt.Sprintf("_probe.saw(%s) and _probe.saw(%s)", call, v.Steps[len(v.Steps)-1].Text))
		} else {
			b.line("_probe.saw(" + call + ")")
		}
	})
}

// watched returns steps in which each part hands its value to the probe.
func (o *origin) watched(steps []seed.Step) []seed.Step {
	steps, number := slices.Clone(steps), 0
	for i, step := range steps {
		// Parts come outermost first.
		before, after := make([]string, len(step.Text)+1), make([]string, len(step.Text)+1)
		for _, p := range step.Parts {
			opening, closing, end := fmt.Sprintf("_probe.see(%d, (", number), "))", p.End
			if call := o.calls[step.Text[p.Start:p.End]]; p.Form == seed.Call {
				opening, closing, end = fmt.Sprintf("_probe.callee(%d, ", number), ", "+call.Arguments+")", p.Start+call.CalleeEnd
			}
			// A callee in brackets does not start where its call does.
			if number++; p.Form != seed.Call || step.Text[p.Start] != '(' {
				before[p.Start], after[end] = before[p.Start]+opening, closing+after[end]
			}
		}
		var text strings.Builder
		for at := range len(step.Text) + 1 {
			text.WriteString(after[at] + before[at] + step.Text[at:min(at+1, len(step.Text))])
		}
		steps[i].Text = text.String()
	}
	return steps
}

func (*writer) ProbesPerGap() int { return 200 }
