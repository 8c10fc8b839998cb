package seed

import (
	"slices"
	"strings"
)

// A Trim may make a seed's set-up shorter. It leaves an argument or an entry out of a step, or gives a variable a plain
// text in place of one that takes more steps to compute. Only a run shows whether the seed can do without.
type Trim struct {
	// Code is the entry, or the name of the variable.
	Code string
	// Plain is set for a variable.
	Plain bool
	// step is the number of the step. before and after count its bytes around the entry.
	step, before, after int
}

// plainText is a string literal in Go and in Python.
const plainText = `"some text"`

// Trims returns the trims of a seed, given the variables that hold text.
func (s *Seed) Trims(texts []string) (trims []Trim) {
	for i, step := range s.Steps {
		if step.Assigns && !step.Fails && len(step.Defines) == 1 && slices.Contains(texts, step.Defines[0]) {
			trim := Trim{Code: step.Defines[0], Plain: true, step: i + 1}
			if v, _ := s.Unchanged().Trimmed([]Trim{trim}); len(v.Steps) < len(s.Steps) {
				trims = append(trims, trim)
			}
		}
		for _, span := range step.Extras {
			trims = append(trims, Trim{Code: step.Text[span[0]:span[1]], step: i + 1, before: span[0], after: len(step.Text) - span[1]})
		}
	}
	return trims
}

// Trimmed returns the variant with some trims of its seed. It returns false if the spoil lies in what they take away.
func (v *Variant) Trimmed(trims []Trim) (*Variant, bool) {
	steps := slices.Clone(v.Steps)
	isOwn := func(s Step) bool {
		return s.number == 0 || slices.ContainsFunc(v.Own, func(own Step) bool { return own.number == s.number })
	}
	for i, step := range v.Steps {
		var spans [][2]int
		for _, t := range trims {
			// A spoil moves an entry that comes after it.
			switch fromEnd := len(step.Text) - t.after - len(t.Code); {
			case t.step != step.number:
			case t.Plain && !isOwn(step):
				steps[i].Text, steps[i].Parts = plainText, nil
			case !t.Plain && t.isAt(step.Text, t.before):
				spans = append(spans, [2]int{t.before, t.before + len(t.Code)})
			case !t.Plain && t.isAt(step.Text, fromEnd):
				spans = append(spans, [2]int{fromEnd, fromEnd + len(t.Code)})
			default:
				return nil, false
			}
		}
		slices.SortFunc(spans, func(a, b [2]int) int { return a[0] - b[0] })
		for j, span := range slices.Backward(spans) {
			within := slices.ContainsFunc(spans[:j], func(outer [2]int) bool { return outer[1] >= span[1] })
			if !within && steps[i].Text != plainText {
				steps[i].Text, steps[i].Parts = withoutEntry(steps[i].Text, span[0], span[1]), nil
			}
		}
	}
	trimmed := *v
	trimmed.Steps, trimmed.Own, trimmed.Probe = Needed(steps), nil, ""
	for _, step := range trimmed.Steps {
		if isOwn(step) {
			trimmed.Own = append(trimmed.Own, step)
		}
	}
	return &trimmed, true
}

// isAt reports whether the whole entry stands at an offset of some code.
func (t Trim) isAt(code string, at int) bool {
	if at <= 0 || at+len(t.Code) >= len(code) || !strings.HasPrefix(code[at:], t.Code) {
		return false
	}
	rest := strings.TrimSpace(code[at+len(t.Code):])
	return strings.ContainsAny(code[at-1:at], "({, \t\n") && strings.IndexAny(rest, ")},") == 0
}

// RenameExpected gives another name to a variable that is called "expected" or "want". The old test compared a result
// with it, but in the new one it is an input.
func (g *Group) RenameExpected() {
	all := slices.Clone(g.Seed.Steps)
	for _, c := range g.Cases {
		all = append(all, c.Steps...)
	}
	for _, old := range []string{"expected", "expectation", "want"} {
		name := FreshName("value", all)
		defines := func(s Step) bool { return s.Assigns && slices.Contains(s.Defines, old) }
		// A name inside an interpolated string would stay as it is.
		stays := func(s Step) bool { return slices.Contains(Names(s.Text), old) }
		if !slices.ContainsFunc(all, defines) || slices.ContainsFunc(Renamed(all, old, name), stays) {
			continue
		}
		all, g.Seed.Steps = Renamed(all, old, name), Renamed(g.Seed.Steps, old, name)
		for _, c := range g.Cases {
			c.Steps, c.Own = Renamed(c.Steps, old, name), Renamed(c.Own, old, name)
		}
	}
}
