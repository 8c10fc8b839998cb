package prove

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
)

// minControls is two, since a single control shows only that one kind of flaw can be detected.
const minControls = 2

// Run walks the universes, and returns the certificate, which is the same on every run.
func Run[T any](ctx context.Context, m Model[T], universes ...Universe[T]) *Certificate {
	c := m.certificate(universes)
	q, fault := m.question()
	p := &schedule{workers: m.Workers, progress: m.Progress}
	if p.workers < 1 {
		p.workers = runtime.GOMAXPROCS(0)
	}
	var flaw *Reason
	p.total, flaw = total(universes)
	if fault = cmp.Or(fault, flaw); m.Bridge != nil {
		p.total, fault = p.total+m.Bridge.size, cmp.Or(fault, m.Bridge.fault)
	}
	if fault != nil {
		return c.abandon(fault)
	}
	names, sum := slices.Sorted(maps.Keys(m.Controls)), q.blank()
	var walks []UniverseResult
	answers := make([]uint64, len(names)) // a fingerprint of each control's answers in all universes
	for i, u := range universes {
		a, failure := q.walk(ctx, p, u)
		if failure != nil {
			return c.abandon(failure)
		}
		w := UniverseResult{Name: c.Bounds[i].Name, Counts: a.counts(u.Size()), Controls: map[string]uint64{}}
		for j, name := range names {
			w.Controls[name], answers[j] = a.judges[1+j].accepted, mix(answers[j], a.judges[1+j].fingerprint)
		}
		sum.add(a, sum.walked)
		walks = append(walks, w)
	}
	if m.Bridge != nil {
		if c.Bridge, fault = m.Bridge.run(ctx, p); fault != nil {
			return c.abandon(fault)
		}
	}
	c.Counts, c.Universes = sum.counts(c.States.Formula), append(c.Universes, walks...)
	c.Counterexample, c.RefusedExample = sum.judges[0].falseAccepts.state, sum.judges[0].falseRefusals.state
	for i, name := range names {
		t := sum.judges[1+i]
		c.Controls = append(c.Controls, Control{name, t.falseAccepts.count > 0, t.accepted, t.falseAccepts.count, t.falseAccepts.state})
	}
	c.conclude(len(slices.Compact(slices.Sorted(slices.Values(answers)))))
	return c
}

func (b *Bridge) run(ctx context.Context, p *schedule) (*BridgeResult, *Reason) {
	if b.compare == nil {
		return &BridgeResult{Bounds: []Bounds{}}, nil
	}
	return b.compare(ctx, p)
}

func compare[T any](ctx context.Context, p *schedule, q question[T], universes []Universe[T]) (*BridgeResult, *Reason) {
	c, sum := &BridgeResult{Bounds: named(universes)}, q.blank()
	for i, u := range universes {
		a, failure := q.walk(ctx, p, u)
		if failure == nil && a.walked != u.Size() {
			failure = miscounted("the bridge's "+c.Bounds[i].Name, States{u.Size(), a.walked})
		}
		if failure != nil {
			return nil, failure
		}
		sum.add(a, sum.walked)
	}
	real := sum.judges[0]
	real.falseAccepts.add(real.falseRefusals, 0)
	c.States, c.Accepted, c.Disagreements, c.Counterexample = sum.walked, real.accepted, real.falseAccepts.count, real.falseAccepts.state
	return c, nil
}

func (a answer) counts(formula uint64) Counts {
	t := a.judges[0]
	return Counts{States{formula, a.walked}, t.accepted, a.denied, t.falseAccepts.count, t.falseRefusals.count}
}

// question returns the predicates to run. Its judges are the verifier, and then the controls sorted by
// name.
func (m Model[T]) question() (q question[T], fault *Reason) {
	q = question[T]{predicate[T]{"the oracle", m.Honest}, []predicate[T]{{"the verifier", m.Verifier}}}
	for _, name := range slices.Sorted(maps.Keys(m.Controls)) {
		q.judges = append(q.judges, predicate[T]{fmt.Sprintf("the control %q", name), m.Controls[name]})
	}
	for i, p := range append([]predicate[T]{q.oracle}, q.judges...) {
		if p.accept == nil {
			return q, reasonf(badModel, "%s is nil", p.name)
		}
		for _, earlier := range q.judges[1:max(i-1, 1)] {
			if same(p.accept, earlier.accept) {
				return q, reasonf(badModel, "%s and %s are one function, and so one control", earlier.name, p.name)
			}
		}
	}
	if same(m.Verifier, m.Honest) {
		return q, reasonf(badModel, "the verifier and the oracle are one function, so the theorem would compare it with itself")
	}
	return q, nil
}

func named[T any](universes []Universe[T]) []Bounds {
	all := []Bounds{}
	for i, u := range universes {
		all = append(all, u.Named(cmp.Or(u.bounds.Name, fmt.Sprint("universe ", i+1))).bounds)
	}
	return all
}

func (m Model[T]) certificate(universes []Universe[T]) *Certificate {
	c := &Certificate{
		Format: format, Theorem: cmp.Or(m.Theorem, "every state that the verifier accepts is honest"),
		Controls: []Control{}, Universes: []UniverseResult{}, Reasons: []Reason{}, Bounds: named(universes),
	}
	c.States.Formula, _ = total(universes)
	subject := "That the verifier is the code that ships. No bridge was given, so it is taken to be."
	if m.Bridge != nil {
		subject = "That the real code is sound. The bridge compared it with a model on the bridge's states alone, and that model is taken to be the verifier or a part of it."
	}
	c.DoesNotProve = append([]string{
		"Anything about a state beyond the bounds.",
		"That the oracle is right. A mistake that it shares with the verifier goes unseen.",
		subject,
		"That honest states are accepted. Those that were refused are only counted.",
	}, m.DoesNotProve...)
	return c
}
