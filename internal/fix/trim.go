package fix

import (
	"context"
	"slices"
	"strconv"

	"github.com/naysay/naysay/internal/fix/spoil"
	"github.com/naysay/naysay/internal/lang/seed"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session"
)

// mostTrims is how many trims of one seed are tried, in every combination.
const mostTrims = 4

// A shorter is a group with some of its set-up taken away: its valid call, and then a variant for each case.
type shorter []*seed.Variant

// trim takes from each group the set-up that it can do without, which it has only because the old test needed it.
// The valid call must still be accepted, and each gap still be shown by the same assertion.
func (s *search) trim(ctx context.Context, groups []*seed.Group, gaps map[*seed.Group][]*Gap) error {
	var variants []*seed.Variant
	tried := map[*seed.Group][]shorter{}
	for _, group := range groups {
		tried[group] = s.shorten(group)
		variants = append(variants, slices.Concat(tried[group]...)...)
	}
	if len(variants) == 0 {
		return nil
	}
	accepted, shown := map[*seed.Variant]bool{}, map[*Gap][]finding{}
	if err := s.withProbes(ctx, s.writer, variants, func(*session.Session) []*mutant.Mutant { return s.mutants() }, func(p *prober) error {
		calls, err := p.all(ctx, variants)
		if err != nil {
			return err
		}
		for _, call := range calls {
			was := s.valid[call.Seed]
			accepted[call.Variant] = call.Ending == seed.Accepted && call.Nothing == was.Nothing && call.Again == was.Again && call.Affirmed == was.Affirmed
		}
		return s.compare(ctx, p, calls, func(g *Gap, findings []finding) { shown[g] = findings })
	}); err != nil {
		return err
	}
	for _, group := range groups {
		// shows returns the finding with which a shorter group shows a gap, or -1.
		shows := func(short shorter, g *Gap) int {
			return slices.IndexFunc(shown[g], func(f finding) bool {
				at := slices.Index(short[1:], f.with.Variant)
				return at >= 0 && f.tells(group.Cases[at].Assertion)
			})
		}
		// A case must also get the refusal that it got before.
		same := func(short shorter) bool {
			for i, c := range group.Cases {
				if !slices.ContainsFunc(gaps[group], func(g *Gap) bool {
					return slices.ContainsFunc(shown[g], func(f finding) bool { return f.with.Variant == short[i+1] && f.assertion == c.Assertion })
				}) {
					return false
				}
			}
			return true
		}
		at := slices.IndexFunc(tried[group], func(short shorter) bool {
			return accepted[short[0]] && same(short) && !slices.ContainsFunc(gaps[group], func(g *Gap) bool { return shows(short, g) < 0 })
		})
		if at < 0 {
			continue
		}
		short := tried[group][at]
		for _, g := range gaps[group] {
			s.setInput(g, shown[g][shows(short, g)])
		}
		group.Seed.Steps = short[0].Steps
		for i := range group.Cases {
			group.Cases[i].Variant = short[i+1]
		}
	}
	return nil
}

// shorten returns a group with each combination of its trims, those with the most first.
func (s *search) shorten(group *seed.Group) (all []shorter) {
	whole := shorter{group.Seed.Unchanged()}
	for _, c := range group.Cases {
		whole = append(whole, c.Variant)
	}
	with := func(trims ...seed.Trim) (short shorter) {
		for _, v := range whole {
			trimmed, ok := v.Trimmed(trims)
			if !ok {
				return nil
			}
			short = append(short, trimmed)
		}
		return short
	}
	trims := slices.DeleteFunc(group.Seed.Trims(s.textsOf(group.Seed)), func(t seed.Trim) bool {
		return with(t) == nil || slices.ContainsFunc(s.refused[group.Seed], func(v *seed.Variant) bool {
			return v.Replaced == t.Code && v.Replacement == map[bool]string{true: strconv.Quote(spoil.Malformed)}[t.Plain]
		})
	})
	length := func(t seed.Trim) int { return len(s.writer.Code(with(t)[0])) }
	slices.SortStableFunc(trims, func(a, b seed.Trim) int { return length(a) - length(b) })
	trims = trims[:min(len(trims), mostTrims)]
	for size := len(trims); size > 0; size-- {
		for set := range 1 << len(trims) {
			var chosen []seed.Trim
			for i, t := range trims {
				if set>>i&1 == 1 {
					chosen = append(chosen, t)
				}
			}
			if len(chosen) == size {
				all = append(all, with(chosen...))
			}
		}
	}
	return all
}

// textsOf returns the code of each part of a valid seed that held text.
func (s *search) textsOf(one *seed.Seed) (texts []string) {
	number := 0
	for _, step := range one.Steps {
		for _, part := range step.Parts {
			if s.valid[one].Values[number].Kind == seed.Text {
				texts = append(texts, step.Text[part.Start:part.End])
			}
			number++
		}
	}
	return texts
}
